"""What `driftgate port` shows: the diff, then each resource with what it loses or why it stays."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from driftgate.analysis.parity.row import NOUNS
from driftgate.base.secrets import redact
from driftgate.base.wording import counted, quote
from driftgate.commands.port.step import ADDED, REFUSED, REPLACED, SKIPPED, Step
from driftgate.output.terminal import Palette, inert

_STYLES = {ADDED: "PASS", REPLACED: "PASS", REFUSED: "WARN", SKIPPED: "dim"}
_PLANNED = {ADDED: "would add", REPLACED: "would replace"}
_UNWARNED = "(no warning)"


def summary(steps: Sequence[Step], files: int, palette: Palette, *, is_written: bool) -> Iterator[str]:
    for step in steps:
        verb = step.outcome if is_written else _PLANNED.get(step.outcome, step.outcome)
        subject = f"{NOUNS[step.row.kind]} {quote(step.row.name)}"
        if step.target:
            subject += f" for {step.target.title}"
        if not step.files:
            yield f"{palette.paint(_STYLES[step.outcome], verb)} {_safe(f'{subject}: {step.notes[0]}')}"
            continue
        assert step.source
        origin = f"from {step.source.tool.title}: {_place(step)}{f' {_UNWARNED}' * step.is_unwarned}"
        yield f"{palette.paint(_STYLES[step.outcome], verb)} {_safe(f'{subject}, {origin}')}"
        yield from (f"  - {_safe(note)}" for note in step.notes)
    if not is_written and any(step.is_unwarned and step.files for step in steps):
        yield f"{_UNWARNED} marks a gap that looks deliberate or is in the baseline; --warned-only leaves those."
    if not files:
        yield "Nothing to write."
    elif is_written:
        yield f"Wrote {counted(files, 'file')}. Review and `git add` {'it' if files == 1 else 'them'}."
    else:
        yield f"{counted(files, 'file')} would change; --write does it."


def _place(step: Step) -> str:
    *others, last = step.files
    return f"{last} and {counted(len(others), 'more file')}" if others else last


def _safe(text: str) -> str:
    return inert(redact(text))
