"""Skills, subagents and commands that are written in Markdown."""

from __future__ import annotations

import sys

from driftgate.base.errors import ParseError
from driftgate.base.paths import file_name, stem
from driftgate.formats import frontmatter
from driftgate.formats.frontmatter import Dialect, Frontmatter
from driftgate.model.problem import Problem
from driftgate.model.tool import SHARED_FILE
from driftgate.project import Project
from driftgate.tools import TOOLS

_NOTES = {"README", "CHANGELOG", stem(SHARED_FILE), *(stem(tool.instructions.bridge) for tool in TOOLS)} - {""}
UNREAD = Frontmatter({}, {}, {}, "", 1, present=False)
"""Stands in for a file that is refused."""
FRONTMATTER_REMEDY = "Make it valid YAML between two `---` lines at the very top; quote a value that holds punctuation."


def page(project: Project, path: str, dialect: Dialect) -> Frontmatter:
    text = project.text(path)
    if text is not None:
        with project.reading(path):
            parsed = frontmatter.parse(text, dialect)
            # Several tools read one file, and copies are usually equal: keep one body for them all.
            return parsed._replace(body=sys.intern(parsed.body))
    return UNREAD


def is_readme(path: str) -> bool:
    """Whether this is a note for people, or instructions for whoever works in the folder."""
    return file_name(path).partition(".")[0].upper() in _NOTES


def lost_frontmatter(error: ParseError) -> Problem:
    return Problem(error.reason, FRONTMATTER_REMEDY, error.line, None, False, "loaded without", "its frontmatter")
