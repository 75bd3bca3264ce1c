"""Copilot's instructions files. Without a scope the CLI always loads one, and VS Code never does."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from driftgate.formats import frontmatter
from driftgate.formats.globs import GlobDialect
from driftgate.model.problem import Problem
from driftgate.tools.copilot import VS_CODE
from driftgate.tools.reading.rules import EVERY_FILE, RuleForm, RuleScope


def _fault(scope: RuleScope) -> Problem | None:
    header = scope.frontmatter
    if header.fields.get("applyTo") or header.fields.get("description"):
        return None
    reason = "this file has neither `applyTo` nor a description"
    return Problem(reason, 'Add `applyTo`; `"**"` is every file.', header.lines.get("applyTo", 1))


def _is_always(fields: Mapping[str, Any], globs: tuple[str, ...]) -> bool:
    is_unscoped = not (globs or fields.get("paths")) or list(globs) in EVERY_FILE
    return is_unscoped and "coding-agent" not in str(fields.get("excludeAgent"))


FORM = RuleForm(
    "applyTo",
    frontmatter.LOOSE,
    # VS Code puts `**/` before a glob, and so matches all that github.com does.
    GlobDialect(any_depth=False, folders=False, floating=True, takes_back=False),
    _is_always,
    _fault,
    surface=VS_CODE,
    needs_frontmatter=True,
)
