"""What loads and does not work is reported in a package and in a plugin as it is at the top."""

import json

import pytest

from tests.support import Executable, Link
from tests.support.agents import hook, loading, page, server

LINKS = "context-check --select symlink-broken,symlink-flattened"
CRLF = Executable("#!/bin/sh\r\necho ready\r\n")
WEAK_GUARD = Executable("#!/bin/sh\nif grep -q 'rm -rf'; then\n  echo Blocked >&2\n  exit 1\nfi\n")
# The hooks' file, the variable for the root, the subagents' folder, and what else makes it a root.
ROOTS = {
    "package": (".claude/settings.json", "CLAUDE_PROJECT_DIR", ".claude/agents", {}),
    "plugin": ("hooks/hooks.json", "CLAUDE_PLUGIN_ROOT", "agents", {".claude-plugin/plugin.json": '{"name": "kit"}'}),
}


def in_kit(files):
    return {f"kit/{name}": text for name, text in files.items()}


@pytest.mark.parametrize("kind", ROOTS)
@pytest.mark.parametrize(
    ("command", "script", "found"),
    [
        ('"$ROOT/a.sh"', Executable(), None),
        ('"$ROOT/a.sh"', CRLF, "FAIL script-crlf kit/a.sh"),
        ('"$ROOT/a.sh"', WEAK_GUARD, "WARN hook-answer-ignored kit/a.sh"),
        ('"$ROOT/a.sh" "$TOOL_INPUT"', Executable(), "WARN hook-input-missing FILE"),
        ("/Users/pat/kit/a.sh", Executable(), "WARN personal-path FILE"),
        ("{{HOOKS}}/a.sh", Executable(), "WARN command-placeholder FILE"),
        ('sh "%ROOT%\\a.sh"', Executable(), "WARN command-windows-only FILE"),
    ],
)
def test_a_hook(repo, kind, command, script, found):
    file, variable, _, marks = ROOTS[kind]
    repo.commit(in_kit({file: hook("PreToolUse", command.replace("ROOT", variable)), "a.sh": script, **marks}))
    assert loading(repo).alarms == ([found.replace("FILE", f"kit/{file}")] if found else [])


@pytest.mark.parametrize("kind", ROOTS)
def test_a_server_and_a_subagent(repo, kind):
    _, _, agents, marks = ROOTS[kind]
    files = {".mcp.json": server(command="/Users/pat/bin/db"), f"{agents}/audit.md": page("model: Sonnet 4.5")}
    assert loading(repo.commit(in_kit(files | marks))).alarms == [
        f"WARN model-not-a-name kit/{agents}/audit.md",
        "WARN personal-path kit/.mcp.json",
    ]


@pytest.mark.parametrize("kind", ROOTS)
def test_a_script_that_git_ignores(repo, kind):
    file, variable, _, marks = ROOTS[kind]
    repo.commit(in_kit({file: hook("Stop", f'"${variable}/own/a.sh"'), ".gitignore": "own/\n", **marks}))
    assert loading(repo).alarms == [f"WARN hook-script-ignored kit/{file}"]


def test_the_settings_of_a_package(repo):
    settings = {"statusLine": {"type": "command", "command": "./a.sh"}, "permissions": {"deny": ["Write(a/**)"]}}
    repo.commit(in_kit({".claude/settings.json": json.dumps(settings), "a.sh": Executable()}))
    assert loading(repo).alarms == ["WARN permission-rule-ignored kit/.claude/settings.json"]
    repo.stage({"kit/a.sh": None})
    assert loading(repo, "--changed").alarms == ["FAIL setting-path-missing kit/.claude/settings.json"]


def test_a_skill_of_a_catalogue(repo):
    path = "skills/audit/SKILL.md"
    repo.commit({path: page("model: Sonnet 4.5") + "Audit $ARGUMENT now.\n"})
    assert loading(repo).alarms == [f"WARN model-not-a-name {path}", f"WARN placeholder-unfilled {path}"]


@pytest.mark.parametrize(
    ("link", "target", "file"),
    [
        ("kit/agents/audit.md", "../../common/audit.md", "common/audit.md"),
        ("kit/skills/audit", "../../common/audit", "common/audit/SKILL.md"),
    ],
)
def test_the_links_of_a_plugin(repo, link, target, file):
    repo.commit({**in_kit(ROOTS["plugin"][3]), link: Link(target), file: page()})
    assert repo.check(LINKS).alarms == []
    assert repo.stage({file: None}).check(f"{LINKS} --changed").alarms == [f"FAIL symlink-broken {link}"]
    repo.stage({file: page(), link: None}).stage({link: target})
    assert repo.check(LINKS).alarms == [f"FAIL symlink-flattened {link}"]
