"""A line on the terminal that shows a slow run to be alive."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import threading

PATIENCE_SECONDS = 2.0
_REFRESH_SECONDS = 0.2
_ERASE_LINE = "\r\x1b[K"


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """Gives a function to call with the name of each step."""
    steps = ["reading the repository"]
    # The runners lend hooks a terminal, but show its content only afterwards.
    if not sys.stderr.isatty() or "PRE_COMMIT" in os.environ or os.environ.get("TERM") == "dumb":
        yield steps.append
        return
    import threading

    done = threading.Event()
    ticker = threading.Thread(target=_tick, args=(steps, done), daemon=True)
    ticker.start()
    try:
        yield steps.append
    finally:
        done.set()
        ticker.join()


def _tick(steps: list[str], done: threading.Event) -> None:
    started = time.monotonic()
    finished = done.wait(PATIENCE_SECONDS)
    while not finished:
        seconds = time.monotonic() - started
        print(f"{_ERASE_LINE}driftgate: {steps[-1]} ({seconds:.0f} s)", end="", file=sys.stderr, flush=True)
        if finished := done.wait(_REFRESH_SECONDS):
            print(_ERASE_LINE, end="", file=sys.stderr, flush=True)
