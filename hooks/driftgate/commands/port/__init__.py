"""Writes one tool's resource in another tool's form.

`plan` picks the work from the comparison's rows. The module of each kind has `add` and `replace`, which write into a
`Draft` and yield what is lost. `verify` reads the draft as the tools would. Only then does anything reach the disk.
"""

from __future__ import annotations

from driftgate.base.errors import Unwritable
from driftgate.base.secrets import holds_secret


class LeftAlone(Unwritable):
    """The project keeps that place for itself: git ignores it, or `exclude` covers it."""


def refuse_secrets(text: str, where: str, *, is_command: bool = False) -> None:
    if holds_secret(text, is_command=is_command):
        raise Unwritable(f"{where} holds a written-out credential, which is never copied; take it from a variable")
