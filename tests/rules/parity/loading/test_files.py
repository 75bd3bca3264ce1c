import pytest

from tests.support import Link
from tests.support.agents import (
    CLAUDE_SETTINGS,
    CODEX_CONFIG,
    CODEX_HOOKS,
    GEMINI_SETTINGS,
    codex_agent,
    hook,
    loading,
    page,
    server,
)


@pytest.mark.parametrize(
    ("path", "content", "cause", "line"),
    [
        (CLAUDE_SETTINGS, '{\n"model": "x",\n}', "trailing comma", 2),
        (CLAUDE_SETTINGS, '{"permissions": {\n"allow": "Read"}}', "`permissions.allow` is not a list", 2),
        (CLAUDE_SETTINGS, hook("PreToolUse", "./gone.sh", timeout="5"), "`timeout`", 9),
        (CLAUDE_SETTINGS, Link("settings.json"), "symlink", None),
        (".mcp.json", "{}", "no `mcpServers`", None),
        (GEMINI_SETTINGS, "\ufeff{}", "BOM", 1),
        (GEMINI_SETTINGS, "[]", "not a JSON object", 1),
        (CODEX_HOOKS, hook("Stop", beside={"version": 1}), "`version`", 14),
        (CODEX_CONFIG, '[mcp_servers.a]\ncommand = "x"\nurl = "y"\n', "`url` cannot go with `command`", 3),
        (".gemini/commands/a.toml", 'prompt = "\\d"', "backslash", 1),
        (".cursor/mcp.json", "{", "every MCP server", 1),
        (".github/hooks/a.json", "{]", "every hook", 1),
    ],
)
def test_a_dropped_file_is_one_finding_with_its_cause(repo, path, content, cause, line):
    run = loading(repo.stage({path: content}))
    assert run.found == [f"FAIL config-unreadable {path}"]
    assert cause in run.findings[0]["message"]
    assert run.findings[0]["line"] == line


def test_each_tool_keeps_its_leniency(repo):
    files = {
        CLAUDE_SETTINGS: "",
        ".mcp.json": "\ufeff" + server(command="x"),
        GEMINI_SETTINGS: "{/* none */}",
        CODEX_CONFIG: "\ufefffeatures = {\nhooks = true,\n}",
    }
    assert loading(repo.stage(files)).found == []
    vs_code = {".vscode/mcp.json": '{"servers": {"a": {"command": "x",},}, // last\n}', ".mcp.json": None}
    assert loading(repo.stage(vs_code)).found == []


@pytest.mark.parametrize(
    ("content", "rule"),
    [('{"db": {"command": "x"}}', "config-unreadable"), (server(type="local", command="x"), "mcp-invalid")],
)
def test_copilots_form_of_mcp_json_fails_only_with_a_sign_of_claude(repo, content, rule):
    assert loading(repo.stage({".mcp.json": content})).found == [f"WARN {rule} .mcp.json"]
    assert loading(repo.stage({"CLAUDE.md": "Be brief.\n"})).found == [f"FAIL {rule} .mcp.json"]


def test_a_tool_that_the_settings_leave_out_is_not_judged(repo):
    repo.stage({GEMINI_SETTINGS: "{", ".driftgate.toml": 'platforms = ["claude"]\n'})
    assert loading(repo).found == []


def test_an_old_fault_blocks_only_a_commit_that_touches_it(repo):
    repo.commit({GEMINI_SETTINGS: "{"}).stage({".claude/skills/audit/SKILL.md": page()})
    assert loading(repo, "--changed").found == []
    assert loading(repo, GEMINI_SETTINGS).found == [f"FAIL config-unreadable {GEMINI_SETTINGS}"]


def test_without_configuration_nothing_applies(repo):
    states = loading(repo.stage({"AGENTS.md": "Be brief.\n", ".gemini/config.yaml": "a: b\n"})).states
    assert set(states.values()) == {"n/a"}


@pytest.mark.parametrize(
    ("path", "content"),
    [
        (".codex/agents/audit.md", page()),
        (".gemini/commands/git/ci.md", "Commit.\n"),
        (".gemini/agents/team/audit.md", page()),
        (".claude/mcp.json", server(command="x")),
        (".claude/hooks.json", hook("Stop")),
        (".cursor/rules/a/RULE.md", "---\nglobs: *.ts\n---\nBe brief.\n"),
        (CLAUDE_SETTINGS, server(command="x")),
    ],
)
def test_right_content_in_the_wrong_place(repo, path, content):
    assert loading(repo.stage({path: content})).found == [f"WARN file-ignored {path}"]


@pytest.mark.parametrize(
    "files",
    [
        {".codex/agents/README.md": "Ours.\n", ".cursor/rules/notes.md": "No frontmatter.\n"},
        {".claude/mcp.json": server(command="x"), ".mcp.json": Link(".claude/mcp.json")},
        {".claude/mcp.json": "{}", "package.json": '{"scripts": {"ai": "claude --mcp-config ./.claude/mcp.json"}}'},
        {".gemini/commands/a.md": "A.\n", ".gemini/commands/b.toml": 'prompt = "@{.gemini/commands/a.md}"'},
        {
            ".claude/commands/a.md": "A.\n",
            ".claude/commands/a.toml": 'prompt = "A."',
            ".gemini/commands": Link("../.claude/commands"),
        },
    ],
)
def test_notes_and_files_in_use_are_not_ignored_files(repo, files):
    assert loading(repo.stage(files)).found == []


@pytest.mark.parametrize(
    ("path", "encoding", "found"),
    [
        (".mcp.json", "utf-16", "FAIL config-unreadable"),
        (".mcp.json", "latin-1", "WARN input-refused"),
        (".claude/settings.json", "utf-16", "WARN input-refused"),
        (".gemini/settings.json", "utf-16", "FAIL config-unreadable"),
        (".codex/hooks.json", "latin-1", "FAIL config-unreadable"),
        (".cursor/mcp.json", "utf-16", "WARN input-refused"),
    ],
)
def test_another_encoding_fails_only_where_the_tool_cannot_read_it(repo, path, encoding, found):
    run = repo.stage({path: '{"description": "café"}'.encode(encoding), "a.sh": ""}).check("parity-check --changed")
    assert run.found == [f"{found} {path}"]
    assert "UTF-8" in run.findings[0]["message"]


def test_a_plugin_may_list_its_servers_at_the_top(repo):
    repo.stage({".mcp.json": '{"db": {"command": "./db"}}', ".claude/settings.json": "{}"})
    assert loading(repo).found == ["FAIL config-unreadable .mcp.json"]
    repo.stage({".claude-plugin/plugin.json": '{"name": "db"}'})
    assert loading(repo).found == ["FAIL mcp-command-missing .mcp.json"]


def test_a_list_beside_copilots_hooks_is_not_one_of_them(repo):
    assert loading(repo.stage({".github/hooks/banned-words.json": '["a"]'})).found == []


@pytest.mark.parametrize(
    ("others", "remedy"),
    [
        ({}, "Rewrite it as .codex/agents/audit.toml."),
        ({".claude/agents/audit.md": page()}, "Run `driftgate port agent audit --to codex --write`. Then delete"),
        ({".codex/agents/audit.toml": codex_agent()}, "Move what you need from it to .codex/agents/audit.toml"),
    ],
)
def test_the_remedy_for_an_ignored_file_uses_what_is_there(repo, others, remedy):
    repo.stage({".codex/agents/audit.md": page(), **others})
    assert loading(repo).only("file-ignored")["remedy"].startswith(remedy)
