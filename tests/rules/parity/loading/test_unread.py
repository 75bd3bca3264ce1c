import pytest

from tests.support.agents import loading, page

SKILL, COMMAND = ".claude/skills/audit/SKILL.md", ".claude/commands/audit.md"


@pytest.mark.parametrize("path", [SKILL, COMMAND])
@pytest.mark.parametrize(
    ("lines", "is_reported"),
    [
        (["disable_model_invocation: true"], True),
        (["allowedTools: Read"], True),
        (["user_invocable: false"], True),
        (["user_invocable: true"], False),
        (["allowed_tools: Read", "allowed-tools: Read"], False),
        (["allowed-tools: Read"], False),
        (["last_updated: never"], False),
        (['hide-from-slash-command-tool: "true"'], True),
        (['hide-from-slash-command-tool: "true"', "disable-model-invocation: true"], False),
    ],
)
def test_a_key_that_is_spelt_another_way(repo, path, lines, is_reported):
    assert loading(repo.stage({path: page(*lines)})).found == [f"WARN skill-key-misspelt {path}"] * is_reported


def test_a_key_in_a_skill_that_claude_code_does_not_read(repo):
    assert loading(repo.stage({".agents/skills/audit/SKILL.md": page("allowed_tools: Read")})).found == []


@pytest.mark.parametrize(
    ("command", "skill", "is_reported"),
    [
        ("Check the licences.", "", True),
        ("Read it all.", "", False),
        ("Use the audit skill.", "", False),
        ("Check the licences.", "Follow `.claude/commands/audit.md`.", False),
        ("Follow `docs/audit.md`.", "Its steps are in `docs/audit.md`.", False),
    ],
)
def test_a_skill_hides_the_command_of_its_name(repo, command, skill, is_reported):
    repo.stage({SKILL: page() + skill, COMMAND: command, "docs/audit.md": "Audit.\n"})
    assert loading(repo).found == [f"WARN command-hidden {COMMAND}"] * is_reported


def test_the_commit_that_adds_the_skill_is_told_of_the_command(repo):
    repo.commit({COMMAND: "Check the licences."}).stage({SKILL: page()})
    assert loading(repo, "--changed").found == [f"WARN command-hidden {COMMAND}"]


@pytest.mark.parametrize(
    ("lines", "text", "count"),
    [
        (["agent: scout"], "", 1),
        (["agent: Explore"], "", 1),
        (["agent: scout", "context: fork"], "", 0),
        (["agent: scout"], "Hand this to scout.", 0),
        (["agent: build"], "", 0),
    ],
)
def test_a_subagent_is_used_only_in_a_fork(repo, lines, text, count):
    repo.stage({SKILL: page(*lines) + text, ".claude/agents/scout.md": page(name="scout")})
    assert loading(repo).found == [f"WARN skill-agent-ignored {SKILL}"] * count


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Check ${ARGUMENTS}.", 1),
        ("```sh\ndeploy ${ARGUMENTS:-staging}\n```", 1),
        ('```sh\nARGUMENTS="$ARGUMENTS"\ndeploy ${ARGUMENTS:-staging}\n```', 0),
        ("Check {$ARGUMENTS}, and never write `${ARGUMENTS}`.", 0),
    ],
)
def test_arguments_in_braces(repo, text, count):
    assert loading(repo.stage({COMMAND: text})).found == [f"WARN placeholder-unfilled {COMMAND}"] * count
