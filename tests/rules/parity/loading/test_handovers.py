import pytest

from tests.support.agents import loading, page

ON_REQUEST = "disable-model-invocation: true"
SKILL, COMMAND = ".claude/skills/audit/SKILL.md", ".claude/commands/ship.md"
PLUGIN = {".claude-plugin/plugin.json": '{"name": "kit"}', "skills/audit/SKILL.md": page()}


@pytest.mark.parametrize(
    ("text", "is_reported"),
    [
        ("Invoke the `audit` skill.", True),
        ("Do not stop. Then use the **audit** skill, and use the audit skill again.", True),
        ("4. **Invoke `/audit`.**", True),
        ('Call `Skill(skill: "audit")`.', True),
        ("Ask the user to invoke `/audit`.", False),
        ("Do not invoke `/audit`.", False),
        ("For a review, use the `audit` skill instead.", False),
        ("Run `/audit` next.", False),
        ("Follow the `audit` skill: read `.claude/skills/audit/SKILL.md`.", False),
        ("The grant `Skill(audit)` spares a question.", False),
        ("Invoke the `other:audit` skill.", False),
    ],
)
def test_a_call_of_a_skill_that_only_a_person_may_start(repo, text, is_reported):
    assert loading(repo.stage({SKILL: page(), COMMAND: text})).found == []
    assert loading(repo.stage({SKILL: page(ON_REQUEST)})).found == [f"WARN skill-call-fails {COMMAND}"] * is_reported


def test_the_commit_that_locks_the_skill_is_told_of_its_callers(repo):
    repo.commit({SKILL: page(), COMMAND: "Invoke the `audit` skill."}).stage({SKILL: page(ON_REQUEST)})
    assert repo.check("parity-check --changed --select skill-call-fails").found == [f"WARN skill-call-fails {COMMAND}"]


@pytest.mark.parametrize(
    ("text", "is_reported"),
    [
        ("Use the `audit` skill.", True),
        ("Invoke the kit:audit skill.", True),
        (f"---\n{ON_REQUEST}\n---\nUse the `audit` skill.", False),
        ("Use the `audit` skill at `${CLAUDE_PLUGIN_ROOT}/skills/audit/SKILL.md`.", False),
        ("Read it all, and report.", False),
    ],
)
def test_a_plugins_command_hides_the_skill_of_its_name(repo, text, is_reported):
    found = loading(repo.stage({**PLUGIN, "commands/audit.md": text})).found
    assert found == ["WARN skill-call-fails commands/audit.md"] * is_reported


def test_in_a_project_the_skill_wins(repo):
    repo.stage({SKILL: page(), ".claude/commands/audit.md": "Use the `audit` skill."})
    assert repo.check("parity-check --select skill-call-fails").found == []


@pytest.mark.parametrize(
    ("text", "beside", "is_reported"),
    [
        ('Start a task with `subagent_type: "audit"`.', {}, True),
        ("Task(subagent_type='audit')", {}, True),
        ('Start a task with `subagent_type: "kit:audit"`.', {}, False),
        ('Start a task with `subagent_type: "general-purpose"`.', {}, False),
        ('Start a task with `subagent_type: "audit-{area}"`.', {}, False),
        ('Start a task with `subagent_type: "audit"`.', {".claude/agents/audit.md": page()}, False),
        ('Start a task with `subagent_type: "audit"`.', {"README.md": "Copy them to `~/.claude/agents`."}, False),
    ],
)
def test_a_plugins_subagent_is_known_only_by_its_full_name(repo, text, beside, is_reported):
    repo.stage({**PLUGIN, "agents/audit.md": page(), "commands/ship.md": text, **beside})
    found = repo.check("parity-check --select agent-call-fails").found
    assert found == ["WARN agent-call-fails commands/ship.md"] * is_reported


def test_a_projects_subagent_is_known_by_its_own_name(repo):
    assert loading(repo.stage({".claude/agents/audit.md": page(), COMMAND: 'subagent_type: "audit"'})).found == []


def test_the_authors_name_is_not_the_plugins(repo):
    manifest = {".claude-plugin/plugin.json": '{"author": {"name": "pat"}, "name": "kit"}'}
    calls = 'Invoke the `kit:audit` skill, then use `subagent_type: "audit"`.'
    repo.stage(
        {**manifest, "skills/audit/SKILL.md": page(ON_REQUEST), "agents/audit.md": page(), "commands/ship.md": calls}
    )
    run = loading(repo)
    assert run.only("agent-call-fails")["remedy"] == "Replace `audit` with `kit:audit`."
    assert "WARN skill-call-fails commands/ship.md" in run.found


@pytest.mark.parametrize(
    ("readme", "count"), [("Or run `cp agents/* .claude/agents/`.", 0), ("Cursor reads `.claude/agents/`.", 1)]
)
def test_only_a_copy_makes_the_bare_name_work(repo, readme, count):
    manifest = {".claude-plugin/plugin.json": '{"name": "kit", "agents": ["./team/audit/audit.md"]}'}
    files = {"team/audit/audit.md": page(), "commands/ship.md": 'Use `subagent_type: "audit"`.', "README.md": readme}
    assert loading(repo.stage({**manifest, **files})).found == ["WARN agent-call-fails commands/ship.md"] * count
