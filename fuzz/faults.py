"""Runs one input after another, and keeps going after a crash or a hang."""

from __future__ import annotations

import signal
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager


class Hang(BaseException):
    """Not an `Exception`, so that the code under test cannot swallow it."""


@contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    """Processor time, not the clock: a busy machine is no hang."""

    def interrupt(*_: object) -> None:
        raise Hang

    signal.signal(signal.SIGVTALRM, interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


class Tally:
    """Prints an input for each place that fails, and again when a much shorter one turns up."""

    def __init__(self, name: str, minutes: float) -> None:
        self._name = name
        self._started = time.monotonic(), time.process_time()
        self._seconds = minutes * 60
        self._executions = 0
        self._shortest: dict[str, int] = {}

    @property
    def is_over(self) -> bool:
        return time.monotonic() - self._started[0] >= self._seconds

    @contextmanager
    def attempt(self, label: str) -> Iterator[None]:
        """One execution, which `label` lets a reader repeat."""
        self._executions += 1
        try:
            with cpu_limit(5):
                yield
        except (Exception, Hang) as error:
            frame = traceback.extract_tb(error.__traceback__)[-2 if isinstance(error, Hang) else -1]
            headline = " ".join(str(error).split("\n")[:2])[:400]
            self.fault(f"{type(error).__name__} at {frame.filename}:{frame.lineno} {headline}", label)

    def fault(self, place: str, label: str) -> None:
        if 2 * len(label) < self._shortest.get(place, float("inf")):
            self._shortest[place] = len(label)
            print(f"{self._name}: {place}: {label}", flush=True)

    def close(self) -> int:
        """Print the totals, and give the exit code."""
        minutes, busy = (time.monotonic() - self._started[0]) / 60, (time.process_time() - self._started[1]) / 60
        totals = f"{self._executions:,} executions in {minutes:.1f} minutes ({busy:.1f} of processor time)"
        print(f"{self._name}: {totals}, {len(self._shortest)} faults", flush=True)
        return int(bool(self._shortest))
