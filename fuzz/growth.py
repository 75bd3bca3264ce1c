"""Searches for input whose time grows faster than its size, by repeating a short fragment inside a sample."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple

from fuzz.faults import Hang, Tally, cpu_limit
from fuzz.grammars import Grammar

_STEP = 4
_SLACK = 2.2  # linear time grows by _STEP, and quadratic time by its square
_NOISE_SECONDS = 0.004
_LIMIT_SECONDS = 8


class Pump(NamedTuple):
    prefix: str
    unit: str
    closer: str
    suffix: str

    def text(self, size: int) -> str:
        count = size // len(self.unit + self.closer)
        return self.prefix + self.unit * count + self.closer * count + self.suffix

    def __str__(self) -> str:
        return f"{self.prefix[-60:]!a} + {self.unit!a} * n + {self.closer!a} * n + {self.suffix[:20]!a}"


def pumps(grammar: Grammar, seed: int) -> Iterator[Pump]:
    random = Random(seed)

    def fragments(*counts: int) -> str:
        return "".join(random.choices(grammar.fragments, k=random.choice(counts)))

    while True:
        sample = random.choice(grammar.samples)
        cut = random.randint(0, len(sample))
        unit = random.choice((fragments(1), fragments(2, 3), sample[cut : cut + random.randint(1, 40)])) or sample
        rest = random.choice((sample[cut:], sample[cut:], ""))
        yield Pump(sample[:cut] + fragments(0, 0, 1), unit, fragments(0, 0, 0, 1), fragments(0, 1) + rest)


def _seconds(read: Callable[[str], None], text: str) -> float:
    started = time.process_time()
    with cpu_limit(_LIMIT_SECONDS):
        read(text)
    return time.process_time() - started


def is_superlinear(read: Callable[[str], None], pump: Pump, size: int) -> bool:
    """Whether the time outgrows the size twice in a row, or passes the limit."""
    try:
        before = _seconds(read, pump.text(size))
        for scale in (_STEP, _STEP**2):
            after = _seconds(read, pump.text(size * scale))
            if after < _NOISE_SECONDS or after < before * _STEP * _SLACK:
                return False
            before = after
    except Hang:
        pass
    return True


def run(read: Callable[[str], None], grammar: Grammar, tally: Tally, seed: int) -> int:
    for pump in pumps(grammar, seed):
        if tally.is_over:
            break
        with tally.attempt(str(pump)):
            if is_superlinear(read, pump, 2000):
                tally.fault(f"super-linear in {pump.unit!a}", str(pump))
    return tally.close()
