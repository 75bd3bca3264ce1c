"""A short, seeded run of each fuzz target, and proof that the fuzzer can see a fault."""

import re
from itertools import islice

import pytest

from fuzz import growth, product
from fuzz.faults import Tally
from fuzz.mutation import mutants
from fuzz.targets import TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_a_parser_takes_any_text(name):
    read, grammar = TARGETS[name]
    for text in islice(mutants(grammar, seed=1), 400):
        read(text)


@pytest.mark.parametrize(("name", "text"), [("json", r'{"\ud800": 1}'), ("manifest", "a\r")])
def test_what_the_fuzzer_once_found(name, text):
    TARGETS[name].read(text)


@pytest.mark.parametrize("seed", range(8))
def test_the_commands_survive_a_damaged_layout(tmp_path, seed):
    product.exercise(tmp_path, seed)


def test_a_crash_is_printed_with_its_input_and_fails_the_run(capsys):
    tally = Tally("numbers", minutes=1)
    for text in ("1", "one"):
        with tally.attempt(f"<{text}>"):
            int(text)
    assert tally.close() == 1
    assert re.fullmatch(
        r"numbers: ValueError at .*<one>\nnumbers: 2 executions .*, 1 faults\n", capsys.readouterr().out
    )


def test_a_pump_fills_the_size_with_pairs():
    assert growth.Pump("a", "[", "]", "z").text(6) == "a[[[]]]z"
