import json

import pytest

BASELINE = ".driftgate-baseline.json"
OLD = {"AGENTS.md": "See [a](a.md) and [b](b.md).\n"}


@pytest.fixture
def recorded(repo):
    assert repo.commit(OLD).run("driftgate baseline").code == 0
    return repo.commit()


def entries(repo):
    return json.loads(repo.read(BASELINE))["entries"]


def test_old_warnings_stop_blocking_under_strict(recorded):
    run = recorded.check("driftgate check --strict")
    assert (run.code, run.found) == (0, [])


def test_moving_a_line_or_editing_its_neighbours_revives_nothing(recorded):
    recorded.write({"AGENTS.md": "# Title\n\nFirst read [b](b.md).\n\nThen [a](a.md), slowly.\n"})
    assert recorded.check().found == []


def test_a_new_finding_is_reported(recorded):
    recorded.write({"AGENTS.md": OLD["AGENTS.md"] + "And [c](c.md).\n"})
    assert "c.md" in recorded.check().only("link-broken")["message"]


def test_a_regression_is_never_hidden(recorded):
    recorded.commit({"a.md": "A\n"}).stage({"a.md": None})
    assert recorded.check("driftgate check --changed").found == ["FAIL link-broken AGENTS.md"]


def test_a_finding_that_has_become_graver_is_not_hidden(repo):
    repo.commit({"AGENTS.md": "- Be kind.\n" * 130}).run("driftgate baseline")
    assert repo.write({"AGENTS.md": "- Be kind.\n" * 170}).check().alarms == ["WARN line-budget AGENTS.md"]


def test_stale_entries_are_reported_and_pruned_without_adding(recorded):
    recorded.write({"a.md": "A\n", "AGENTS.md": OLD["AGENTS.md"] + "And [c](c.md).\n"})
    assert recorded.check().found == [f"INFO baseline-stale {BASELINE}", "WARN link-broken AGENTS.md"]
    assert recorded.run("driftgate baseline --prune --check").code == 1
    assert len(entries(recorded)) == 2
    assert recorded.run("driftgate baseline --prune").code == 0
    assert len(entries(recorded)) == 1
    assert recorded.check().found == ["WARN link-broken AGENTS.md"]


def test_a_second_run_changes_nothing(recorded):
    before = recorded.contents()
    assert "up to date" in recorded.run("driftgate baseline").out
    assert recorded.contents() == before


def test_entries_of_a_newer_version_s_rules_are_kept(recorded):
    foreign = {"path": "x", "rule": "from-the-future", "subject": "y", "level": "WARN"}
    recorded.write({BASELINE: json.dumps({"version": 1, "entries": [foreign]})}).run("driftgate baseline")
    assert foreign in entries(recorded)


def test_format_version_1_keeps_opening(repo):
    stored = (
        '{"version": 1, "entries": [{"path": "AGENTS.md", "rule": "link-broken", "subject": "a.md", "level": "WARN"}]}'
    )
    assert "b.md" in repo.commit({**OLD, BASELINE: stored}).check().only("link-broken")["message"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [("<<<<<<< HEAD\n", "cannot be used"), ('{"version": 2}', "update driftgate"), ('{"version": 1}', "entries")],
)
@pytest.mark.parametrize("command", ["check", "baseline"])
def test_a_bad_baseline_is_named_and_kept(repo, content, cause, command):
    run = repo.commit({**OLD, BASELINE: content}).run(f"driftgate {command}")
    assert (run.code, cause in run.err, repo.read(BASELINE)) == (2, True, content.encode())


@pytest.mark.parametrize(("more", "count"), [("", 2), ("And [c](c.md).\n", 3)])
def test_a_baseline_that_was_deleted_by_hand_is_written_anew(recorded, more, count):
    recorded.write({BASELINE: None, "AGENTS.md": OLD["AGENTS.md"] + more})
    assert recorded.run("driftgate baseline").code == 0
    assert len(entries(recorded)) == count


def test_an_info_that_comes_or_goes_fails_no_job(recorded):
    recorded.commit({"web/AGENTS.md": "- Be kind.\n" * 130, ".driftgate.toml": '[levels]\nline-budget = "info"\n'})
    assert {finding["level"] for finding in recorded.check().findings} == {"INFO"}
    assert recorded.run("driftgate baseline --check").code == 0
    assert "Wrote" in recorded.run("driftgate baseline").out
    assert recorded.commit({"web/AGENTS.md": None}).run("driftgate baseline --check").code == 0
    assert recorded.commit({"AGENTS.md": OLD["AGENTS.md"] + "[c](c.md)\n"}).run("driftgate baseline --check").code == 1
