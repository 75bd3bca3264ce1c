"""A merge answers for what neither parent had."""

import pytest

STRICT = "driftgate check --changed --strict"
SOURCES = {"src/a.py": "a\n", "src/b.py": "b\n"}


def merging(repo, base, ours, theirs):
    repo.commit(base).git("checkout", "-qb", "theirs")
    repo.commit(theirs).git("checkout", "-q", "main")
    repo.commit(ours).git("merge", "-q", "--no-commit", "--no-ff", "theirs")
    return repo


@pytest.mark.parametrize(
    ("base", "theirs"),
    [
        ({"CLAUDE.md": "@./gone.md\n"}, {"CLAUDE.md": "@./gone.md\nMore.\n"}),
        ({}, {"CLAUDE.md": "@./gone.md\n"}),
        ({"AGENTS.md": "See `src/a.py`.\n"}, {"src/a.py": None}),
        ({"CLAUDE.md": "@./gone.md\n"}, {".driftgate.toml": "regressions = 'fail'\n"}),
    ],
)
def test_it_is_not_stopped_for_what_a_parent_had(repo, base, theirs):
    assert merging(repo, {**SOURCES, **base}, {"c.py": ""}, theirs).check(STRICT).alarms == []


@pytest.mark.parametrize("is_ours", [True, False])
@pytest.mark.parametrize(
    ("text", "finding"),
    [
        ("See `src/a.py`.", "WARN path-stale"),
        ("[a](src/a.py)", "WARN link-broken"),
        ("@src/a.py", "FAIL import-broken"),
    ],
)
def test_it_is_told_of_a_reference_that_only_the_two_together_break(repo, text, finding, is_ours):
    sides = [{"CLAUDE.md": text}, {"src/a.py": None}]
    merging(repo, SOURCES, *(sides if is_ours else sides[::-1]))
    assert repo.check("driftgate check --changed").alarms == [f"{finding} CLAUDE.md"]


def test_a_fault_that_is_added_while_merging_stops_it(repo):
    merging(repo, {"CLAUDE.md": "@./gone.md\n"}, {"a": ""}, {"b": ""}).stage({"CLAUDE.md": "@./gone.md\n@./lost.md\n"})
    assert [finding["line"] for finding in repo.check(STRICT).findings] == [2]
