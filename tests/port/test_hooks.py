import json
import subprocess

import pytest
import tomli

from tests.support import Executable

FILES = {"claude": ".claude/settings.json", "codex": ".codex/hooks.json", "gemini": ".gemini/settings.json"}
SCRIPT = {"x.sh": Executable()}


def settings(tool, event="PreToolUse", matcher=None, **handler):
    group = {"hooks": [{"type": "command", "command": "./x.sh", **handler}]}
    return {FILES[tool]: json.dumps({"hooks": {event: [{**group, "matcher": matcher} if matcher else group]}})}


def groups(repo, tool):
    [(event, found)] = json.loads(repo.read(FILES[tool]))["hooks"].items()
    return event, found


@pytest.mark.parametrize(
    ("source", "event", "matcher", "target", "expected"),
    [
        ("claude", "PreToolUse", "Edit|Write", "gemini", ("BeforeTool", ["replace|write_file"])),
        ("claude", "PostToolUse", "Edit|Write|Read", "codex", ("PostToolUse", ["apply_patch"])),
        ("claude", "PreToolUse", "mcp__my-db__run", "codex", ("PreToolUse", ["mcp__my_db__run"])),
        ("claude", "PreToolUse", "mcp__my-db__.*", "gemini", ("BeforeTool", ["mcp_my-db_.*"])),
        ("claude", "PreToolUse", "mcp__.*", "gemini", ("BeforeTool", ["^mcp_.*"])),
        ("claude", "SessionStart", "startup|clear|compact", "gemini", ("SessionStart", ["clear", "startup"])),
        ("claude", "UserPromptSubmit", None, "gemini", ("BeforeAgent", [None])),
        ("codex", "PreToolUse", "apply_patch", "claude", ("PreToolUse", ["Edit|Write"])),
        ("codex", "PreModelRequest", None, "gemini", ("BeforeModel", [None])),
        ("gemini", "AfterTool", "write_file|mcp_db_.*", "claude", ("PostToolUse", ["^Write$|mcp__db__.*"])),
        ("gemini", "PreCompress", "auto", "codex", ("PreCompact", ["auto"])),
    ],
)
def test_events_and_matchers(repo, ported, source, event, matcher, target, expected):
    repo.commit(SCRIPT | settings(source, event, matcher))
    ported(f"hook x --to {target}")
    event, found = groups(repo, target)
    assert (event, [group.get("matcher") for group in found]) == expected
    assert repo.check("parity-check").alarms == []


@pytest.mark.parametrize(
    ("source", "given", "target", "expected"),
    [("claude", 30, "gemini", 30000), ("gemini", 2500, "codex", 3), ("claude", 30000, "gemini", None)],
)
def test_timeouts(repo, ported, source, given, target, expected):
    repo.commit(SCRIPT | settings(source, "SessionStart", timeout=given))
    ported(f"hook x --to {target}")
    assert groups(repo, target)[1][0]["hooks"][0].get("timeout") == expected


@pytest.mark.parametrize(
    ("source", "handler"),
    [
        ("claude", {"command": "$CLAUDE_PROJECT_DIR/x.sh 'a b'"}),
        ("claude", {"command": "${CLAUDE_PROJECT_DIR}/x.sh", "args": ["a b"]}),
        ("gemini", {"command": "$GEMINI_PROJECT_DIR/x.sh", "env": {"WORD": "a b"}}),
    ],
)
def test_a_command_for_codex_runs_from_any_folder(repo, ported, source, handler):
    script = Executable('#!/bin/sh\necho "$1$WORD" > "$CLAUDE_PROJECT_DIR/ran"\n')
    repo.commit({"x.sh": script, "src/a": "", **settings(source, "SessionStart", **handler)})
    ported("hook x --to codex")
    command = groups(repo, "codex")[1][0]["hooks"][0]["command"]
    subprocess.run(["sh", "-c", command], cwd=repo.root / "src", check=True)
    assert repo.read("ran") == b"a b\n"


@pytest.mark.parametrize(
    ("arguments", "target", "said"),
    [
        ({"event": "SubagentStop"}, "gemini", "lacks the event SubagentStop"),
        ({"matcher": "Read"}, "codex", "lacks a match for `Read`"),
        ({"if": "Bash(git *)"}, "codex", "`if`"),
        ({"command": "./x.sh --from claude-code"}, "codex", "the caller is Claude Code"),
        ({"command": './x.sh >> "$CLAUDE_ENV_FILE"'}, "gemini", "does not set"),
        ({"command": "./x.sh --token hunter2hunter2"}, "codex", "credential"),
    ],
)
def test_refusals(repo, refused, arguments, target, said):
    repo.commit(SCRIPT | settings("claude", **arguments))
    output = refused(f"hook x --to {target}")
    assert said in output
    assert "hunter2" not in output


def test_a_codex_group_keeps_its_position(shop, ported):
    shop.commit(SCRIPT | settings("claude", matcher="Write"))
    assert "no `file_path`" in ported("hook x --to codex").out
    assert [group["matcher"] for group in groups(shop, "codex")[1]] == ["Bash", "apply_patch"]


def test_hooks_in_codex_config_are_joined_and_replaced_there(repo, ported):
    config = '[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = "command"\ncommand = "true" # ours\n'
    repo.commit(SCRIPT | settings("claude", matcher="Bash") | {".codex/config.toml": config})
    ported("hook x")
    repo.commit(settings("claude", command="./x.sh -v"))
    ported("hook x --from claude", only_adds=False)
    text = repo.read(".codex/config.toml").decode()
    assert text.startswith(config)
    assert tomli.loads(text)["hooks"]["PreToolUse"] == [
        {"hooks": [{"type": "command", "command": '"$(git rev-parse --show-toplevel)"/x.sh -v'}]}
    ]


def test_replacing_spares_the_other_handlers_of_a_group_and_its_own_keys(repo, ported):
    other = {"type": "command", "command": "true"}
    own = {"type": "command", "name": "x", "command": "own/x.sh", "timeout": 7000}
    gemini = json.dumps({"hooks": {"BeforeTool": [{"matcher": "glob", "hooks": [other, own]}]}}, indent=2)
    claude = settings("claude", matcher="Bash", command="./x.sh -v")
    repo.commit(SCRIPT | claude | {FILES["gemini"]: gemini, "own/x.sh": Executable()})
    ported("hook x --from claude", only_adds=False)
    assert groups(repo, "gemini")[1] == [
        {"matcher": "glob", "hooks": [other]},
        {"matcher": "run_shell_command", "hooks": [{**own, "command": "./own/x.sh -v"}]},
    ]


def test_another_script_keeps_its_arguments(repo, refused):
    codex = settings("codex", command="own/x.sh --mode pre") | {"own/x.sh": Executable('#!/bin/sh\necho "$2"\n')}
    repo.commit(SCRIPT | settings("claude") | codex)
    assert "may need its own arguments" in refused("hook x --from claude")
