"""Cline, of which only the instructions are read."""

from driftgate.model.tool import InstructionFacts, Tool

TOOL = Tool(
    name="cline",
    title="Cline",
    instructions=InstructionFacts(
        bridge=".clinerules",
        start_names=("AGENTS.md", ".clinerules", ".cursorrules", ".windsurfrules"),
        rule_folders=dict.fromkeys((".clinerules", ".cline/rules"), (".md", ".txt")),
        not_rules=(".clinerules/skills/", ".clinerules/hooks/", ".clinerules/workflows/"),
    ),
    folders={".cline": ("skills",), ".clinerules": ("skills", "workflows")},
    dropin_places=((".clinerules", ".cline"),),
)
