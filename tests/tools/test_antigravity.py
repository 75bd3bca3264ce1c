"""Antigravity is judged only where a project shows that it is used, and never with a FAIL."""

import json

import pytest

from tests.support import Executable
from tests.support.agents import hook

IN_USE = {".agents/rules/style.md": "---\ntrigger: always_on\n---\n\nUse whole words.\n"}
HOOKS = ".agents/hooks.json"
LONG = {"AGENTS.md": "Keep it short. " * 1700 + "\n"}


def guard(command, **handler):
    return json.dumps(
        {"guard": {"PreToolUse": [{"matcher": "run_command", "hooks": [{"command": command, **handler}]}]}}
    )


@pytest.mark.parametrize(
    ("files", "rule"),
    [
        ({".agents/rules/plain.md": "Run the tests.\n"}, "rule-scope-ignored"),
        ({".agents/rules/some.md": "---\nglobs: '*'\n---\nA\n"}, "rule-scope-ignored"),
        (LONG, "agents-md-truncated"),
    ],
)
def test_a_rules_folder_does_not_show_its_use(repo, files, rule):
    assert repo.commit(files).check().alarms == []
    assert repo.commit({**files, **IN_USE}).check().alarms == [f"WARN {rule} {one}" for one in files]


def test_hooks_in_the_usual_form_are_not_taken_for_its_own(repo):
    assert repo.commit({HOOKS: hook("Stop", "./gone.sh"), **LONG}).check().alarms == []


@pytest.mark.parametrize(
    ("path", "content", "rule"),
    [
        (HOOKS, guard("../tools/guard.sh"), None),
        (HOOKS, guard("./tools/guard.sh"), "hook-script-missing"),
        (HOOKS, guard("true", timeout="5"), "config-unreadable"),
        (HOOKS, guard("true").replace("run_command", "Bash"), "hook-never-fires"),
        (HOOKS, '{"version": 1}', "config-unreadable"),
        (".agents/mcp_config.json", '{"mcpServers": {"db": {"serverUrl": "https://db.invalid/"}}}', None),
        (".agents/mcp_config.json", '{"mcpServers": {"db": {}}}', "mcp-invalid"),
        (".agents/mcp_config.json", "{", "config-unreadable"),
    ],
)
def test_hooks_and_servers(repo, path, content, rule):
    found = repo.commit({path: content, "tools/guard.sh": Executable()}).check().alarms
    assert found == [f"WARN {rule} {path}"] * bool(rule)


def test_a_glob_that_loses_its_last_file_is_no_regression(repo):
    repo.commit({".agents/rules/a.md": '---\ntrigger: glob\nglobs: "*.py"\n---\nA\n', "a.py": ""})
    found = repo.stage({"a.py": None}).check("driftgate check --changed").found
    assert found == ["WARN rule-scope-orphan .agents/rules/a.md"]
