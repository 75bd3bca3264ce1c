"""Runs commands in turn and measures them."""

from __future__ import annotations

import os
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple


class Job(NamedTuple):
    command: Sequence[str | Path]
    folder: Path
    before_each: Callable[[], None] = lambda: None


class Cost(NamedTuple):
    seconds: float
    mebibytes: float


def once(job: Job) -> Cost:
    job.before_each()
    started = time.perf_counter()
    process = subprocess.Popen(job.command, cwd=job.folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        raise SystemExit(f"{job.command[0]} ended with {process.returncode} in {job.folder}")
    return Cost(seconds, usage.ru_maxrss / 1024)


def in_turn(jobs: Sequence[Job], rounds: int) -> list[Cost]:
    """The median time and the peak memory of each job, after one round that warms the caches."""
    _, *results = [[once(job) for job in jobs] for _ in range(rounds + 1)]
    return [
        Cost(statistics.median(cost.seconds for cost in costs), max(cost.mebibytes for cost in costs))
        for costs in zip(*results, strict=True)
    ]
