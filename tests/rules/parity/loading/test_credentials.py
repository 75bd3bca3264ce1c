import json

import pytest

from tests.support.agents import CLAUDE_SETTINGS, CODEX_CONFIG, GEMINI_SETTINGS, hook, loading, server

MCP = ".mcp.json"
MADE_UP, ANOTHER = "q7Rw2Lk9Xv4Tn8Bc", "h3Jd8Pm1Zs6Wy5Ga"


def with_token(value, name="DB_TOKEN"):
    return server(command="db", env={name: value})


def test_the_commit_that_writes_one_is_stopped_and_later_ones_are_not(repo):
    run = loading(repo.commit({MCP: with_token("${DB_TOKEN}")}).stage({MCP: with_token(MADE_UP)}), "--changed")
    assert (run.found, MADE_UP in run.out) == ([f"FAIL mcp-literal-secret {MCP}"], False)
    assert loading(repo.commit()).found == [f"WARN mcp-literal-secret {MCP}"]
    assert loading(repo.stage({MCP: with_token(MADE_UP, "API_KEY")}), "--changed").found == [
        f"WARN mcp-literal-secret {MCP}"
    ]
    assert loading(repo.stage({MCP: with_token(ANOTHER)}), "--changed").found == [f"FAIL mcp-literal-secret {MCP}"]


def test_the_first_commit_is_stopped_too(repo):
    assert loading(repo.stage({MCP: with_token(MADE_UP)}), "--changed").found == [f"FAIL mcp-literal-secret {MCP}"]


def test_one_that_another_tool_already_had_is_not_new(repo):
    repo.commit({MCP: server(type="http", url=f"https://a.example.invalid/mcp?token={MADE_UP}")})
    repo.stage({GEMINI_SETTINGS: server(httpUrl="https://b.invalid", headers={"Authorization": f"Bearer {MADE_UP}"})})
    assert loading(repo, "--changed").found == [f"WARN mcp-literal-secret {GEMINI_SETTINGS}"]


@pytest.mark.parametrize(
    ("name", "value"),
    [("DB_PASSWORD", "local-dev-key-1"), ("API_KEY", "sk-1234567890abcdef1234"), ("SUPABASE_ANON_KEY", MADE_UP)],
)
def test_what_may_be_a_stand_in_or_public_does_not_stop_a_commit(repo, name, value):
    repo.commit({"a": ""}).stage({MCP: with_token(value, name)})
    assert loading(repo, "--changed").found == [f"WARN mcp-literal-secret {MCP}"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (CLAUDE_SETTINGS, json.dumps({"env": {"GATEWAY_AUTH_TOKEN": MADE_UP}})),
        (CLAUDE_SETTINGS, json.dumps({"permissions": {"allow": [f"Bash(API_TOKEN={MADE_UP} make deploy)"]}})),
        (CLAUDE_SETTINGS, hook("Stop", f'curl -H "Authorization: Bearer {MADE_UP}" https://a.invalid')),
        (CODEX_CONFIG, f'[shell_environment_policy.set]\nNPM_TOKEN = "{MADE_UP}"\n'),
    ],
)
def test_one_elsewhere_in_the_settings(repo, path, text):
    run = loading(repo.commit({"a": ""}).stage({path: text}), "--changed")
    assert (run.found, MADE_UP in run.out) == ([f"FAIL settings-literal-secret {path}"], False)
    assert loading(repo.commit()).found == [f"WARN settings-literal-secret {path}"]


def test_ids_and_hashes_in_the_settings_are_no_credentials(repo):
    allowed = ["Bash(git show 9f3a7c1e5b2d8f4a6c0e)", "Bash(gh auth token)", "Bash(TOKEN=$(cat a1b2c3d4e5) make)"]
    settings = {"env": {"TOKEN_ID": MADE_UP, "API_KEY": "local-dev-key-1"}, "permissions": {"allow": allowed}}
    assert loading(repo.stage({CLAUDE_SETTINGS: json.dumps(settings)})).found == []


@pytest.mark.parametrize("path", [CLAUDE_SETTINGS, ".claude/mcp.json"])
@pytest.mark.parametrize(("flag", "count"), [("--access-token", 1), ("--project-ref", 0)])
def test_a_server_that_is_never_read_still_gives_its_credential_away(repo, path, flag, count):
    run = loading(repo.commit({path: server(command="db", args=[flag, MADE_UP])}))
    assert run.found.count(f"WARN settings-literal-secret {path}") == count
    assert MADE_UP not in run.out
