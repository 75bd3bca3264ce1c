"""Writing to a terminal or a log: colour, and keeping the user's text inert."""

from __future__ import annotations

import os
import sys

COLOR_CHOICES = ("auto", "always", "never")
_CODES = {"FAIL": "1;31", "WARN": "1;33", "INFO": "1;36", "PASS": "32", "bold": "1", "dim": "2"}


def inert(text: str) -> str:
    """One line in which no escape sequence, control character or workflow command takes effect."""
    if not text.isprintable():
        text = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
    # GitHub Actions obeys `::` at the start of a line; it and Azure Pipelines obey `##[` and `##vso[` anywhere.
    text = text.replace("##[", "##\\[").replace("##vso[", "##vso\\[")
    return text.replace("::", ":\\:", 1) if text.lstrip().startswith("::") else text


class Palette:
    def __init__(self, choice: str = "never") -> None:
        on_terminal = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
        self._is_on = choice == "always" or (choice == "auto" and on_terminal and not os.environ.get("NO_COLOR"))

    def paint(self, style: str, text: str) -> str:
        """`style` is a level, PASS, bold or dim; anything else is dim."""
        return f"\x1b[{_CODES.get(style, '2')}m{text}\x1b[0m" if self._is_on and text else text


def notify(message: str) -> None:
    print(f"driftgate: {inert(message)}", file=sys.stderr)
