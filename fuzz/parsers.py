"""Fuzzes one parser: guided by coverage where atheris is installed, else with the seeded mutator."""

from __future__ import annotations

import os
import sys
from importlib import import_module
from importlib.util import find_spec
from random import Random
from typing import NoReturn

from fuzz.faults import Tally
from fuzz.mutation import mutants, mutate


def run(name: str, tally: Tally, seed: int) -> int:
    if find_spec("atheris"):
        _run_guided(name, tally, seed)
    from fuzz.targets import TARGETS

    texts = mutants(TARGETS[name].grammar, seed)
    while not tally.is_over:
        text = next(texts)
        with tally.attempt(ascii(text)):
            TARGETS[name].read(text)
    return tally.close()


def _run_guided(name: str, tally: Tally, seed: int) -> NoReturn:
    atheris = import_module("atheris")
    with atheris.instrument_imports(include=["driftgate"], enable_loader_override=False):
        import_module("driftgate.formats.yaml_full")
        from fuzz.targets import TARGETS
    read, grammar = TARGETS[name]

    def next_input(data: bytes, max_size: int, seed: int) -> bytes:
        random = Random(seed)
        if random.random() < 0.25:
            return bytes(atheris.Mutate(data, max_size))
        text = random.choice(grammar.samples) if random.random() < 0.1 else data.decode(errors="ignore")
        return mutate(text, grammar.fragments, random).encode()[:max_size]

    def attempt(data: bytes) -> None:
        # The product refuses a file with NUL or bad UTF-8 before any parser sees it.
        text = data.replace(b"\0", b"").decode(errors="ignore")
        with tally.attempt(ascii(text)):
            read(text)
        if tally.is_over:
            os._exit(tally.close())  # libFuzzer never returns

    options = [f"-seed={seed}", "-max_len=1024", "-len_control=0", "-verbosity=0", "-report_slow_units=1200"]
    atheris.Setup([sys.argv[0], *options], attempt, custom_mutator=next_input)
    atheris.Fuzz()
    raise AssertionError("libFuzzer returned")
