"""Fixes of scripts that do not start, and of settings and prompts that name what has been renamed."""

import json

import pytest

from tests.support import Executable
from tests.support.agents import CLAUDE_SETTINGS, CODEX_CONFIG, CODEX_HOOKS, hook, page, server
from tests.support.fixes import assert_fixes, renamed

SAFE, UNSAFE = "driftgate fix --changed", "driftgate fix --unsafe"
SCRIPT = Executable("#!/bin/sh\necho checked\n")
ROOT = "$CLAUDE_PROJECT_DIR"


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        (CLAUDE_SETTINGS, "./bin/a.sh", f'"{ROOT}"/bin/a.sh'),
        (
            CLAUDE_SETTINGS,
            "A=1 sh bin/a.sh bin/a.sh.log; bin/a.sh",
            f'A=1 sh "{ROOT}"/bin/a.sh bin/a.sh.log; "{ROOT}"/bin/a.sh',
        ),
        (CLAUDE_SETTINGS, 'sh "./bin/a.sh"', f'sh "{ROOT}/bin/a.sh"'),
        (CLAUDE_SETTINGS, "sh 'bin/a.sh'", f"sh \"{ROOT}\"/'bin/a.sh'"),
        (CODEX_HOOKS, "sh bin/a.sh", 'sh "$(git rev-parse --show-toplevel)"/bin/a.sh'),
    ],
)
def test_a_relative_path_starts_at_the_root(repo, name, old, new):
    repo.commit({name: hook("PreToolUse", old), "bin/a.sh": SCRIPT, "src/a.py": ""})
    assert_fixes(repo, UNSAFE, "hook-path-relative", {name: hook("PreToolUse", new)})


def test_without_a_shell_the_root_has_braces_and_no_quotes(repo):
    old, new = (hook("Stop", "sh", args=[f"{root}bin/a.sh"]) for root in ("", "${CLAUDE_PROJECT_DIR}/"))
    repo.commit({CLAUDE_SETTINGS: old, "bin/a.sh": SCRIPT, "src/a.py": ""})
    assert_fixes(repo, UNSAFE, "hook-path-relative", {CLAUDE_SETTINGS: new})


def test_a_script_loses_its_carriage_returns(repo):
    repo.commit({CLAUDE_SETTINGS: hook("Stop", f'"{ROOT}"/a.sh'), "a.sh": Executable("#!/bin/sh\r\nprintf 'a\rb'\r\n")})
    assert_fixes(repo, UNSAFE, "script-crlf", {"a.sh": Executable("#!/bin/sh\nprintf 'a\rb'\n")})


@pytest.mark.parametrize(
    ("rule", "name", "text"),
    [
        (
            "setting-path-missing",
            CLAUDE_SETTINGS,
            json.dumps({"statusLine": {"type": "command", "command": "sh @/a.sh"}}),
        ),
        (
            "setting-path-missing",
            CLAUDE_SETTINGS,
            json.dumps({"permissions": {"deny": ["Read(./@/**)", "Bash(docs)"]}}),
        ),
        ("setting-path-missing", CLAUDE_SETTINGS, json.dumps({"permissions": {"deny": ["Edit(/@/a.md)"]}})),
        ("setting-path-missing", CODEX_CONFIG, 'model_instructions_file = "../@/a.md" # ours\n'),
        ("setting-path-missing", ".mcp.json", server(command="docs", args=["--config=./@/a.md"])),
        ("listed-file-missing", "opencode.json", json.dumps({"instructions": ["./@/*.md", "@/a.md"]})),
    ],
)
def test_a_setting_follows(repo, rule, name, text):
    renamed(repo, {name: text.replace("@", "docs"), "docs/a.sh": SCRIPT, "docs/a.md": "Be brief.\n"}, "docs", "guide")
    assert_fixes(repo, SAFE, rule, {name: text.replace("@", "guide")})


def test_the_name_of_a_skill_follows(repo):
    def naming(name):
        return {
            "CLAUDE.md": f"\ufeffRun `/{name}`.\r\n\r\nThe `{name}` skill does an audit.\r\n",
            CLAUDE_SETTINGS: json.dumps({"permissions": {"allow": [f"Skill({name})", "Bash(npm audit)"]}}),
        }

    renamed(
        repo,
        {**naming("audit"), ".claude/commands/audit.md": page()},
        ".claude/commands/audit.md",
        ".claude/commands/vet.md",
    )
    assert_fixes(repo, f"{UNSAFE} --changed", "name-stale", naming("vet"))


def test_the_name_of_a_server_follows(repo):
    old, new = (json.dumps({"permissions": {"deny": [f"mcp__{name}__drop", "Bash(db)"]}}) for name in ("db", "store"))
    repo.commit({CLAUDE_SETTINGS: old, ".mcp.json": server(command="x")})
    repo.stage({".mcp.json": server(command="x").replace("db", "store")})
    assert_fixes(repo, f"{UNSAFE} --changed", "name-stale", {CLAUDE_SETTINGS: new})
