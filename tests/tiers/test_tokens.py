import pytest

from tests.support import Link, Repo
from tests.tiers.dotfiles import MANIFEST, TIERS, alarms, skill

RULE = "ai/rules/git.md"


def test_an_unknown_token_has_its_place_and_the_nearest_name(repo):
    repo.commit({**TIERS, RULE: "\ufeff{{lower}} {{ SPACED }}\r\n```\r\né {{TOOL_NAM}}\r\n```\r\n"})
    [finding] = repo.check("token-check").findings
    assert (finding["rule"], finding["line"], finding["column"]) == ("token-undefined", 3, 3)
    assert "{{TOOL_NAME}}" in finding["remedy"]


@pytest.mark.parametrize(
    ("path", "level"),
    [
        ("ai/README.md", "FAIL"),
        ("ai/skills/bisect/templates/a.md", "FAIL"),
        ("ai/listed.json", "FAIL"),
        ("ai/memory/private/hosts.md", "WARN"),
        ("ai/skills/private/taxes/a.md", "WARN"),
        ("ai/skills/bisect/run.py", None),
        ("ai/scripts/notes.md", None),
        ("ai/lib/notes.md", None),
        ("claude/rules/claude-a.md", None),
    ],
)
def test_which_files_have_their_tokens_checked(repo, path, level):
    files = {MANIFEST: TIERS[MANIFEST] + "listed.json\n", path: "{{NOPE}}\n"}
    assert alarms(repo, "token-check", files) == ([f"{level} token-undefined {path}"] if level else [])


def test_a_private_folder_that_is_tracked_is_like_any_other(repo):
    path = "ai/memory/private/hosts.md"
    assert alarms(repo, "token-check", {".gitignore": "", path: "{{NOPE}}"}) == [f"FAIL token-undefined {path}"]


def test_a_private_folder_may_be_a_link_to_another_checkout(repo, tmp_path):
    Repo(tmp_path / "secret", git=False).write({"a.md": "{{NOPE}}"})
    files = {".gitignore": "private\n", MANIFEST: "", "ai/memory/private": Link(str(tmp_path / "secret"))}
    assert repo.commit(files).check("token-check").found == ["WARN token-undefined ai/memory/private/a.md"]


def test_binary_files_are_passed_over_and_unreadable_prose_is_named(repo):
    files = {"ai/skills/bisect/a.png": b"\x89PNG\0~/.claude/", RULE: b"caf\xe9 {{NOPE}}"}
    assert alarms(repo, "token-check", files) == [f"WARN input-refused {RULE}"]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("See ~/.claude/logs.\n", [1]),
        ('```sh\nls "$HOME"/.codex/a\n\nls ${HOME}/.codex/b\n```\n', [2, 4]),
        ("It is ~/.claude/ or\n~/.codex/.\n\nRead ~/.claude/a.\n", [4]),
        ("# Logs\n\n~/.claude/a\n\n# Sessions\n\n~/.codex/b\n", [3, 7]),
        ("Codex users: read ~/.claude/a.\n", [1]),
        ("Use .claude/rules/, ~/.claude.json and ~/.gemini/a.\n", []),
        ("- in ~/.claude/a\n\n- in ~/.codex\n", []),
        ("| Tool | Home |\n|---|---|\n| a | ~/.claude/ |\n| b | ~/.codex/ |\n", []),
        ("```\n~/.claude/a\n\n~/.codex/a\n```\n", []),
        ("Linked into ~/.claude/skills/ and ~/.agents/skills/.\n", []),
        ("## Claude Code\n\nA.\n\n~/.claude/a\n\n## Codex\n\nB.\n\n~/.codex/a\n\n## Logs\n\n~/.codex/b\n", [15]),
        ("**Claude:**\n\n```\nls ~/.claude/a\n```\n\nFor Codex:\n\n```\nls ~/.codex/a\n```\n", []),
    ],
)
def test_a_literal_home_is_silent_beside_the_other(repo, text, lines):
    findings = repo.stage({**TIERS, RULE: text}).check("token-check").findings
    assert [(one["rule"], one["line"]) for one in findings] == [("token-literal-home", line) for line in lines]


@pytest.mark.parametrize(
    ("files", "flagged"),
    [
        ({"ai/skills/bisect/run.sh": 'cat "$HOME/.claude/a"\n'}, True),
        ({"ai/skills/bisect/README.md": "~/.claude/a\n"}, True),
        ({RULE: "~/.gemini/a\n", "gemini/rules/.gitkeep": ""}, True),
        ({"ai/skills/bisect/run.sh": "# lives in ~/.claude/skills\nls # not ~/.claude/\n"}, False),
        ({"ai/skills/bisect/run.sh": "ls ~/.claude/a\n\nls ~/.codex/a\n"}, False),
        ({"ai/skills/config-audit/SKILL.md": skill("config-audit", "~/.claude/a\n")}, False),
        ({MANIFEST: "# Becomes ~/.codex/AGENTS.md\n" + TIERS[MANIFEST]}, False),
        ({RULE: "~/.claude/a\n", ".driftgate.toml": '[tiers]\nexempt = ["ai/rules/g*"]\n'}, False),
        ({RULE: "<!-- driftgate: ignore token-literal-home -->\n~/.claude/a\n"}, False),
    ],
)
def test_which_files_may_name_a_home(repo, files, flagged):
    assert alarms(repo, "token-check", files) == [f"FAIL token-literal-home {next(iter(files))}"] * flagged


@pytest.mark.parametrize(
    ("script", "flagged"),
    [
        ("sed 's|{{STATE_DIR}}|.codex/state|g'", True),
        (r"sed -e 's/{{PLAN_DIR}}/.agents\/skills\/plans/'", True),
        (r"sed -E 's#\{\{PLAN_DIR\}\}#plans#'", True),
        ("sed 's|{{PLAN_DIR}}||'", True),
        ('P="docs/plans"\nsed "s|{{PLAN_DIR}}|${P}|g"', True),
        (r"sed 's/{{PLAN_DIR}}/\.agents\/plans/;s|{{STATE_DIR}}|.agents/state/|'", False),
        ("P=.agents/plans\nsed 's|{{PLAN_DIR}}|'\"$P\"'|g'", False),
        ('sed "s|{{PLAN_DIR}}|$HOME/.codex/plans|g"', True),
        ('sed "s|{{PLAN_DIR}}|$AGENTS/plans|;s|{{STATE_DIR}}|${TOP}/.agents/state|"', False),
        ('sed "s|{{PLAN_DIR}}|$1|g"', False),
        ("# was: s|{{PLAN_DIR}}|.codex/plans|", False),
    ],
)
def test_the_value_that_a_script_substitutes(repo, script, flagged):
    path = "claude/scripts/deploy.sh"
    assert alarms(repo, "token-check", {path: script}) == [f"FAIL token-value {path}"] * flagged


def test_the_settings_add_tokens_and_cannot_move_the_shared_folders(repo):
    tokens = 'PAGER = { claude = "a", codex = "b" }\nPLAN_DIR = { claude = ".agents/plans", codex = "plans" }\n'
    repo.commit({**TIERS, RULE: "{{PAGER}}", "pyproject.toml": f"[tool.driftgate.tiers.tokens]\n{tokens}"})
    [finding] = repo.check("token-check").findings
    assert (finding["rule"], finding["path"], finding["line"]) == ("token-value", "pyproject.toml", 3)


@pytest.mark.parametrize(
    ("files", "found"),
    [
        ({RULE: "Do not guess. Write to `.agents/skills/plans/a.md`.\n"}, ["FAIL", RULE]),
        ({RULE: "mkdir .agents/skills/{cache,tasks}\n"}, ["FAIL", RULE]),
        ({".agents/skills/state/a.txt": "a"}, ["FAIL", ".agents/skills/state"]),
        ({".agents/skills/state/a.txt": "a", ".agents/.gitignore": "state\n"}, ["FAIL", ".agents/skills/state"]),
        ({RULE: "If it does not exist, create .agents/skills/state.\n"}, ["FAIL", RULE]),
        ({RULE: "Never skip this: write .agents/skills/tasks/a.md.\n"}, ["FAIL", RULE]),
        ({RULE: "Rather than /tmp, use .agents/skills/state.\n"}, ["FAIL", RULE]),
        ({RULE: "Never read, write or create .agents/skills/state.\n"}, None),
        ({RULE: "Do not write here: `.agents/skills/state`.\n"}, None),
        ({RULE: "`.agents/skills/state/` is the wrong place.\n"}, None),
        ({RULE: "Never write to `.agents/skills/plans`.\n"}, None),
        ({RULE: "See .agents/skills/state-machine/ and .agents/state/.\n"}, None),
        ({RULE: "Run .agents/skills/tasks/list.sh\n", "ai/skills/tasks/SKILL.md": skill("tasks")}, None),
        ({".agents/skills/plans/SKILL.md": skill("plans")}, None),
    ],
)
def test_state_does_not_belong_among_the_skills(repo, files, found):
    assert alarms(repo, "token-check", files) == ([" token-state-in-skills ".join(found)] if found else [])
