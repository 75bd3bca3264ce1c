"""Skills, subagents and commands that are written in Markdown."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping

from driftgate.base.errors import ParseError
from driftgate.base.paths import file_name, parent, stem
from driftgate.formats import frontmatter, shapes
from driftgate.formats.frontmatter import Dialect, Frontmatter
from driftgate.formats.shapes import Shape
from driftgate.model.items import Command
from driftgate.model.problem import Problem
from driftgate.model.tool import SHARED_FILE, Kind, Tool
from driftgate.project import Project, documents
from driftgate.tools import TOOLS

_NOTES = {"README", "CHANGELOG", stem(SHARED_FILE), *(stem(tool.instructions.bridge) for tool in TOOLS)} - {""}
UNREAD = Frontmatter({}, {}, {}, "", 1, present=False)
"""Stands in for a file that is refused."""
_YAML_REMEDY = (
    "Make it valid YAML between two `---` lines at the very top: quote a value that holds punctuation, "
    "and write one of several lines as `key: |` with those lines indented."
)


def page(project: Project, path: str, dialect: Dialect) -> Frontmatter:
    text = documents.text(project, path)
    if text is not None:
        with project.reading(path):
            parsed = frontmatter.parse(text, dialect)
            # Several tools read one file, and copies are usually equal: keep one body for them all.
            return parsed._replace(body=sys.intern(parsed.body))
    return UNREAD


def pages(project: Project, tool: Tool, kind: Kind, dialect: Dialect) -> Iterator[tuple[str, str, Frontmatter]]:
    """The Markdown files in the tool's folders for this kind, each after its folder."""
    for home in (place for place in tool.sources(kind) if all(place != form.path for form in tool.files)):
        is_listed = project.snapshot.is_file(home)  # in a plugin's manifest
        paths = (path for path in ([home] if is_listed else project.snapshot.walk(home)) if path.endswith(".md"))
        yield from ((parent(home) if is_listed else home, path, page(project, path, dialect)) for path in paths)


def command(project: Project, tool: Tool, home: str, path: str, page: Frontmatter) -> Command:
    """One that is named by its path, and that loads even without its frontmatter."""
    name = path[len(home) + 1 : -len(".md")].replace("/", ":")
    description, real = (page.text("description") or "").strip(), project.snapshot.real(path)
    problems = (lost_frontmatter(page.problem),) if page.problem else ()
    found = Command(tool, name, real, description, page.body, page.body_line, page.fields, page is not UNREAD, problems)
    return found._replace(is_borrowed=tool.borrows(home))


def wrong_type(page: Frontmatter, wanted: Mapping[str, Shape]) -> Problem | None:
    fault = shapes.wrong_type(page.fields, wanted)
    if fault is None:
        return None
    key = str(fault.keys[0])
    is_bare = wanted[key].holds("text") and page.fields[key] is not None
    return Problem(fault.reason, "Put the value in quotes." if is_bare else fault.remedy, page.lines.get(key))


def is_readme(path: str) -> bool:
    """Whether this is a note for people, or instructions for whoever works in the folder."""
    return file_name(path).partition(".")[0].upper() in _NOTES


def frontmatter_remedy(error: ParseError) -> str:
    return error.remedy or _YAML_REMEDY


def lost_frontmatter(error: ParseError) -> Problem:
    return Problem(
        error.reason, frontmatter_remedy(error), error.line, None, False, "loaded without", "its frontmatter"
    )
