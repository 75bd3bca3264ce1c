"""A seeded source of damaged texts, for the tests and for machines without atheris."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from random import Random

from fuzz.grammars import Grammar


def mutate(text: str, fragments: Sequence[str], random: Random) -> str:
    for _ in range(random.choice((1, 1, 2, 3, 8))):
        start = random.randint(0, len(text))
        end = start + random.choice((0, 0, 0, 1, 2, 10, len(text)))
        fresh = "".join(random.choices(fragments, k=random.randint(1, 4)))
        text = text[:start] + random.choice(("", text[start:end] * 2, fresh, fresh, fresh)) + text[end:]
    return text


def mutants(grammar: Grammar, seed: int) -> Iterator[str]:
    random = Random(seed)
    while True:
        yield mutate(random.choice(grammar.samples), grammar.fragments, random)
