"""Bridges that repeat or contradict `AGENTS.md`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator
from functools import partial

from driftgate.analysis.instructions.bridges import (
    Pair,
    are_edited_together,
    bridges_in_scope,
    is_bridge,
    is_copy,
    other_pairs,
    pairs,
)
from driftgate.analysis.instructions.lines import content_lines, keys, shared_lines, substantial_lines
from driftgate.analysis.instructions.sources import IMPORTERS
from driftgate.analysis.provenance import generator, is_generated_from, managed_lines
from driftgate.analysis.standing import has_stood, is_unchanged
from driftgate.base.errors import NotApplicable
from driftgate.base.wording import counted, quote
from driftgate.model.finding import INFO, WARN, Cause, Finding, Span
from driftgate.project import Project
from driftgate.rules.rule import rule

_SECTION_LINES = 3
_LONG_PASSAGE = 10
_MOST = 0.8
_SLIGHT = 0.2
_OWN_LINES = 5
_CLASHES = {
    "command": "gives another command for the same job",
    "directive": "says the opposite",
    "convention": "sets another convention",
}


def _bridges(project: Project, candidates: tuple[Pair, ...]) -> list[Pair]:
    if not candidates:
        raise NotApplicable
    return bridges_in_scope(project, candidates)


@rule(WARN, is_prose=True)
def bridge_duplicates(project: Project) -> Iterator[Finding]:
    """One tool's file, such as `CLAUDE.md`, repeats whole sections of `AGENTS.md`.

    The two drift apart, and a tool that reads both pays twice. A symlink or an exact copy is one file and is left
    alone, and so is a block between marker comments, which an installer writes to both, and a file from which
    `AGENTS.md` is generated. Once settled it is an INFO, if
    they say the same, the last commit to either file edited both, or neither has been edited lately.

    Example: `CLAUDE.md` has `@AGENTS.md`, and below it the "Testing" section of `AGENTS.md` again.

    Remedy: import `AGENTS.md`, and keep only what is for that tool.
    """
    for pair in _bridges(project, pairs(project)):
        canonical, bridge = pair.canonical.path, pair.bridge.path
        if is_generated_from(project, canonical, bridge) or all(generator(project, one) for one in (canonical, bridge)):
            continue
        sizes = Counter(line.section for line in substantial_lines(project, canonical))
        managed = managed_lines(project, canonical) if managed_lines(project, bridge) else set()
        shared = [line for line in shared_lines(project, canonical, bridge) if line.number not in managed]
        whole = {
            section
            for section, count in Counter(line.section for line in shared).items()
            if count >= _LONG_PASSAGE or count >= max(_SECTION_LINES, _MOST * sizes[section])
        }
        if restated := [line for line in shared if line.section in whole]:
            wanted = {line.key for line in restated}
            first = next(line.number for line in content_lines(project, bridge) if line.key in wanted)
            message = f"this restates {counted(len(whole), 'section')} of {pair.canonical.name} ({len(restated)} lines)"
            remedy = "Delete them here; " + (
                "keep or add the line `@AGENTS.md`, which imports them."
                if pair.bridge.tool in IMPORTERS
                else "the tool reads AGENTS.md too, or a symlink keeps both alike."
            )
            related = (Span(canonical, restated[0].number),)
            finding = Finding(bridge, message, remedy, first, related=related, subject=pair.canonical.name)
            is_slight = len(restated) < min(_LONG_PASSAGE, _SLIGHT * len(content_lines(project, bridge)))
            finding = finding._replace(is_settled=partial(_is_lived_with, project, pair, first))
            # The import also mends a copy that lags.
            yield finding._replace(cause=Cause(f"bridge:{bridge}"), level=INFO if is_slight else None)


def _is_lived_with(project: Project, pair: Pair, line: int) -> bool:
    if not has_stood(project, Span(pair.bridge.path, line)):
        return False
    paths = pair.canonical.path, pair.bridge.path
    are_equal = keys(project, paths[0]) == keys(project, paths[1])
    return are_equal or all(is_unchanged(project, path) for path in paths) or are_edited_together(project, *paths)


@rule(WARN, regresses=True)
def bridge_contradicts(project: Project) -> Iterator[Finding]:
    """One tool's file, such as `CLAUDE.md`, contradicts `AGENTS.md`.

    They give different commands for one job, say always against never, or set two conventions or security rules. The
    test compares words, so it sees only plain cases, and it keeps quiet when the two speak of different folders or
    languages. A general rule file that always applies is compared too. Only a clash of commands can be a regression.

    Example: `AGENTS.md` says "Run the tests with `pnpm test`", and `CLAUDE.md` says `npm test`.

    Remedy: decide which is right, and say it once, in `AGENTS.md`.
    """
    for pair in _bridges(project, (*pairs(project), *other_pairs(project))):
        from driftgate.analysis.instructions.contradictions import clashes

        for canonical, bridge in clashes(project, pair.canonical, pair.bridge):
            ours, theirs = (quote(claim.statement.text.replace("`", "")) for claim in (bridge, canonical))
            yield Finding(
                pair.bridge.path,
                f"{ours} {_CLASHES[bridge.kind]}: {pair.canonical.name} has {theirs}",
                f"Decide which is right, and say it once, in {pair.canonical.name}.",
                bridge.statement.line,
                related=(Span(pair.canonical.path, canonical.statement.line),),
                subject=ours,
                was_sound=partial(_agreed, pair, bridge.topic) if bridge.kind == "command" else None,
            )


def _agreed(pair: Pair, topic: Hashable, earlier: Project) -> bool:
    from driftgate.analysis.instructions.contradictions import agree_on

    return agree_on(earlier, pair.canonical.name, pair.bridge.name, pair.canonical.folder, topic)


@rule(INFO)
def copilot_bridge_redundant(project: Project) -> Iterator[Finding]:
    """Fewer than 5 substantial lines of `.github/copilot-instructions.md` are its own.

    Copilot's cloud agent, CLI and VS Code chat read `AGENTS.md` too. Chat on github.com, code review, and chat in
    Visual Studio, JetBrains, Eclipse and Xcode read only this file, so deleting it is not always safe.

    Example: the file repeats three rules of `AGENTS.md` and adds none.

    Remedy: make it a symlink to `AGENTS.md`, or delete it if nobody uses those surfaces.
    """
    found = [pair for pair in pairs(project) if pair.tool.instructions.bridge_only_readers]
    if not found:
        raise NotApplicable
    for pair in found:
        canonical, bridge = pair.canonical.path, pair.bridge.path
        if project.scope.has(canonical, bridge) and (is_bridge(project, pair) or is_copy(project, pair)):
            own = sum(line.key not in keys(project, canonical) for line in substantial_lines(project, bridge))
            if own < _OWN_LINES:
                message = (
                    f"this adds {counted(own, 'line')} to {pair.canonical.name}; "
                    f"but {pair.tool.instructions.bridge_only_readers} read only this file"
                )
                remedy = "Make it a symlink to AGENTS.md, or delete it if nobody uses those."
                yield Finding(bridge, message, remedy, related=(Span(canonical),), subject="redundant")
