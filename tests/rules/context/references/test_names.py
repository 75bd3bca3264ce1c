import json

import pytest

from tests.support import Link
from tests.support.agents import CLAUDE_SETTINGS, CODEX_CONFIG, GEMINI_SETTINGS, codex_agent, hook, page

CHECK = "context-check --select name-stale"
COMMIT = f"{CHECK} --changed"
SKILL, AGENT = ".claude/skills/ship-it/SKILL.md", ".claude/agents/risk-reader.md"
COMMAND = ".claude/commands/git/tidy.md"
DEFINED = {SKILL: page(name="ship-it"), AGENT: page(name="risk-reader"), COMMAND: "Tidy up.\n"}


def servers(*names, **beside):
    return json.dumps({"mcpServers": {name: {"command": "db-server"} for name in names}, **beside})


def rules(kind, *entries):
    return json.dumps({"permissions": {kind: entries}})


@pytest.mark.parametrize(
    ("text", "file"),
    [
        ("Run `/ship-it 1.2`.", SKILL),
        ("Then run /ship-it.", SKILL),
        ("Use $ship-it for that.", SKILL),
        ("Use the `ship-it` skill.", SKILL),
        ("Use the ship-it skill.", SKILL),
        ('Call Skill(skill="ship-it").', SKILL),
        ("## Skills\n\n| Name | Job |\n|---|---|\n| `ship-it` | Ships |", SKILL),
        ("```\n/git:tidy\n```", COMMAND),
        ('Pass `subagent_type: "risk-reader"`.', AGENT),
        ("```py\nTask(subagent_type='risk-reader')\n```", AGENT),
        ("Ask the **risk-reader** subagent.", AGENT),
        ("Ask @agent-risk-reader first.", AGENT),
    ],
)
def test_removing_what_a_prompt_names_is_a_regression(repo, text, file):
    assert repo.commit({"AGENTS.md": text + "\n", **DEFINED}).check(CHECK).found == []
    assert repo.stage({file: None}).check(COMMIT).found == ["FAIL name-stale AGENTS.md"]
    assert repo.commit().check(CHECK).found == ["WARN name-stale AGENTS.md"]
    assert repo.stage({"AGENTS.md": text + "\n\nMore.\n"}).check(COMMIT).found == []


@pytest.mark.parametrize(
    "text",
    [
        "See `docs/ship-it`, `/ship-it/now`, /ship-it.md and https://a.invalid/ship-it.",
        "The route is `/ship-it`; call `GET /ship-it`.",
        "`/ship-it` was removed; we no longer use the `ship-it` skill.",
        "Use `/ship-it` if it is available.",
        "Run `/ship-it-now`, `/other:ship-it` or `make ship-it`.",
        "<!-- /ship-it -->",
        "Run `/my-own` and `/compact`.",
    ],
)
def test_what_does_not_name_it(repo, text):
    repo.commit({"AGENTS.md": text + "\n", **DEFINED}).stage({SKILL: None})
    assert repo.check(COMMIT).found == []


@pytest.mark.parametrize(
    "instead",
    [
        {".claude/commands/ship-it.md": "Ship.\n"},
        {".claude/workflows/ship-it.js": "export default 1\n"},
        {".agents/skills/ship-it/SKILL.md": page(name="ship-it")},
        {".claude/skills/other/SKILL.md": page(name="ship-it")},
        {"pack/skills/ship-it/SKILL.md": page(name="ship-it")},
        {".gitignore": ".claude/skills/\n"},
    ],
)
def test_a_name_that_lives_on_elsewhere(repo, instead):
    repo.commit({"AGENTS.md": "Run `/ship-it`.\n", **DEFINED}).stage({SKILL: None, **instead})
    assert repo.check(COMMIT).found == []
    assert repo.commit().check(CHECK).found == []


def test_a_skill_that_people_are_told_to_install(repo):
    repo.commit({"AGENTS.md": "We do not bundle the `ship-it` skill. Install it from its makers.\n", **DEFINED})
    assert repo.stage({SKILL: None}).check(COMMIT).found == []


def test_a_command_that_gives_way_to_a_built_in_one(repo):
    repo.commit({"AGENTS.md": "Run `/review`.\n", ".claude/commands/review.md": "Review.\n"})
    assert repo.stage({".claude/commands/review.md": None}).check(COMMIT).found == []


@pytest.mark.parametrize(
    ("path", "content"), [(".claude/agents/a.md", page), (".codex/agents/a.toml", codex_agent)], ids=["md", "toml"]
)
def test_a_subagent_that_changes_its_name_in_place(repo, path, content):
    repo.commit({SKILL: page("context: fork", "agent: old"), path: content(name="old")})
    finding = repo.stage({path: content(name="new")}).check(COMMIT).only("name-stale")
    assert (finding["level"], finding["line"], finding["remedy"]) == ("FAIL", 5, "Replace `old` with `new`.")
    assert repo.commit().check(CHECK).only("name-stale")["remedy"] == "Replace `old` with `new`."


def test_a_renamed_skill_behind_a_linked_folder(repo):
    old, new = "kit/ship-it/SKILL.md", "kit/launch/SKILL.md"
    repo.commit({"AGENTS.md": "Run `/ship-it`.\n", ".claude/skills": Link("../kit"), old: page(name="ship-it")})
    repo.stage({old: None, new: page(name="launch")})
    assert repo.check(COMMIT).only("name-stale")["remedy"] == "Replace `ship-it` with `launch`."


@pytest.mark.parametrize(
    ("path", "content"),
    [
        (CLAUDE_SETTINGS, rules("deny", "mcp__db__drop")),
        (CLAUDE_SETTINGS, rules("allow", "mcp__db")),
        (CLAUDE_SETTINGS, json.dumps({"enabledMcpjsonServers": ["db"]})),
        (CLAUDE_SETTINGS, hook("PreToolUse", matcher="mcp__db__.*")),
        (AGENT, page("tools: Read, mcp__db__query")),
        (AGENT, page("mcpServers:", "  - db")),
    ],
)
def test_a_renamed_server(repo, path, content):
    repo.commit({path: content, ".mcp.json": servers("db")}).stage({".mcp.json": servers("store")})
    assert repo.check(COMMIT).found == [f"FAIL name-stale {path}"]
    finding = repo.commit().check(CHECK).only("name-stale")
    assert (finding["level"], finding["remedy"]) == ("WARN", "Replace `db` with `store`.")


def test_a_setting_speaks_of_its_own_tool_s_servers(repo):
    excluded = {"mcp": {"excluded": ["db"]}}
    repo.commit({GEMINI_SETTINGS: servers("db", **excluded), CODEX_CONFIG: '[mcp_servers.db]\ncommand = "x"\n'})
    assert repo.stage({CODEX_CONFIG: ""}).check(COMMIT).found == []
    repo.stage({CODEX_CONFIG: '[mcp_servers.db]\ncommand = "x"\n', GEMINI_SETTINGS: servers("store", **excluded)})
    assert repo.check(COMMIT).found == [f"FAIL name-stale {GEMINI_SETTINGS}"]


def test_a_leftover_entry_does_not_stop_the_commit(repo):
    settings = rules("allow", "Skill(ship-it)", "mcp__db__query", "mcp__personal__query")
    repo.commit({CLAUDE_SETTINGS: settings, ".mcp.json": servers("db"), **DEFINED})
    assert (
        repo.stage({SKILL: None, ".mcp.json": None}).check(COMMIT).found == [f"WARN name-stale {CLAUDE_SETTINGS}"] * 2
    )


def test_a_file_that_no_longer_parses_has_removed_nothing(repo):
    repo.commit({CLAUDE_SETTINGS: rules("deny", "mcp__db"), ".mcp.json": servers("db")}).stage({".mcp.json": "{"})
    assert repo.check(COMMIT).found == []
