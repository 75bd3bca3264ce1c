"""Scripts that are there and do not start, and commands that are for one machine."""

import json

import pytest

from tests.support import Executable
from tests.support.agents import (
    CLAUDE_SETTINGS,
    CODEX_HOOKS,
    GEMINI_SETTINGS,
    hook,
    loading,
    page,
    server,
)

ROOT = '"$CLAUDE_PROJECT_DIR"'
GUARD = {"tools/guard.sh": Executable(), "web/index.html": "Hello\n"}
CRLF = Executable("#!/bin/sh\r\necho ready\r\n")


def test_crlf_stops_the_commit_that_brings_it(repo):
    settings = hook("Stop", f"{ROOT}/a.sh", beside={"statusLine": {"type": "command", "command": "./a.sh"}})
    repo.commit({CLAUDE_SETTINGS: settings, "a.sh": Executable()}).stage({"a.sh": CRLF})
    assert loading(repo, "--changed").alarms == ["FAIL script-crlf a.sh"]
    assert loading(repo.commit(), CLAUDE_SETTINGS).alarms == ["FAIL script-crlf a.sh"]


@pytest.mark.parametrize(
    ("command", "text", "level"),
    [
        ("bash ./a", CRLF.text, "WARN"),
        ("./a", "#!/usr/bin/env python3\r\nprint(1)\r\n", "FAIL"),
        ("python3 ./a", "#!/usr/bin/env python3\r\nprint(1)\r\n", None),
        ("./a", "#!/usr/bin/env -S uv run --script\r\nprint(1)\r\n", None),
    ],
)
def test_crlf_by_how_the_script_is_started(repo, command, text, level):
    repo.commit({".mcp.json": server(command="sh", args=["-c", command]), "a": Executable(text)})
    assert loading(repo).alarms == [f"{level} script-crlf a"] * bool(level)


def test_crlf_that_only_the_checkout_has_stops_no_commit(repo):
    repo.git("config", "core.autocrlf", "true")
    repo.stage({CLAUDE_SETTINGS: hook("Stop", f"{ROOT}/a.sh"), "a.sh": CRLF})
    assert (loading(repo, "--changed").alarms, loading(repo).alarms) == ([], ["WARN script-crlf a.sh"])


@pytest.mark.parametrize("on_disk", [{}, {".claude/hooks/sum.sh": Executable()}])
def test_a_script_that_git_ignores(repo, on_disk):
    repo.commit(
        {".gitignore": ".claude/hooks/\n", CLAUDE_SETTINGS: hook("Stop", f"{ROOT}/.claude/hooks/sum.sh"), **on_disk}
    )
    assert loading(repo).alarms == [f"WARN hook-script-ignored {CLAUDE_SETTINGS}"]


@pytest.mark.parametrize(
    ("command", "files"),
    [
        ("dist/sum.js", {}),
        ("made/sum.js", {"src/sum.ts": ""}),
        ("made/sum.js", {"package.json": '{"scripts": {"prepare": "esbuild a.ts --outdir=made"}}'}),
        ("made/sum.local.js", {}),
        ("made/sum.js || true", {}),
    ],
)
def test_an_ignored_script_that_is_made_or_optional(repo, command, files):
    repo.commit({".gitignore": "dist\nmade\n", CLAUDE_SETTINGS: hook("Stop", f"node {ROOT}/{command}"), **files})
    assert loading(repo).alarms == []


@pytest.mark.parametrize(
    ("path", "event", "command", "level"),
    [
        (CLAUDE_SETTINGS, "PreToolUse", "tools/guard.sh", "WARN"),
        (CLAUDE_SETTINGS, "Stop", "cd tools && bash ./guard.sh", "WARN"),
        (CLAUDE_SETTINGS, "Stop", "$PWD/tools/guard.sh", "WARN"),
        (CLAUDE_SETTINGS, "Stop", f"cd {ROOT} && tools/guard.sh", None),
        (CLAUDE_SETTINGS, "Stop", '"${CLAUDE_PROJECT_DIR:-.}/tools/guard.sh"', None),
        (CLAUDE_SETTINGS, "SessionStart", "tools/guard.sh", None),
        (CODEX_HOOKS, "PreToolUse", '"${CLAUDE_PROJECT_DIR:-.}/tools/guard.sh"', "WARN"),
        (CODEX_HOOKS, "SessionStart", "tools/guard.sh", "INFO"),
        (CODEX_HOOKS, "PreToolUse", 'cd "$(git rev-parse --show-toplevel)" && tools/guard.sh', None),
        (GEMINI_SETTINGS, "BeforeTool", "tools/guard.sh", None),
    ],
)
def test_a_relative_path(repo, path, event, command, level):
    found = loading(repo.commit({**GUARD, path: hook(event, command)})).found
    assert found == [f"{level} hook-path-relative {path}"] * bool(level)


def test_a_relative_path_is_not_news_when_the_script_is_edited_nor_without_a_folder_to_enter(repo):
    repo.commit({**GUARD, CLAUDE_SETTINGS: hook("Stop", "tools/guard.sh")})
    assert loading(repo.stage({"tools/guard.sh": Executable("#!/bin/sh\ntrue\n")}), "--changed").found == []
    assert loading(repo.commit({"web/index.html": None})).found == []


def test_hooks_in_frontmatter_get_these_rules_too(repo):
    handler = ("        - type: command", "          command: tools/guard.sh", "          timeout: 30000")
    path = ".claude/agents/a.md"
    run = loading(repo.commit({**GUARD, path: page("hooks:", "  PreToolUse:", "    - hooks:", *handler)}))
    assert run.alarms == [f"WARN hook-path-relative {path}", f"WARN hook-timeout-unit {path}"]
    assert run.only("hook-path-relative")["line"] == 8


@pytest.mark.parametrize(
    ("command", "level"),
    [
        (r"node .\tools\_a.js", "WARN"),
        (r'node "%CLAUDE_PROJECT_DIR%\tools\_a.js"', "WARN"),
        (r'pwsh -File "$env:CLAUDE_PROJECT_DIR/tools/_a.ps1"', "INFO"),
        (r"powershell -NoProfile -File tools\_a.ps1", "INFO"),
        (r"cmd /c tools\_a.cmd", "INFO"),
    ],
)
def test_the_windows_way(repo, command, level):
    scripts = dict.fromkeys(("tools/_a.js", "tools/_a.ps1", "tools/_a.cmd"), "x\n")
    repo.commit({CLAUDE_SETTINGS: hook("Stop", command), **scripts})
    assert loading(repo).found == [f"{level} command-windows-only {CLAUDE_SETTINGS}"]
    assert loading(repo.stage(dict.fromkeys(scripts)), "--changed").found == [
        f"FAIL hook-script-missing {CLAUDE_SETTINGS}"
    ]


@pytest.mark.parametrize(
    "command", [r"node Tools\A.js", r"cmd /c tools\a", r"node tools/a\.js", r"\rm -f a.log", r"node \tools\b.js"]
)
def test_what_windows_or_a_shell_would_find_is_not_missing(repo, command):
    assert loading(repo.commit({CLAUDE_SETTINGS: hook("Stop", command), "tools/a.js": "x\n"})).alarms == []


@pytest.mark.parametrize(
    ("package", "is_missing"),
    [("./cmd/gone", True), ("./cmd/serve", False), ("./...", False), ("a.example/b@v1", False)],
)
def test_a_go_package(repo, package, is_missing):
    repo.commit({".mcp.json": server(command="go", args=["run", package]), "cmd/serve/main.go": "package main\n"})
    assert loading(repo).alarms == ["FAIL mcp-command-missing .mcp.json"] * is_missing


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".mcp.json", server(command="node", args=["/Users/pat/shop/tools/guard.sh"])),
        (".mcp.json", server(command="uv", env={"PYTHONPATH": "/home/pat/shop"})),
        (".mcp.json", server(command="node", args=["D:\\work\\shop\\tools\\guard.sh"])),
        (".mcp.json", server(command="docker", args=["run", "-v", "/Users/pat/data:/data", "image"])),
        (CLAUDE_SETTINGS, hook("Stop", r'node "C:\Users\Pat\a.js"')),
        (CLAUDE_SETTINGS, json.dumps({"statusLine": {"type": "command", "command": "bash /home/pat/line.sh"}})),
        (".codex/environments/environment.toml", "[setup]\nscript = 'ln -s /Users/pat/shop/node_modules .'\n"),
    ],
)
def test_one_person_s_path(repo, path, text):
    repo.commit({**GUARD, path: text})
    assert loading(repo).alarms == [f"WARN personal-path {path}"]
    assert loading(repo.commit({".zshrc": ""})).alarms == []


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".mcp.json", server(command="node", args=["/home/node/a.js", "https://a.example/home/pat", "${HOME}/home/a"])),
        (".mcp.json", server(command="docker", args=["run", "-w", "/home/mcp/data", "image"])),
        (".mcp.json", server(command="node", args=["src/home/pat", "/Users/${USER}/a", "C:/tools/a.js"])),
        (CLAUDE_SETTINGS, hook("Stop", "grep -r /Users/pat src")),
        (".claude/settings.local.json", hook("Stop", "/Users/pat/a.sh")),
    ],
)
def test_a_path_that_is_no_one_person_s(repo, path, text):
    assert loading(repo.commit({path: text})).alarms == []


@pytest.mark.parametrize(
    ("command", "is_reported"),
    [
        ("{{HOOKS_DIR}}/guard.sh", True),
        ("bash {{ root }}/guard.sh", True),
        ("{{PACKAGE_MANAGER}} run lint", True),
        ("node /path/to/guard.js", True),
        ("docker ps --format '{{.Names}}' --filter '{{name}}'", False),
        ("! grep -r '{{TODO}}' src", False),
    ],
)
def test_a_placeholder(repo, command, is_reported):
    repo.commit({CLAUDE_SETTINGS: hook("Stop", command)})
    assert loading(repo).alarms == [f"WARN command-placeholder {CLAUDE_SETTINGS}"] * is_reported


@pytest.mark.parametrize(
    ("matcher", "level"), [("WriteFile", "FAIL"), ("replace|WriteFile", "WARN"), ("write_file|WriteFile", None)]
)
def test_a_near_miss_in_a_matcher(repo, matcher, level):
    run = loading(repo.commit({GEMINI_SETTINGS: hook("AfterTool", matcher=matcher)}))
    assert run.alarms == [f"{level} hook-never-fires {GEMINI_SETTINGS}"] * bool(level)
    assert all("`write_file`" in finding["remedy"] for finding in run.findings)


@pytest.mark.parametrize(
    ("path", "event", "command", "found"),
    [
        (CLAUDE_SETTINGS, "Stop", "$CLAUDE_PROJECT_DIR/a.sh", ["INFO hook-root-unquoted"]),
        (CLAUDE_SETTINGS, "Stop", f"{ROOT}/a.sh", []),
        (CLAUDE_SETTINGS, "Stop", 'root=$CLAUDE_PROJECT_DIR; "$root/a.sh"', []),
        (GEMINI_SETTINGS, "AfterAgent", "$GEMINI_PROJECT_DIR/a.sh", []),
        ("hooks/hooks.json", "Stop", "${CLAUDE_PLUGIN_ROOT}/a.sh", ["WARN plugin-root-variable"]),
    ],
)
def test_an_unquoted_root_is_reported_once(repo, path, event, command, found):
    manifest = {".claude-plugin/plugin.json": '{"name": "kit"}'} if path.startswith("hooks") else {}
    repo.commit({path: hook(event, command), "a.sh": Executable(), **manifest})
    assert loading(repo).found == [f"{one} {path}" for one in found]


@pytest.mark.parametrize(
    ("words", "is_reported"),
    [(["go", "run", "./cmd/shop"], True), (["python3", "shop/serve.py"], True), (["node", "dist/serve.js"], False)],
)
def test_a_server_whose_sources_git_ignores(repo, words, is_reported):
    repo.commit({".mcp.json": server(command=words[0], args=words[1:]), ".gitignore": "shop\ndist\n"})
    assert loading(repo).alarms == ["WARN hook-script-ignored .mcp.json"] * is_reported


def test_a_hook_in_frontmatter_is_reported_at_its_command(repo):
    hooks = "hooks:\n  PreToolUse:\n    - matcher: WriteFile\n      hooks:\n        - {type: command, command: lint}"
    assert loading(repo.commit({".claude/skills/audit/SKILL.md": page(hooks)})).only("hook-never-fires")["line"] == 8
