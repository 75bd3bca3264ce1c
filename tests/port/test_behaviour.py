"""A port keeps what a resource does, or says that it cannot."""

import json

import pytest

from tests.support import Executable
from tests.support.agents import CLAUDE_SETTINGS, CODEX_CONFIG, CODEX_HOOKS, GEMINI_SETTINGS, hook, page, server

OURS, THEIRS = ".claude/skills/audit", ".agents/skills/audit"
RUN = '"$CLAUDE_PROJECT_DIR"/bin/guard.sh'
GIT_ROOT = '"$(git rev-parse --show-toplevel)"'
BY_PATH = 'f=$(jq -r .tool_input.file_path)\ncase $f in *.env) echo "Blocked" >&2; exit 2;; esac\n'
DENIAL = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "No"}
BY_JSON = f"echo '{json.dumps({'hookSpecificOutput': DENIAL})}'\n"
BY_COMMAND = 'jq -r .tool_input.command | grep -q "rm -rf" && { echo "Blocked" >&2; exit 2; }\nexit 0\n'


def guard(script, matcher="Bash"):
    return {CLAUDE_SETTINGS: hook("PreToolUse", RUN, matcher), "bin/guard.sh": Executable(f"#!/bin/sh\n{script}")}


@pytest.mark.parametrize(
    ("script", "matcher", "target", "reason"),
    [
        (BY_PATH, "Edit|Write", "codex", "file_path"),
        (BY_JSON, "Bash", "gemini", "permissionDecision"),
        ("grep -q rm && exit 2\nexit 0\n", "Bash", "codex", "standard error"),
        ('[ "$(jq -r .tool_name)" = "Bash" ] || exit 0\necho No >&2\nexit 2\n', "Bash", "gemini", "Bash"),
    ],
)
def test_a_guard_that_would_guard_nothing_is_refused(repo, refused, script, matcher, target, reason):
    repo.commit(guard(script, matcher))
    said = refused(f"hook guard --to {target}")
    assert "would not work there" in said
    assert reason in said
    before = repo.contents()
    repo.run(f"driftgate port --all --to {target} --write")
    assert repo.contents() == before


@pytest.mark.parametrize(
    ("script", "matcher", "target"),
    [(BY_PATH, "Edit|Write", "gemini"), (BY_JSON, "Bash", "codex"), (BY_COMMAND, "Bash", "codex")],
)
def test_a_guard_that_works_there_is_ported(repo, ported, script, matcher, target):
    repo.commit(guard(script, matcher))
    ported(f"hook guard --to {target}")
    assert repo.check("parity-check").alarms == []


@pytest.mark.parametrize(
    ("event", "name", "script"),
    [
        ("PreToolUse", "check.sh", BY_COMMAND),
        ("PreToolUse", "bridge.sh", "exec bin/guard.sh\n"),
        ("PermissionRequest", "guard.sh", BY_COMMAND),
    ],
    ids=["its text", "an adapter", "another event"],
)
def test_a_job_that_the_target_does_gets_no_second_hook(repo, refused, event, name, script):
    theirs = {
        CODEX_HOOKS: hook(event, f"{GIT_ROOT}/bin/{name}", "Bash"),
        f"bin/{name}": Executable(f"#!/bin/sh\n{script}"),
    }
    repo.commit(guard(BY_COMMAND) | theirs)
    assert f"already does this job, with `{name}`" in refused("hook PreToolUse:guard.sh --to codex")


def test_another_hook_at_the_same_moment_is_noted(repo, ported):
    repo.commit(guard(BY_COMMAND) | {CODEX_HOOKS: hook("PreToolUse", "logger seen", "Bash")})
    assert "runs `logger` at the same moment" in ported("hook guard --to codex").out


@pytest.mark.parametrize(("command", "is_noted"), [('f=$(cat); fmt "${f:-.}"', True), ('fmt "${STYLE:-a}"', False)])
def test_what_gemini_cli_would_rewrite_is_noted(repo, ported, command, is_noted):
    repo.commit({CLAUDE_SETTINGS: hook("Stop", command)})
    assert ("replaces `${" in ported("hook Stop --to gemini").out) == is_noted


@pytest.mark.parametrize("target", ["codex", "gemini"])
@pytest.mark.parametrize(
    "entry",
    [
        {
            "command": "docker",
            "args": ["run", "-i", "-e", "GITHUB_PERSONAL_ACCESS_TOKEN", "ghcr.io/github/github-mcp-server"],
        },
        {"command": "node", "args": ["./a.js"]},
    ],
)
def test_a_variable_that_a_server_loses_is_noted(repo, ported, target, entry):
    repo.commit(
        {".mcp.json": server(**entry), "a.js": "use(process.env.GITHUB_PERSONAL_ACCESS_TOKEN, process.env.HOME)\n"}
    )
    assert "does not pass on `GITHUB_PERSONAL_ACCESS_TOKEN`" in ported(f"mcp db --to {target}").out
    assert entry["args"][-1].encode() in repo.read(CODEX_CONFIG if target == "codex" else GEMINI_SETTINGS)


def test_a_variable_that_the_entry_names_is_kept(repo, ported):
    repo.commit(
        {".mcp.json": server(command="docker", args=["run", "-e", "DB_TOKEN", "db"], env={"DB_TOKEN": "${DB_TOKEN}"})}
    )
    assert "pass" not in ported("mcp db --to codex").out
    assert b'env_vars = ["DB_TOKEN"]' in repo.read(CODEX_CONFIG)


def test_a_copy_keeps_its_own_tool_s_file_names(repo, ported):
    def skill(folder, main, more=""):
        return {
            f"{folder}/SKILL.md": page()
            + f"Read {main}{more}, then run `{folder}/a.sh`.\n"
            + f"See {folder}/b.md.\n" * bool(more),
            f"{folder}/b.md": f"As {main} says{more}.\n",
            f"{folder}/a.sh": Executable(),
        }

    repo.commit({**skill(OURS, "CLAUDE.md"), **skill(THEIRS, "AGENTS.md"), "AGENTS.md": "Be brief.\n"})
    repo.stage(skill(OURS, "CLAUDE.md", " twice"))
    ported("skill audit --from claude", only_adds=False)
    for name, text in skill(THEIRS, "AGENTS.md", " twice").items():
        assert repo.read(name) == getattr(text, "text", text).encode()


def test_a_line_about_both_tools_stays_as_it_is(repo, ported):
    line = "CLAUDE.md imports AGENTS.md.\n"
    repo.commit({f"{OURS}/SKILL.md": page(), f"{THEIRS}/SKILL.md": page(), "AGENTS.md": "Be brief.\n"})
    repo.stage({f"{OURS}/SKILL.md": page() + line})
    ported("skill audit --from claude")
    assert repo.read(f"{THEIRS}/SKILL.md").decode() == page() + line


def test_a_new_copy_says_whose_files_it_names(repo, ported):
    repo.commit({".claude/agents/audit.md": page() + "Follow CLAUDE.md.\n"})
    assert "names Claude Code's `CLAUDE.md`" in ported("agent audit --to gemini").out


@pytest.mark.parametrize("flags", ["--from claude", "--to codex"])
def test_a_locked_skill_is_not_replaced_by_its_namesake(repo, refused, flags):
    lock = json.dumps({"version": 1, "skills": {"audit": {"source": "acme/skills", "sourceType": "github"}}})
    repo.commit({"skills-lock.json": lock, f"{OURS}/SKILL.md": page(), f"{THEIRS}/SKILL.md": page() + "Else.\n"})
    said = refused(f"skill audit {flags}")
    assert "name clash" in said
    assert "acme/skills" in said


@pytest.mark.parametrize(
    "settings", ["{}", '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "own"}]}]}}']
)
def test_many_hooks_for_one_event_all_arrive_in_order(repo, settings):
    groups = [{"hooks": [{"type": "command", "command": f"prog{number}"}]} for number in range(5)]
    repo.commit(
        {".claude/settings.json": json.dumps({"hooks": {"SessionStart": groups}}), ".gemini/settings.json": settings}
    )
    assert repo.run("driftgate port hook --all --to gemini --write").code == 0
    ported = [
        group
        for group in json.loads(repo.read(".gemini/settings.json"))["hooks"]["SessionStart"]
        if "prog" in str(group)
    ]
    assert ported == groups
