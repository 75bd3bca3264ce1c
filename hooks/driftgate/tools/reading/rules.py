"""When a tool applies a rule file. Its `rules` codec has a `FORM`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any, cast

from driftgate.base.record import NamedTuple
from driftgate.formats import frontmatter, shapes
from driftgate.formats.frontmatter import Frontmatter
from driftgate.formats.glob_syntax import split_commas
from driftgate.formats.globs import GlobDialect
from driftgate.model.items import Source
from driftgate.model.problem import Problem
from driftgate.project import Project, per_project
from driftgate.project.documents import text


class RuleScope(NamedTuple):
    frontmatter: Frontmatter
    globs: tuple[str, ...]
    """Those that have an effect."""
    is_always: bool
    """Whether the rule loads at start, whatever file is open."""


class RuleForm(NamedTuple):
    key: str
    """Where the tool looks for globs."""
    dialect: frontmatter.Dialect
    globs: GlobDialect
    is_always: Callable[[Mapping[str, Any], tuple[str, ...]], bool]
    """From the frontmatter and the globs."""
    fault: Callable[[RuleScope], Problem | None] = lambda scope: None
    split: Callable[[str], Iterable[str]] = split_commas
    uses_globs: Callable[[Mapping[str, Any]], bool] = lambda fields: True
    is_on_without_scope: bool = False
    surface: str = ""
    """The one of which `is_on_without_scope` holds, where they differ."""
    without_scope: str = "never applies it by file"
    needs_frontmatter: bool = False
    starts_in_own_folder: bool = False
    """It is known that the globs of a nested rule start there, and not at the top."""


EVERY_FILE = ("**", "**/*", "*", ["**"], ["**/*"], ["*"])


def form_of(rule: Source) -> RuleForm:
    assert rule.tool, "every rule file is some tool's"
    return cast(RuleForm, rule.tool.codec("rules").FORM)


@per_project
def rule_scope(project: Project, rule: Source) -> RuleScope | None:
    """None where the file cannot be read."""
    content, form = text(project, rule.name), form_of(rule)
    if content is not None:
        with project.reading(rule.name):
            header = frontmatter.parse(content, form.dialect)
            value = header.fields.get(form.key)
            written = shapes.texts(value if isinstance(value, list) else [value])
            globs = tuple(glob for item in written for glob in form.split(item))
            is_always = form.is_always(header.fields, globs)
            return RuleScope(header, globs if form.uses_globs(header.fields) and not is_always else (), is_always)
    return None
