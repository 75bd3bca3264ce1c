"""The shell line of the runners that do not install driftgate themselves."""

from __future__ import annotations

from shutil import which

from driftgate.base.errors import Unwritable
from driftgate.base.pattern import lazy_regex
from driftgate.commands.init.draft import Draft
from driftgate.commands.init.request import STRICT
from driftgate.model.items import OUR_HOOK
from driftgate.rules import ALL_IN_ONE, HOOKS

# An older driftgate, which lacks the command, exits 2, and with that the agent would be sent back without end.
AGENT_LINE = f"if command -v driftgate >/dev/null; then {OUR_HOOK} || true; fi"
_CHECK = "driftgate check --fix --changed"
_CALL = lazy_regex(rf"(?m)^[^#\n]*?(?<![\w-])(?:{ALL_IN_ONE}(?:@\S+)? check|(?:{'|'.join(HOOKS)}) --changed)\b.*")


def line(*, is_strict: bool) -> str:
    """A teammate who lacks driftgate is told so, and can still commit."""
    check = f"{_CHECK} {STRICT}" if is_strict else _CHECK
    notice = "echo 'driftgate is not installed, so the agent configuration was not checked.'"
    return f"if command -v driftgate >/dev/null; then {check} || exit; else {notice}; fi"


def calls(text: str) -> list[str]:
    """The lines that run a hook of driftgate's."""
    return _CALL.findall(text)


def make_strict(draft: Draft, path: str, name: str) -> None:
    """Only the line that `init` wrote is changed."""
    text = draft.read(path).replace(line(is_strict=False), line(is_strict=True))
    if not all(STRICT in call for call in calls(text)):
        raise Unwritable(f"{name} runs driftgate in its own way; add {STRICT} there, and run this again")
    draft.write(path, text, f"Added {STRICT} to the hook in {name}.")


def notes() -> tuple[str, ...]:
    return () if which(ALL_IN_ONE) else ("`driftgate` is not on PATH, and the hook checks nothing until it is.",)
