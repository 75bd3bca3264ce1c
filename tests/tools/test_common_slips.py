"""Slips in Copilot's, OpenCode's and Cursor's files, each beside the nearest thing that is no slip."""

import json

import pytest

from tests.support import Executable, Link

MAIN, SETUP = ".github/copilot-instructions.md", ".github/workflows/copilot-setup-steps.yml"
AGENT, PROMPT, RULE = ".github/agents/a.agent.md", ".github/prompts/a.prompt.md", ".cursor/rules/a.mdc"
JOB = "jobs:\n  copilot-setup-steps: {}\n"


def page(header="description: Reviews.", body="Review it.\n"):
    return f"---\n{header}\n---\n{body}"


def opencode(**fields):
    return json.dumps({"mcp": {"db": {"type": "local", "command": ["npx", "db"], **fields}}})


def vscode(*inputs):
    server = {"command": "db", "env": {"A": "${input:key}"}}
    return json.dumps({"inputs": [{"id": name} for name in inputs], "servers": {"db": server}})


def two_shells(powershell, **fields):
    hook = {"bash": "./a.sh", "powershell": powershell, **fields}
    return {".github/hooks/a.json": json.dumps({"hooks": {"sessionStart": [hook]}}), "a.sh": Executable()}


@pytest.mark.parametrize(
    ("path", "content", "rule"),
    [
        ("copilot-instructions.md", "Be brief.\n", "file-ignored"),
        (".github/copilot_instructions.md", "Be brief.\n", "file-ignored"),
        (".github/style.instructions.md", "Be brief.\n", "file-ignored"),
        (".github/templates/style.instructions.md", "Be brief.\n", None),
        (".github/instructions/style.md", "Be brief.\n", "file-ignored"),
        (".github/instructions/README.md", "About these.\n", None),
        (".github/agent/a.agent.md", page(), "file-ignored"),
        (".github/prompts/a.agent.md", page("agent: ask"), "file-ignored"),
        (".github/workflows/copilot_setup_steps.yml", JOB, "file-ignored"),
        (AGENT, f"```chatagent\n{page()}```\n", "agent-not-loaded"),
        (AGENT, page("description: A\ntarget: github-copilot", "word " * 6001), "agent-key-ignored"),
        (AGENT, page(body="word " * 6001), None),
        (PROMPT, page("description: 'Reviews"), "skill-not-loaded"),
        (PROMPT, "---\ndescription: Reviews\n\nReview it.\n", "skill-not-loaded"),
        (PROMPT, page("description: Reviews: all"), None),
        (".vscode/mcp.json", vscode("token"), "mcp-setting-ignored"),
        (".vscode/mcp.json", vscode("key"), None),
        ("opencode.json", opencode(command=["npx -y db"]), "mcp-setting-ignored"),
        ("opencode.json", opencode(command=["/opt/My Tools/db"]), None),
        ("opencode.json", opencode(timeout=30), "mcp-setting-ignored"),
        ("opencode.json", opencode(timeout=5000), None),
        (".opencode.json", opencode(), "file-ignored"),
        (".opencode/config.json", opencode(), "file-ignored"),
        (".opencode/commands/a.md", page("model: sonnet"), "skill-not-loaded"),
        (".opencode/commands/a.md", page("model: anthropic/sonnet"), None),
        (".cursor/rules", "Be brief.\n", "file-ignored"),
        (RULE, page('alwaysApply: "true"'), "rule-scope-ignored"),
        (RULE, page("always_apply: true"), "rule-scope-ignored"),
        (RULE, page("trigger: always_on"), "rule-scope-ignored"),
        (RULE, page("trigger: always_on\nalwaysApply: true"), None),
        (RULE, page("description:\nglobs:\nalwaysApply: false"), None),
    ],
    ids=lambda value: str(value)[:50],
)
def test_one_file(repo, path, content, rule):
    assert repo.stage({path: content}).check("driftgate check --changed").alarms == [f"WARN {rule} {path}"] * bool(rule)


@pytest.mark.parametrize(
    "files",
    [
        {"copilot-instructions.md": "A template.\n", MAIN: "Be brief.\n"},
        {"copilot-instructions.md": "Be brief.\n", MAIN: Link("../copilot-instructions.md")},
        {
            "copilot-instructions.md": "Be brief.\n",
            ".vscode/settings.json": '{"a": {"file": "copilot-instructions.md"}}',
        },
        {".github/instructions/notes.md": "Notes.\n", ".github/instructions/a.instructions.md": page('applyTo: "**"')},
        {".github/workflows/copilot_setup_steps.yml": JOB, SETUP: JOB},
    ],
)
def test_a_near_name_that_has_its_reason(repo, files):
    assert repo.commit(files).check("parity-check").alarms == []


@pytest.mark.parametrize("line", ["./a.ps1", ".\\a.ps1 start", "pwsh -NoProfile -File a.ps1"])
def test_the_script_for_windows_beside_one_for_bash(repo, line):
    assert repo.commit({**two_shells(line), "a.ps1": ""}).check().alarms == []
    finding = repo.stage({"a.ps1": None}).check("driftgate check --changed").only("hook-script-missing")
    assert (finding["level"], "on Windows: `a.ps1`" in finding["message"]) == ("FAIL", True)
    assert repo.commit().check().alarms == ["WARN hook-script-missing .github/hooks/a.json"]


@pytest.mark.parametrize("line", ["if (Test-Path a.ps1) { ./a.ps1 }", "$HOME/a.ps1", "C:\\a.ps1"])
def test_other_powershell_is_not_judged(repo, line):
    assert repo.commit(two_shells(line)).check().alarms == []
