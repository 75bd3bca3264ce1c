"""Writes the `files:` pattern of .pre-commit-hooks.yaml from the registry of tools."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from driftgate.analysis import tiers
from driftgate.analysis.instructions.sources import own_names
from driftgate.analysis.tiers.files import PASSED_FOLDERS, PASSED_SUFFIXES
from driftgate.base.paths import file_name
from driftgate.model.tool import KINDS, SHARED_FILE, SHARED_SKILLS, Tool
from driftgate.tools import TOOLS

MANIFEST = Path(__file__).resolve().parents[1] / ".pre-commit-hooks.yaml"
# These also hold much that is not for any agent.
_COMMON_FOLDERS = (".github", ".vscode")


def _literal(name: str) -> str:
    return name.replace(".", r"\.")


def _either(names: Iterable[str]) -> str:
    return f"({'|'.join(sorted(map(_literal, names)))})"


def _places(tool: Tool) -> Iterator[str]:
    yield from (*own_names(tool), *tool.instructions.rule_folders, *tool.markers, *tool.sources(*KINDS))
    yield from (f"{folder}/{kind}" for folder, kinds in tool.folders.items() for kind in kinds)
    yield from filter(None, (tool.plugins.manifest, *tool.hooks.unread_files))


def alternatives() -> Iterator[str]:
    places = {SHARED_FILE, "MEMORY.md", SHARED_SKILLS, *(place for tool in TOOLS for place in _places(tool))}
    tops = {place.partition("/")[0] for place in places}
    pages = {name.partition(".")[0] for name in tops if name.endswith(".md")}
    yield rf"{_either({*pages, 'AGENT'})}[^/]*\.md"
    yield r"(?i:skill\.md)"
    yield _either(("package.json", file_name(tiers.MANIFEST)))
    own = [top for top in tops if top not in _COMMON_FOLDERS and not top.endswith(".md")]
    yield f"{_either(own)}\n          (/(?!skills/[^/]+/).+)?"
    for folder in _COMMON_FOLDERS:
        inner = [place[len(folder) + 1 :] for place in places if place.startswith(f"{folder}/")]
        yield f"{_literal(folder)}/{_either(inner)}((?<!skills)/.+|/[^/]+)?"
    in_a_tier = _either((tiers.SHARED, *tiers.TOOL_TITLES))
    yield rf"{in_a_tier}/({_either(PASSED_FOLDERS)}.+ | skills/[^/]+ | settings\.json)"
    yield rf"{in_a_tier}/(?!skills/).+{_either(PASSED_SUFFIXES)}"


def render() -> str:
    lines = "\n        | ".join(alternatives())
    pattern = f"    files: |\n      (?x)(^|/)(\n        {lines}\n      )$\n"
    return re.sub(r"(?m)^    files: \|\n(?:      .*\n)+", lambda _: pattern, MANIFEST.read_text("utf-8"))


if __name__ == "__main__":
    MANIFEST.write_text(render(), encoding="utf-8", newline="\n")
