"""Differences that history shows to be deliberate."""

import pytest

from tests.support.agents import page

GEMINI = {".gemini/commands/hello.toml": 'prompt = "Say hello."\n', ".claude/commands/hello.md": "Say hello.\n"}
OURS = ".claude/skills/tag/SKILL.md"


def add_agents(repo, *names):
    for name in names:
        repo.commit({f".claude/agents/{name}.md": page(name=name)})
    return repo


def levels(repo, rule):
    return {one["level"] for one in repo.check(f"parity-check --select {rule}").findings}


def copies(ours, theirs):
    homes = {".claude": ours, ".agents": theirs}
    names = ("tag", "plan", "ship")
    return {f"{home}/skills/{name}/SKILL.md": page(name=name) + text for home, text in homes.items() for name in names}


def test_a_kind_that_a_tool_has_gone_without_three_times_is_a_note(repo):
    assert levels(add_agents(repo.commit(GEMINI), "audit", "plan"), "agent-missing") == {"WARN"}
    assert levels(add_agents(repo, "ship"), "agent-missing") == {"INFO"}


def test_work_from_before_the_tool_was_in_use_shows_no_choice(repo):
    assert levels(add_agents(repo, "audit", "plan", "ship").commit(GEMINI), "agent-missing") == {"WARN"}


def test_a_tool_that_shares_some_is_still_told_of_the_rest(repo):
    add_agents(repo.commit({**GEMINI, ".gemini/agents/audit.md": page()}), "audit", "plan", "ship", "test")
    assert levels(repo, "agent-missing") == {"WARN"}


def test_naming_the_tools_asks_for_them_to_agree(repo):
    repo.commit({**GEMINI, ".driftgate.toml": 'platforms = ["claude", "gemini"]\n'})
    assert levels(add_agents(repo, "audit", "plan", "ship"), "agent-missing") == {"WARN"}


def test_copies_that_were_added_together_differ_on_purpose(repo):
    repo.commit({"a.txt": ""}).commit(copies("Ask a subagent.\n", "Do it yourself.\n"))
    assert levels(repo, "skill-drifted") == {"INFO"}
    assert levels(repo.write({OURS: page(name="tag") + "Sign it.\n"}).commit(), "skill-drifted") == {"INFO", "WARN"}


def test_a_single_pair_that_was_added_together_may_be_a_slip(repo):
    files = {path: text for path, text in copies("A.\n", "B.\n").items() if "/tag/" in path}
    assert levels(repo.commit({"a.txt": ""}).commit(files), "skill-drifted") == {"WARN"}


@pytest.mark.parametrize("later", [{}, copies("Sign.\n", "Push.\n")])
def test_copies_from_the_first_commit_have_no_known_past(repo, later):
    assert levels(repo.commit(copies("A.\n", "B.\n")).commit(later), "skill-drifted") == {"WARN"}


def test_copies_that_once_agreed_have_drifted_though_one_commit_wrote_both(repo):
    repo.commit({"a.txt": ""}).commit(copies("Sign.\n", "Sign.\n")).commit(copies("Sign, push.\n", "Sign, wait.\n"))
    assert levels(repo, "skill-drifted") == {"WARN"}


def test_an_edit_that_is_not_committed_is_no_precedent(repo):
    repo.commit({"a.txt": ""}).commit(copies("Sign.\n", "Sign.\n"))
    assert levels(repo.write({OURS: page(name="tag") + "Push.\n"}), "skill-drifted") == {"WARN"}


def test_a_plugin_only_ships_to_the_tools(repo):
    repo.commit({**GEMINI, ".claude-plugin/plugin.json": '{"name": "kit"}'})
    assert levels(add_agents(repo, "audit"), "agent-missing") == {"INFO"}
