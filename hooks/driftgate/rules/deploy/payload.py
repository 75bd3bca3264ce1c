"""What an adapter answers when it is run."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from driftgate.analysis.tiers import ADAPTER, SHARED, Layout
from driftgate.analysis.tiers.deployment import adapters
from driftgate.analysis.tiers.files import SCRIPT_FOLDERS, tier_files
from driftgate.analysis.tiers.scripts import without_comments
from driftgate.base.errors import Refused, Skipped
from driftgate.base.wording import listed
from driftgate.model.finding import FAIL, Finding, Span
from driftgate.project import Project
from driftgate.rules.rule import rule

if TYPE_CHECKING:
    from driftgate.analysis.tiers.adapters import Scratch

_GUARD = "continuation guard:"
_FIELDS = ("id", "title", "plan", "execution_root", "branch", "recovery")
_BASE_FIELDS = ("base_branch", "base_commit", "base_head", "base_oid", "base_ref", "base_sha")
_MARKS = {field: f"MARK{index:02}X" for index, field in enumerate((*_FIELDS, *_BASE_FIELDS))}
_UNBOUND = "`unbound`"
_GUARDED = {
    **{f"`{status}`": {"status": status} for status in ("unbound", "empty", "legacy_unmapped", "internal_error")},
    "an unknown status": {"status": "not_yet_invented"},
    "`ok` with a finished plan": {"status": "ok", "plan_status": "completed"},
    "`ok` without a plan": {"status": "ok"},
}
_UNGUARDED = {f"`ok` with plan `{state}`": {"status": "ok", "plan_status": state} for state in ("draft", "active")}


class _NoAnswer(Exception):
    pass


@rule(FAIL)
def deploy_adapter_payload(project: Project) -> Iterator[Finding]:
    """An adapter gives a wrong answer for some status of the engine. Only with `--run-adapters`, which runs it.

    The line that starts `continuation guard:`, the same in every adapter, or else the text of `tiers.guard`, must be in
    every answer but those for `ok` with a `draft` or `active` plan, and never in those. An unbound answer must say
    `launcher-only` and show nothing of the engine's task. An adapter that hangs, fails or prints no JSON is reported.

    Example: for `internal_error` the adapter prints the error and leaves out the guard.

    Remedy: correct that branch of the adapter.
    """
    found = adapters(project)
    if not project.options.run_adapters:
        raise Skipped("needs --run-adapters")
    for layout in dict.fromkeys(layout for layout, _ in found):
        tools = [tool for other, tool in found if other == layout]
        scripts = _scripts(project, layout, tools)
        inputs = tuple(layout.path(name) for name in scripts)
        if project.scope.has(*inputs):
            yield from (finding._replace(covers=inputs) for finding in _judge(project, layout, tools, scripts))


def _scripts(project: Project, layout: Layout, tools: list[str]) -> dict[str, bytes]:
    """The adapters, and whatever they may source or call."""
    scripts = {}
    for tier in (SHARED, *tools):
        for file in tier_files(project, layout, tier):
            if file.name.startswith(SCRIPT_FOLDERS):
                with project.reading(file.path) if file.name == ADAPTER else suppress(Refused):
                    scripts[f"{tier}/{file.name}"] = project.snapshot.read(file.path) or b""
    return scripts


def _judge(project: Project, layout: Layout, tools: list[str], scripts: dict[str, bytes]) -> Iterator[Finding]:
    from driftgate.analysis.tiers.adapters import scratch

    guard = project.config.tiers.guard
    model: tuple[str, set[str]] | None = None
    for adapter in filter(scripts.__contains__, (f"{tool}/{ADAPTER}" for tool in tools)):
        path = project.snapshot.real(layout.path(adapter))
        uses_jq = "jq " in without_comments(scripts[adapter].decode(errors="replace"))
        try:
            with scratch(scripts, ("node", "jq") if uses_jq else ("node",)) as place:
                answers = {case: _answer(place, adapter, case) for case in (*_GUARDED, *_UNGUARDED)}
        except _NoAnswer as fault:
            remedy = "Make it print `hookSpecificOutput.additionalContext` as JSON and exit 0 for every status."
            yield Finding(path, f"the tool gets no context: this adapter {fault}", remedy, subject="no answer")
            continue
        for subject, message, remedy in _faults(answers, guard):
            yield Finding(path, message, remedy, subject=subject)
        lines = {line for case in _GUARDED for line in _guards(answers[case], guard)}
        if model and lines and lines != model[1]:
            message = "this adapter words the continuation guard differently from the other"
            yield Finding(path, message, "Use one line in both.", related=(Span(model[0]),), subject="wording")
        elif lines:
            model = path, lines


def _answer(place: Scratch, adapter: str, case: str) -> str:
    says = {**_MARKS, **{**_GUARDED, **_UNGUARDED}[case]}
    output, failure = place.ask(adapter, says)
    if failure.startswith("exits"):  # an engine may give `recovery` as an object, and jq cannot index a string
        output, failure = place.ask(adapter, {**says, "recovery": {"plan": _MARKS["recovery"]}})
    if failure:
        raise _NoAnswer(f"{failure} for {case}")
    try:
        context = json.loads(output)["hookSpecificOutput"]["additionalContext"]
    except (ValueError, RecursionError):
        raise _NoAnswer(f"prints no JSON for {case}") from None
    except (KeyError, TypeError):
        context = None
    if not isinstance(context, str):
        raise _NoAnswer(f"prints no `hookSpecificOutput.additionalContext` for {case}")
    return context


def _guards(answer: str, configured: str | None) -> list[str]:
    if configured:
        return [configured] if configured.strip() in answer else []
    return [line.strip() for line in answer.split("\n") if line.lstrip().lower().startswith(_GUARD)]


def _faults(answers: dict[str, str], guard: str | None) -> Iterator[tuple[str, str, str]]:
    if lacking := [case for case in _GUARDED if not _guards(answers[case], guard)]:
        line = "the text of `tiers.guard`" if guard else f"the `{_GUARD}` line"
        yield "no guard", f"the agent gets no continuation guard for {listed(lacking)}", f"Print {line} there too."
    if needless := [case for case in _UNGUARDED if _guards(answers[case], guard)]:
        message = f"the agent gets the continuation guard for {listed(needless)}, where its task is known"
        yield "guard", message, "Leave the guard out there."
    if "launcher-only" not in answers[_UNBOUND]:
        message = "the unbound answer does not say that main current is `launcher-only`"
        yield "launcher-only", message, "Say so in that answer."
    if leaked := [f"`{field}`" for field, mark in _MARKS.items() if mark in answers[_UNBOUND]]:
        message = f"an unbound session is shown another task's {listed(leaked)}"
        yield "leak", message, "Print none of the engine's values in the unbound answer."
