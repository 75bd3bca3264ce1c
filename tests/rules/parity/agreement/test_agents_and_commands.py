import pytest

from tests.support import layout

SHOP = layout("three-tools")
CODEX_AGENT, GEMINI_AGENT = ".codex/agents/auditor.toml", ".gemini/agents/auditor.md"
CLAUDE_COMMAND, GEMINI_COMMAND = ".claude/commands/git/ci.md", ".gemini/commands/git/ci.toml"
COMMANDS = {
    CLAUDE_COMMAND: "Commit $ARGUMENTS after !`git diff` and @AGENTS.md\n",
    GEMINI_COMMAND: 'prompt = "Commit {{args}} after !{git diff} and @{AGENTS.md}"\n',
}


def skill(name, body="Commit."):
    return {f".agents/skills/{name}/SKILL.md": f"---\nname: {name}\ndescription: Commits.\n---\n{body}\n"}


def edited(path, old, new):
    assert old in SHOP[path]
    return {path: SHOP[path].replace(old, new)}


@pytest.mark.parametrize(
    ("change", "found"),
    [
        ({CODEX_AGENT: None, ".codex/agents/other.toml": SHOP[CODEX_AGENT]}, []),
        (edited(CODEX_AGENT, '"auditor"', '"Auditor"'), []),
        (edited(GEMINI_AGENT, "grep_search]", "glob]\nmodel: fast"), []),
        (edited(CODEX_AGENT, "List every price that the change alters.", "Follow .claude/agents/auditor.md."), []),
        (edited(CODEX_AGENT, "every price", "one price"), [f"FAIL agent-drifted {CODEX_AGENT}"]),
        (edited(CODEX_AGENT, "Checks", "Skims"), [f"FAIL agent-drifted {CODEX_AGENT}"]),
        (edited(GEMINI_AGENT, "grep_search", "write_file"), [f"FAIL agent-drifted {GEMINI_AGENT}"]),
        (edited(GEMINI_AGENT, "grep_search", "run_shell_command"), [f"FAIL agent-drifted {GEMINI_AGENT}"]),
        ({CODEX_AGENT: None}, ["FAIL agent-missing .claude/agents/auditor.md"]),
        (edited(GEMINI_AGENT, "tools:", "color: red\ntools:"), [f"FAIL agent-not-loaded {GEMINI_AGENT}"]),
    ],
)
def test_agents(repo, change, found):
    assert repo.commit(SHOP).stage(change).check("parity-check --changed").found == found


@pytest.mark.parametrize(
    ("files", "found"),
    [
        (COMMANDS, [f"WARN command-needs-skill {CLAUDE_COMMAND}"]),
        ({**COMMANDS, **skill("git-ci")}, []),
        ({**COMMANDS, **skill("source-command-git-ci")}, []),
        ({**COMMANDS, **skill("git-ci"), GEMINI_COMMAND: None}, []),
        (
            {**COMMANDS, **skill("git-ci"), GEMINI_COMMAND: 'prompt = "Push."'},
            [f"WARN command-drifted {GEMINI_COMMAND}"],
        ),
        ({**COMMANDS, CLAUDE_COMMAND: None}, [f"WARN command-missing {GEMINI_COMMAND}"]),
        ({CLAUDE_COMMAND: "Call EnterWorktree.\n"}, [f"INFO platform-only {CLAUDE_COMMAND}"]),
    ],
)
def test_commands(repo, files, found):
    assert repo.write({**SHOP, **files}).check("parity-check").found == found


def test_deleting_one_of_two_commands_blocks(repo):
    repo.commit({**COMMANDS, ".gemini/settings.json": "{}"}).stage({GEMINI_COMMAND: None})
    finding = repo.check("parity-check --changed").only("command-missing")
    assert (finding["level"], finding["label"]) == ("FAIL", "MISSING_FROM_GEMINI")


def test_with_one_tool_the_comparison_is_not_applicable(repo):
    states = repo.write({CLAUDE_COMMAND: "Commit.\n"}).check("parity-check").states
    assert {states[rule] for rule in ("command-missing", "skill-drifted", "platform-only")} == {"n/a"}


def test_only_a_deletion_is_told_to_remove_the_other_copy(repo):
    repo.commit({**COMMANDS, ".gemini/settings.json": "{}"}).stage({GEMINI_COMMAND: None})
    remedy = repo.check("parity-check --changed").only("command-missing")["remedy"]
    assert remedy.startswith("Remove or rename it for Claude Code too, or restore it with `driftgate port command")
    assert repo.commit().check("parity-check").only("command-missing")["remedy"].startswith("Run `driftgate port")
