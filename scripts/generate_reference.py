"""Writes docs/rules.md from the rules' docstrings, and driftgate.schema.json from the settings' schema."""

from __future__ import annotations

import json
from itertools import groupby
from pathlib import Path

from driftgate.project.settings.schema import schema
from driftgate.rules import ALL_IN_ONE, catalogue
from driftgate.rules.pages import Page, page
from driftgate.tools import TOOLS

ROOT = Path(__file__).resolve().parents[1]
_FIRST = ("parity-check", "context-check")
"""The hooks that apply to every repository."""
_INTRODUCTION = """\
# Rules

`driftgate explain RULE` prints the same pages. See [Levels](usage.md#levels) for what blocks a commit, and \
the [glossary](usage.md#glossary) for the terms. Each example runs as a test. \
`python scripts/generate_reference.py` writes this page from the rules' docstrings."""


def _title(hook: str) -> str:
    return "Every hook" if hook == ALL_IN_ONE else hook


def _index(by_hook: dict[str, list[Page]]) -> str:
    links = {hook: ", ".join(f"[{one.id}](#{one.id})" for one in pages) for hook, pages in by_hook.items()}
    return "\n".join(("| Hook | Rules |", "|---|---|", *(f"| {_title(hook)} | {row} |" for hook, row in links.items())))


def _section(hook: str, pages: list[Page]) -> str:
    details = (f"### {one.id}\n\n**{one.standing}.** {one.summary}\n\n{one.details}" for one in pages)
    return "\n\n".join((f"## {_title(hook)}", *details))


def generated() -> dict[Path, str]:
    ordered = sorted(map(page, catalogue().values()), key=lambda one: one.hook not in _FIRST)
    by_hook = {hook: list(pages) for hook, pages in groupby(ordered, lambda one: one.hook)}
    rules = "\n\n".join((_INTRODUCTION, _index(by_hook), *(_section(hook, pages) for hook, pages in by_hook.items())))
    return {
        ROOT / "docs" / "rules.md": f"{rules}\n",
        ROOT / "driftgate.schema.json": f"{json.dumps(schema(TOOLS), indent=2)}\n",
    }


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8", newline="\n")
