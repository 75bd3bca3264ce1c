"""Tokens that have no value, or the wrong one."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from functools import cache

from driftgate.analysis.tiers import SHARED, Layout, layouts
from driftgate.analysis.tiers.files import DEPLOYING_FOLDERS, TierFile, is_in_scope, text_of, tier_file, tier_files
from driftgate.analysis.tiers.manifest import manifest_of
from driftgate.analysis.tiers.scripts import Constants, without_comments
from driftgate.analysis.tiers.tokens import FIXED_VALUES, TOKEN, known_tokens
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import nearest, quote
from driftgate.formats import toml
from driftgate.formats.text import Positions
from driftgate.model.finding import FAIL, Finding, Span
from driftgate.project import Project
from driftgate.project.settings import PYPROJECT
from driftgate.rules.rule import rule

_SUBSTITUTION = lazy_regex(
    r"(?<!\w)s([|/#@,:;!%~])(?:\\{0,2}\{){2}(PLAN_DIR|STATE_DIR)(?:\\{0,2}\}){2}\1((?:\\.|(?!\1)[^\\\n]){0,300})\1"
)
_LAST_VARIABLE = lazy_regex(r"\$(?:\{\w+\}|\w+)((?:/[\w.-]+)+)/?$")
_TEST_SCRIPT = lazy_regex(r"(?:^|[/._-])(?:tests?|spec|fixtures)[/._-]|\.bats$")


@rule(FAIL)
def token_undefined(project: Project) -> Iterator[Finding]:
    """A file in the shared tier uses a `{{TOKEN}}` that has no value.

    The agent gets the braces as they are. Markdown is read whole, code blocks included, and so is any file that the
    manifest lists. `ai/scripts/`, `ai/lib/` and a skill's own code are left alone. In a private folder it is a WARN.

    Example: `{{TOOL_HOM}}/rules`.

    Remedy: correct the name, or give the token its values in `tiers.tokens`.
    """
    known = known_tokens(project.config.tiers)

    @cache
    def remedy(name: str) -> str:
        guess = nearest(name, known)
        return (f"Did you mean `{{{{{guess}}}}}`? Or define" if guess else "Define") + " it in `tiers.tokens`."

    for layout in layouts(project):
        for file in _expanded_files(project, layout):
            text = text_of(project, file) or ""
            unknown = [token for token in TOKEN.finditer(text) if token[1] not in known] if "{{" in text else []
            positions = Positions(text if unknown else "")
            for token in unknown:
                message = f"{quote(token[0])} has no value, so the agent gets it as it is"
                place = positions.at(token.start())
                yield Finding(
                    file.path, message, remedy(token[1]), *place, file.related, level=file.level, subject=token[1]
                )


@rule(FAIL)
def token_value(project: Project) -> Iterator[Finding]:
    """`PLAN_DIR` or `STATE_DIR` is given another value than `.agents/plans` or `.agents/state`.

    The tools share these folders so that one can take up the other's work. The rule reads `tiers.tokens` and the
    `s|{{PLAN_DIR}}|...|` substitutions in the tiers' scripts. A value that is known only at run time is left alone.

    Example: `sed 's|{{PLAN_DIR}}|.codex/plans|g'` in `codex/scripts/bootstrap.sh`.

    Remedy: use the shared value.
    """
    yield from _in_settings(project)
    for layout in layouts(project):
        for tier in (SHARED, *layout.tools):
            for file in tier_files(project, layout, tier):
                if _is_tier_script(file) and is_in_scope(project, file):
                    yield from _in_script(file, text_of(project, file) or "")


def _expanded_files(project: Project, layout: Layout) -> Iterator[TierFile]:
    shared = tier_files(project, layout, SHARED)
    files = {file.path: file for file in shared if file.is_markdown and not file.name.startswith(DEPLOYING_FOLDERS)}
    manifest = manifest_of(project, layout)
    for name, line in manifest.entries if manifest else ():
        file = tier_file(project, layout, SHARED, name)
        files.setdefault(file.path, file._replace(related=(Span(layout.manifest, line),)))
    return (file for file in files.values() if is_in_scope(project, file))


def _is_tier_script(file: TierFile) -> bool:
    is_there = "/" not in file.name or file.name.startswith((*DEPLOYING_FOLDERS, "hooks/", "bin/"))
    return is_there and not file.is_markdown and not _TEST_SCRIPT.search(file.name)


def _in_settings(project: Project) -> Iterator[Finding]:
    source = project.config.source or ""
    for name in FIXED_VALUES:
        for value in dict.fromkeys(project.config.tiers.tokens.get(name, {}).values()):
            if wrong := _wrong_value(source, name, value):
                table = ("tool", "driftgate") if source == PYPROJECT else ()
                line = toml.parse(project.text(source) or "").line(*table, "tiers", "tokens", name)
                yield wrong._replace(line=line, related=(Span(layouts(project)[0].manifest),))


def _in_script(file: TierFile, text: str) -> Iterator[Finding]:
    if not any(name in text for name in FIXED_VALUES):
        return
    code = without_comments(text)
    constants, positions = Constants(code), Positions(text)
    for found in _SUBSTITUTION.finditer(code):
        value = constants.value(found[3]) if found[3] else ""
        if value is None and _ends_otherwise(found[3], FIXED_VALUES[found[2]]):
            value = found[3]
        if value is not None and (wrong := _wrong_value(file.path, found[2], value)):
            line, column = positions.at(found.start(3))
            yield wrong._replace(line=line, column=column, related=file.related)


def _ends_otherwise(word: str, shared: str) -> bool:
    """Whether what follows the last variable rules the shared value out, as in `$HOME/.codex/plans`."""
    tail = _LAST_VARIABLE.search(word)
    return tail is not None and not (f"/{shared}".endswith(tail[1]) or tail[1].endswith(f"/{shared}"))


def _wrong_value(path: str, name: str, value: str) -> Finding | None:
    shared = FIXED_VALUES[name]
    if posixpath.normpath(value) == shared:
        return None
    message = f"`{name}` becomes {quote(value)}, where the other tools do not look"
    return Finding(path, message, f"Give it the value `{shared}`.", subject=f"{name} {value}")
