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
_INTRODUCTION = """\
# Rules

`driftgate explain RULE` prints the same pages. A rule marked ↑ is a FAIL when the pending change causes it; see \
[Levels](usage.md#levels). `python scripts/generate_reference.py` writes this page from the rules' docstrings."""


def _section(hook: str, pages: list[Page]) -> str:
    rows = (f"| [`{one.id}`](#{one.id}) | {one.level}{' ↑' * one.regresses} | {one.summary} |" for one in pages)
    table = "\n".join(("| Rule | Level | When |", "|---|---|---|", *rows))
    details = (f"### {one.id}\n\n{one.summary}\n\n{one.details}" for one in pages)
    return "\n\n".join((f"## {'Every hook' if hook == ALL_IN_ONE else hook}", table, *details))


def generated() -> dict[Path, str]:
    by_hook = groupby(map(page, catalogue().values()), lambda one: one.hook)
    rules = "\n\n".join((_INTRODUCTION, *(_section(hook, list(pages)) for hook, pages in by_hook)))
    return {
        ROOT / "docs" / "rules.md": f"{rules}\n",
        ROOT / "driftgate.schema.json": f"{json.dumps(schema(TOOLS), indent=2)}\n",
    }


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8", newline="\n")
