"""The example on each rule's page gives that rule's finding, in the words that all findings have in common."""

import re
import shutil

import pytest

from driftgate.rules import catalogue
from driftgate.rules.pages import page
from tests.support.examples import EXAMPLES, build

CODE = re.compile(r"``(.+?)``|`(.+?)`")


def test_each_rule_has_an_example():
    assert sorted(EXAMPLES) == sorted(catalogue())


@pytest.mark.parametrize("rule", EXAMPLES)
def test_the_example_gives_the_finding(repo, rule):
    if "--run-adapters" in EXAMPLES[rule].get("flags", "") and not shutil.which("node"):
        pytest.skip("needs node")
    one = page(catalogue()[rule])
    found = [finding for finding in repo.check(build(repo, EXAMPLES[rule])).findings if finding["rule"] == rule]
    assert found
    for finding in found:
        assert finding["level"] in (one.level, *one.other_levels) or (finding["regression"] and one.regresses)
        assert not re.match(r"(The|This|It|A|An|Several) ", finding["message"])
        assert not finding["message"].endswith(".")
        assert re.fullmatch(r"(?!Write `)[A-Z].*[.?]", finding["remedy"])
    shown = " ".join((*_texts(repo, EXAMPLES[rule]), *(f"{it['path']} {it['message']} {it['remedy']}" for it in found)))
    assert [piece for piece in _quoted(one.details) if piece not in shown] == []


def _quoted(details):
    """The code in the page's example. What it says is absent cannot be looked for."""
    [example] = [" ".join(part.split()) for part in details.split("\n\n") if part.startswith("Example:")]
    example = re.sub(r"\b(?:no|without) `[^`]*`(?: with `[^`]*`)?|`[^`]*` does not", "", example)
    return [piece.strip() for match in CODE.finditer(example) for piece in match[match.lastindex].split("...")]


def _texts(repo, example):
    for name, (_, content) in repo.contents().items():
        yield from (name, content.decode(errors="replace").replace('\\"', '"').replace("\\\\", "\\"))
    for part, prefix in (("has", ""), ("home", "~/")):
        yield from (f"{prefix}{name} {spec}" for name, spec in example.get(part, {}).items())
