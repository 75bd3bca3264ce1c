import json

import pytest

URL = "https://a.example.invalid/mcp"
REMOTE = {"type": "http", "url": URL}


def check(repo, claude, gemini, name="db"):
    repo.write({".mcp.json": json.dumps({"mcpServers": {"db": claude}}), "tools/db.js": "", "tools/new.js": ""})
    return repo.write({".gemini/settings.json": json.dumps({"mcpServers": {name: gemini}})}).check("parity-check")


def program(*words, **fields):
    return {"command": words[0], "args": words[1:], **fields}


@pytest.mark.parametrize(
    ("claude", "gemini"),
    [
        (REMOTE, {"httpUrl": URL + "/", "timeout": 5}),
        ({"type": "sse", "url": URL}, {"url": URL}),
        (program("node", "${CLAUDE_PROJECT_DIR:-.}/tools/db.js"), program("/usr/bin/node", "tools/db.js")),
        (program("npx", "-y", "@a/files", "/srv/a"), program("npx", "@a/files", ".")),
        (program("db", "--client=claude-code", env={"A": "${A}"}), program("db", "--client=gemini", env={"A": "$A"})),
    ],
)
def test_no_difference(repo, claude, gemini):
    assert check(repo, claude, gemini).found == []


@pytest.mark.parametrize(
    ("claude", "gemini", "words"),
    [
        (REMOTE, program("db"), "the transport: http against stdio"),
        (REMOTE, {"url": URL.replace("a.", "b.")}, "`a.example.invalid` against `b.example.invalid`"),
        (program("npx", "db@1.2"), program("npx", "db@1.3"), "`db@1.2` against `db@1.3`"),
        (program("npx", "@a/db"), program("npx", "@b/db"), "the arguments"),
        (program("node", "tools/db.js"), program("node", "tools/new.js"), "the arguments"),
        (program("npx", "db"), program("uvx", "db"), "the command"),
        (program("db", env={"A": "${A}"}), program("db"), "only Claude Code passes `A`"),
    ],
)
def test_drift(repo, claude, gemini, words):
    run = check(repo, claude, gemini)
    assert run.found == ["WARN mcp-drifted .gemini/settings.json"]
    assert words in run.only("mcp-drifted")["message"]


def test_one_server_under_two_names(repo):
    assert "the name" in check(repo, REMOTE, {"httpUrl": URL}, "data").only("mcp-drifted")["message"]


@pytest.mark.parametrize(
    ("claude", "gemini"),
    [
        ({"type": "http", "url": f"{URL}/madeUp77a"}, {"url": f"{URL}/madeUp77b"}),
        (program("db", "madeUp77a"), program("db", "madeUp77b")),
        (program("db", "--password", "madeupa"), program("db", "--password", "madeupb")),
    ],
)
def test_a_value_that_could_be_a_credential_is_not_printed(repo, claude, gemini):
    run = check(repo, claude, gemini)
    assert run.only("mcp-drifted")
    assert "madeup" not in run.out.lower()


def test_another_way_to_sign_in_is_no_drift(repo):
    run = check(repo, {**REMOTE, "headers": {"Authorization": "Bearer ${T}"}}, {"httpUrl": URL})
    assert run.found == ["INFO mcp-auth-mismatch .mcp.json"]


@pytest.mark.parametrize(
    ("server", "codex", "found"),
    [
        (REMOTE, "", ["WARN mcp-missing .mcp.json"]),
        ({"type": "sse", "url": URL}, "", ["INFO platform-only .mcp.json"]),
        (REMOTE, '[mcp_servers.db]\ncommand = "x"\nenabled = false\n', []),
    ],
)
def test_missing(repo, server, codex, found):
    repo.write({".mcp.json": json.dumps({"mcpServers": {"db": server}}), ".codex/config.toml": codex})
    assert repo.check("parity-check").found == found
