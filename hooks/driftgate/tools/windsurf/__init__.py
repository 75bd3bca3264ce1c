"""Windsurf, of which only the instructions are read."""

from driftgate.model.tool import InstructionFacts, Tool

TOOL = Tool(
    name="windsurf",
    title="Windsurf",
    instructions=InstructionFacts(
        bridge=".windsurfrules",
        start_names=("AGENTS.md", ".windsurfrules"),
        rule_folders=dict.fromkeys((".windsurf/rules", ".devin/rules"), (".md",)),
    ),
    folders={".windsurf": ("skills", "workflows"), ".devin": ("skills",)},
    dropin_places=((".windsurfrules", ".windsurf", ".devin"),),
)
