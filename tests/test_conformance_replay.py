"""driftgate against what the real programs answered. No program runs here; `python -m conformance` does that."""

import pytest

from conformance.answers import Answer, read_record
from conformance.fixture import load_fixtures
from conformance.sandbox import ConformanceError, sandbox
from conformance.verdict import disagreements

RECORD = read_record()
FIXTURES = {fixture.id: fixture for fixture in load_fixtures()}
GROUPS = sorted({(fixture.tool, fixture.kind) for fixture in FIXTURES.values()})


def members(tool, kind):
    return [fixture for fixture in FIXTURES.values() if (fixture.tool, fixture.kind) == (tool, kind)]


def test_each_answer_was_recorded_for_the_fixture_as_it_is_now():
    recorded = {key: answer.digest for key, answer in RECORD.answers.items()}
    assert recorded == {key: fixture.digest for key, fixture in FIXTURES.items()}, "run with --record --new"


@pytest.mark.parametrize(("tool", "kind"), GROUPS)
def test_each_kind_has_loaded_and_dropped_fixtures(tool, kind):
    assert {RECORD.answers[fixture.id].loaded for fixture in members(tool, kind)} == {True, False}


@pytest.mark.parametrize(("tool", "kind"), GROUPS)
def test_driftgate_agrees_with_the_program(tool, kind):
    found = [line for fixture in members(tool, kind) for line in disagreements(fixture, RECORD.answers[fixture.id])]
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    ("key", "loaded", "refused", "complaint"),
    [
        ("gemini/agent/color", True, [], "driftgate reports FAIL agent-not-loaded"),
        ("gemini/agent/color", True, [], "the model has it as dropped"),
        ("gemini/agent/plain", False, [], "no finding says so"),
        ("claude/settings/trailing-comma", True, [], "a FAIL on an accepted file"),
        ("claude/settings/empty-object", False, [".claude/settings.json"], "no FAIL on .claude/settings.json"),
    ],
)
def test_a_contrary_answer_is_noticed(key, loaded, refused, complaint):
    fixture = FIXTURES[key]
    assert complaint in "\n".join(disagreements(fixture, Answer(fixture.digest, loaded, refused)))


@pytest.mark.parametrize("unshare", [None, "exit 1", 'shift; exec "$@"'], ids=["absent", "denied", "without-effect"])
def test_no_program_starts_unless_the_network_is_cut(tmp_path, monkeypatch, unshare):
    if unshare:
        (tmp_path / "unshare").write_text(f"#!/bin/sh\nPATH=/usr/bin:/bin\n{unshare}\n")
        (tmp_path / "unshare").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with sandbox() as box, pytest.raises(ConformanceError, match="cannot cut the network"):
        box.run(["touch", "ran"], tmp_path)
    assert not (tmp_path / "ran").exists()
