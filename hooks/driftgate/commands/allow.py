"""Works out the `[[allow]]` entries that record a deliberate difference."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from driftgate import engine
from driftgate.base.errors import Unwritable, UsageError
from driftgate.base.pattern import lazy_regex
from driftgate.base.record import NamedTuple
from driftgate.base.wording import counted, nearest, quote
from driftgate.commands.rule_ids import no_such_rule
from driftgate.engine.suppressions import Suppressions
from driftgate.formats.editor import editor_for
from driftgate.model.finding import Result
from driftgate.model.hiding import Allow
from driftgate.project import Project
from driftgate.project.settings import CONFIG_FILE, PYPROJECT
from driftgate.project.settings.load import read_own_file
from driftgate.repo.changeset import Changeset, rewrite
from driftgate.rules import catalogue, entries

_GLOB_SIGN = lazy_regex(r"[\\*?\[]")


class Request(NamedTuple):
    reason: str
    rule: str | None
    name: str | None
    path: str | None
    cause: str | None


def plan_allow(project: Project, request: Request, on_start: Callable[[str], None]) -> Changeset | None:
    """None where the settings allow it already. Raises UsageError unless there is a finding to hide."""
    if request.rule and request.rule not in catalogue():
        raise UsageError(no_such_rule(request.rule))
    unhidden = _allowing(project, ())
    report = engine.run(
        unhidden,
        entries(),
        wanted=lambda rule: request.rule in (None, rule),
        use_baseline=False,
        each_copy=True,
        on_start=on_start,
    )
    wanted = list(dict.fromkeys(_entries(request, report.results)))
    hidden = list(filter(Suppressions(_allowing(project, tuple(wanted))).hide, report.results))
    if not hidden:
        raise UsageError(f"no finding matches{_hint(request, report.results)}")
    known = {entry._replace(reason=request.reason) for entry in project.config.allow}
    if not (new := [entry for entry in wanted if entry not in known]):
        return None
    path = project.config.source or CONFIG_FILE
    seen = read_own_file(project.snapshot, path)
    try:
        editor = editor_for(path, (seen or b"").decode())
        for entry in new:
            fields = {key: getattr(entry, key) for key in ("rule", "name", "path", "cause", "reason")}
            table = ("tool", "driftgate") if path == PYPROJECT else ()
            editor.append((*table, "allow"), {key: value for key, value in fields.items() if value})
    except Unwritable as error:
        raise UsageError(str(error)) from None
    title = f"{path}, which now allows {counted(len(hidden), 'more finding')}"
    return Changeset(title, (rewrite(path, seen, editor.text.encode()),), is_safe=True)


def _allowing(project: Project, allow: tuple[Allow, ...]) -> Project:
    return project.seeing(project.snapshot, project.config._replace(allow=allow))


def _entries(request: Request, results: list[Result]) -> Iterator[Allow]:
    if not request.cause:
        yield Allow(request.rule or "", request.reason, request.path, request.name)
    for result in (one for one in results if one.cause.id == request.cause):
        entry, finding = Allow(result.rule, request.reason), result.finding
        if result.cause.is_choice:
            yield entry._replace(cause=request.cause)
        elif finding.name:
            yield entry._replace(name=finding.name)
        else:
            yield entry._replace(path="/" + _GLOB_SIGN.sub(r"\\\g<0>", finding.generated or finding.path))


def _hint(request: Request, results: list[Result]) -> str:
    known = {one.cause.id if request.cause else one.finding.name or "" for one in results}
    meant = nearest(request.cause or request.name or "", filter(None, known))
    return f"; the nearest is {quote(meant)}" if meant else "; `driftgate check -v` lists them"
