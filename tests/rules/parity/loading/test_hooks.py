import json

import pytest

from tests.support import Executable, Link
from tests.support.agents import CLAUDE_SETTINGS as CLAUDE
from tests.support.agents import CODEX_CONFIG, hook, loading, page
from tests.support.agents import CODEX_HOOKS as CODEX
from tests.support.agents import GEMINI_SETTINGS as GEMINI

CURSOR, COPILOT = ".cursor/hooks.json", ".github/hooks/a.json"


@pytest.mark.parametrize(
    ("path", "event", "matcher", "level"),
    [
        (CLAUDE, "BeforeTool", None, "FAIL"),
        (GEMINI, "PreToolUse", None, "FAIL"),
        (CODEX, "Notification", None, "FAIL"),
        (CODEX, "BrandNew", None, "WARN"),
        (CLAUDE, "PreToolUse", "Bash(git *)", "FAIL"),
        (CLAUDE, "PreToolUse", "Edit(*.ts)|Write(*.ts)", "FAIL"),
        (CLAUDE, "PreToolUse", "run_shell_command", "FAIL"),
        (CLAUDE, "PreToolUse", "mcp__db", "FAIL"),
        (CLAUDE, "PreToolUse", "BrandNew", "WARN"),
        (CLAUDE, "PreToolUse", "bash", "WARN"),
        (CLAUDE, "PreToolUse", "Edit|MultiEdit|BrandNew", None),
        (CLAUDE, "PreToolUse", "Bash(.*)", None),
        (CLAUDE, "PreToolUse", "mcp__db__.*", None),
        (CLAUDE, "PreToolUse", "(?<name>Bash)", None),
        (CLAUDE, "PreToolUse", "(((.*)*)*)*x", None),
        (CLAUDE, "Stop", "Bash(git *)", None),
        (CLAUDE, "FileChanged", ".env|.envrc", None),
        (CODEX, "PreToolUse", "^(Read|Grep)$", "FAIL"),
        (CODEX, "PreToolUse", "mcp__my-db__query", "FAIL"),
        (CODEX, "PreToolUse", "(?!Bash)", "FAIL"),
        (CODEX, "PreToolUse", "Edit|Write", None),
        (GEMINI, "BeforeTool", "Edit|Write|MultiEdit", "FAIL"),
        (GEMINI, "BeforeTool", "mcp__db__.*", "FAIL"),
        (GEMINI, "BeforeTool", "shell", None),
        (GEMINI, "SessionStart", "startup|resume", "FAIL"),
        (GEMINI, "SessionStart", "startup", None),
    ],
)
def test_events_and_matchers(repo, path, event, matcher, level):
    found = loading(repo.stage({path: hook(event, matcher=matcher)})).found
    assert found == ([f"{level} hook-never-fires {path}"] if level else [])


def test_the_remedy_gives_the_tools_own_name(repo):
    finding = loading(repo.stage({GEMINI: hook("BeforeTool", matcher="Bash")})).only("hook-never-fires")
    assert (finding["remedy"], finding["line"]) == ("Replace `Bash` with `run_shell_command` in the matcher.", 11)


def test_the_settings_can_name_new_events_and_tools(repo):
    settings = '[extra-events]\ncodex = ["Novel"]\n[extra-tools]\nclaude = ["Novel"]\n'
    repo.stage({CODEX: hook("Novel"), CLAUDE: hook("PreToolUse", matcher="Novel"), ".driftgate.toml": settings})
    assert loading(repo).found == []


@pytest.mark.parametrize(
    ("files", "path", "label"),
    [
        ({CLAUDE: hook("Stop", beside={"disableAllHooks": True})}, CLAUDE, None),
        ({GEMINI: hook("AfterAgent", beside={"hooksConfig": {"enabled": False}})}, GEMINI, None),
        ({CODEX: hook("Stop"), CODEX_CONFIG: "features.hooks = false"}, CODEX_CONFIG, "CODEX_HOOKS_DISABLED"),
    ],
)
def test_hooks_that_are_switched_off(repo, files, path, label):
    run = loading(repo.stage(files))
    assert (run.found, run.findings[0]["label"]) == ([f"FAIL hooks-disabled {path}"], label)


def test_a_switch_without_hooks_or_overruled_is_fine(repo):
    files = {
        CLAUDE: '{"disableAllHooks": true}',
        CODEX: hook("Stop"),
        CODEX_CONFIG: "features = { hooks = true, codex_hooks = false }",
    }
    assert loading(repo.stage(files)).found == []


@pytest.mark.parametrize(
    ("path", "content", "rule"),
    [
        (CLAUDE, hook("Stop", "python3 tools/gone.py"), "missing"),
        (CODEX, hook("Stop", "$CLAUDE_PROJECT_DIR/tools/run.sh"), "missing"),
        (CLAUDE, hook("Stop", "sh", args=["$CLAUDE_PROJECT_DIR/tools/run.sh"]), "missing"),
        (CURSOR, '{"version": 1, "hooks": {"stop": [{"command": "./tools/gone.sh"}]}}', "missing"),
        (COPILOT, '{"hooks": {"agentStop": [{"bash": "./plain.sh", "cwd": "tools"}]}}', "not-executable"),
        (CLAUDE, hook("Stop", "tools/linked.sh"), "not-executable"),
        (
            ".claude/agents/a.md",
            page(f"hooks: {json.dumps(json.loads(hook('Stop', './gone.sh'))['hooks'])}"),
            "missing",
        ),
        (GEMINI, hook("AfterAgent", "$CLAUDE_PROJECT_DIR/tools/run.sh"), None),
        (CLAUDE, hook("Stop", "sh tools/plain.sh; node dist/built.js; node_modules/.bin/x"), None),
        (CLAUDE, hook("Stop", "test -f tools/mine.sh && tools/mine.sh"), None),
    ],
)
def test_scripts(repo, path, content, rule):
    scripts = {"tools/run.sh": Executable(), "tools/plain.sh": "", "tools/linked.sh": Link("plain.sh")}
    found = loading(repo.stage({path: content, ".gitignore": "dist/\n", **scripts})).found
    assert found == ([f"FAIL hook-script-{rule} {path}"] if rule else [])


def test_a_change_to_the_script_alone_is_caught(repo):
    repo.commit({CLAUDE: hook("Stop", "./run.sh"), "run.sh": Executable()})
    assert loading(repo.stage({"run.sh": "#!/bin/sh\n"}), "--changed").found == [
        f"FAIL hook-script-not-executable {CLAUDE}"
    ]
    repo.stage({"run.sh": None, "bin/run.sh": Executable()})
    assert loading(repo, "--changed").only("hook-script-missing")["remedy"] == "Point the command at bin/run.sh."


def test_a_script_that_was_not_added(repo):
    repo.stage({CLAUDE: hook("Stop", "./run.sh")}).write({"run.sh": Executable()})
    assert loading(repo, "--changed").only("hook-script-missing")["remedy"] == "Run `git add run.sh`."


@pytest.mark.parametrize(
    ("path", "timeout", "is_odd"),
    [(GEMINI, 999, True), (GEMINI, 1000, False), (CLAUDE, 4999, False), (CLAUDE, 5000, True), (CODEX, 30000, True)],
)
def test_timeout_units(repo, path, timeout, is_odd):
    found = loading(repo.stage({path: hook("SessionStart", timeout=timeout)})).found
    assert found == [f"WARN hook-timeout-unit {path}"] * is_odd


@pytest.mark.parametrize(
    ("before", "level"),
    [
        (hook("SessionStart", timeout=30), "FAIL"),
        (hook("SessionStart"), "FAIL"),
        (hook("SessionStart", timeout=9000), "WARN"),
        (hook("Stop", timeout=30), "WARN"),
    ],
)
def test_spoiling_a_sound_timeout_is_a_regression(repo, before, level):
    repo.commit({CLAUDE: before}).stage({CLAUDE: hook("SessionStart", timeout=30000)})
    assert loading(repo, "--changed").found == [f"{level} hook-timeout-unit {CLAUDE}"]


@pytest.mark.parametrize(
    ("matcher", "is_dead"),
    [
        ('tool == "Bash" && input.command matches "(push|pull)"', True),
        ("Bash(git push*|git pull*)", True),
        ("src/.*", True),
        ('tool == "Edit" || tool == "Write"', False),  # the empty alternative selects everything
        ("Task(Create|Update)", False),
        ("Deploy(Web|Api)", False),
        ('Bash|"?Edit', False),
    ],
)
def test_a_matcher_sees_only_the_name_of_a_tool(repo, matcher, is_dead):
    repo.stage({CLAUDE: hook("PreToolUse", matcher=matcher)})
    assert loading(repo).found == [f"FAIL hook-never-fires {CLAUDE}"] * is_dead


SKILL = ".claude/skills/audit/SKILL.md"


def skill_with_hook(command, event="Stop"):
    return page("hooks:", f"  {event}:", "    - hooks:", "        - type: command", f"          command: {command}")


@pytest.mark.parametrize(
    ("content", "found"),
    [
        (skill_with_hook("sh tools/gone.sh"), [f"FAIL hook-script-missing {SKILL}"]),
        (skill_with_hook("echo hi", "AfterAgent"), [f"FAIL hook-never-fires {SKILL}"]),
        (skill_with_hook("sh ./scripts/own.sh"), []),
        (skill_with_hook("sh $CLAUDE_PLUGIN_ROOT/scripts/own.sh"), []),
    ],
)
def test_the_hooks_of_a_skill_are_checked(repo, content, found):
    repo.stage({SKILL: content, ".claude/skills/audit/scripts/own.sh": "exit 0\n"})
    assert loading(repo, "--changed").found == found


def test_deleting_the_script_of_a_skills_hook_is_caught(repo):
    repo.commit({SKILL: skill_with_hook("sh tools/a.sh"), "tools/a.sh": "exit 0\n"}).stage({"tools/a.sh": None})
    assert loading(repo, "--changed").found == [f"FAIL hook-script-missing {SKILL}"]


@pytest.mark.parametrize(("command", "cwd"), [("sh a.sh", "tools"), ("sh tools/a.sh", "tools")])
def test_copilots_path_may_start_at_its_cwd_or_at_the_root(repo, command, cwd):
    hooks = json.dumps({"hooks": {"agentStop": [{"bash": command, "cwd": cwd}]}})
    assert loading(repo.stage({".github/hooks/a.json": hooks, "tools/a.sh": ""})).found == []


def test_a_path_from_the_tools_own_folder_gets_the_right_one(repo):
    repo.stage({CLAUDE: hook("Stop", "sh hooks/a.sh"), ".claude/hooks/a.sh": ""})
    assert loading(repo).only("hook-script-missing")["remedy"].startswith("Replace the path with .claude/hooks/a.sh")


@pytest.mark.parametrize(
    ("event", "matcher", "command", "is_reported"),
    [
        ("UserPromptSubmit", "deploy|release", "echo Follow the checklist.", True),
        ("UserPromptSubmit", ".*", "echo Follow the checklist.", False),
        ("UserPromptSubmit", "UserPromptSubmit", "echo Follow the checklist.", False),
        ("UserPromptSubmit", "deploy", "jq -r .prompt | grep -q deploy && echo Follow the checklist.", False),
        ("Stop", "done", "make", False),
    ],
)
def test_a_matcher_cannot_choose_among_prompts(repo, event, matcher, command, is_reported):
    group = {"matcher": matcher, "hooks": [{"type": "command", "command": command}]}
    found = repo.commit({CLAUDE: json.dumps({"hooks": {event: [group]}})}).check().found
    assert (f"WARN hook-matcher-ignored {CLAUDE}" in found) == is_reported


@pytest.mark.parametrize(
    ("condition", "is_reported"),
    [
        ("Edit(*.env)|Write(*.env)", True),
        ("Bash(git push *) || Bash(git commit *)", True),
        ("Edit|Write", True),
        ("Bash(git log * | head)", False),
        ("Edit(*.env)", False),
    ],
)
def test_a_condition_takes_one_rule(repo, condition, is_reported):
    repo.stage({CLAUDE: hook("PreToolUse", "exit 2", **{"if": condition})})
    found = repo.check("parity-check --select hook-condition-joined").found
    assert found == [f"WARN hook-condition-joined {CLAUDE}"] * is_reported


@pytest.mark.parametrize(
    ("event", "own", "count"), [("PreToolUse", {}, 1), ("PreToolUse", {"if": "Bash(git *)"}, 0), ("Stop", {}, 0)]
)
def test_a_condition_counts_only_in_a_handler(repo, event, own, count):
    handlers = [{"type": "command", "command": command, **own} for command in ("make lint", "make test")]
    group = {"matcher": "Bash", "if": "Bash(git push *)", "hooks": handlers}
    repo.stage({CLAUDE: json.dumps({"hooks": {event: [group]}}, indent=2)})
    assert [one["line"] for one in repo.check("parity-check --select hook-condition-ignored").findings] == [10] * count


@pytest.mark.parametrize(
    ("matcher", "at_start", "count"),
    [
        (r".*\.prisma", "date", 1),
        ("db/schema.prisma", "date", 1),
        (None, "date", 1),
        ("schema.prisma", "date", 0),
        (r".*\.sql|schema.prisma", "date", 0),
        (r".*\.prisma", "jq -n '{hookSpecificOutput: {watchPaths: [env.PWD]}}'", 0),
    ],
)
def test_a_file_is_watched_only_by_its_name(repo, matcher, at_start, count):
    events = (
        json.loads(hook("FileChanged", "make", matcher))["hooks"] | json.loads(hook("SessionStart", at_start))["hooks"]
    )
    repo.stage({CLAUDE: json.dumps({"hooks": events})})
    assert len(repo.check("parity-check --select hook-watches-nothing").found) == count


def test_a_glob_for_changed_files_is_not_sent_to_a_regular_expression(repo):
    report = loading(repo.stage({CLAUDE: hook("FileChanged", "make", "*.prisma")}))
    assert report.found == [f"FAIL hook-never-fires {CLAUDE}"]
    assert report.findings[0]["remedy"].startswith("List the files' names")
