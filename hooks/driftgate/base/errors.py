"""The ways in which input can be bad, and the limits on it."""

from __future__ import annotations

MAX_BYTES = 4 * 1024 * 1024
MAX_DEPTH = 200


class UsageError(Exception):
    """Wrong usage or a bad driftgate config: the message is printed and the exit code is 2."""


class ParseError(Exception):
    """The text is not valid in its format. Lines and columns count from 1; `remedy` is given where it is plain."""

    def __init__(self, reason: str, line: int | None = None, column: int | None = None, remedy: str = "") -> None:
        super().__init__(reason)
        self.reason = reason
        self.line = line
        self.column = column
        self.remedy = remedy


class Refused(Exception):
    """driftgate will not read this input, which says nothing about whether a tool would.

    `reason` completes the sentence "This file ...".
    """

    def __init__(self, reason: str, remedy: str) -> None:
        super().__init__(reason)
        self.reason = reason
        self.remedy = remedy


class Unavailable(Refused):
    """This clone lacks the content, which says nothing about the file."""


def too_deep() -> Refused:
    return Refused(f"nests deeper than the limit of {MAX_DEPTH} levels", "Flatten it, or add it to `exclude`.")


def too_large() -> Refused:
    return Refused(f"is over the limit of {MAX_BYTES // 1024**2} MiB", "Split it, or add it to `exclude`.")


class NotApplicable(Exception):
    """Raised by a rule that has nothing to look at."""


class Skipped(Exception):
    """Raised by a rule that lacks its input, with the reason. What it yielded before still counts."""


class Unwritable(Exception):
    """This cannot be written in that form, or not without a loss. The message says why, and holds no credential."""
