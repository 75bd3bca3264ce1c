import pytest

from driftgate.base.secrets import is_literal_secret
from tests.support.agents import CODEX_CONFIG as CODEX
from tests.support.agents import GEMINI_SETTINGS as GEMINI
from tests.support.agents import loading, server

CLAUDE, CURSOR = ".mcp.json", ".cursor/mcp.json"
URL = "https://db.example.invalid/mcp"
MADE_UP = "q7Rw2Lk9Xv4Tn8Bc"


def table(*lines):
    return "\n".join(("[mcp_servers.db]", *lines))


@pytest.mark.parametrize(
    ("path", "content", "verdict"),
    [
        (CLAUDE, server(url=URL), "FAIL mcp-invalid"),
        (CLAUDE, server(command="x", args="y"), "FAIL mcp-invalid"),
        (GEMINI, server(args=[]), "FAIL mcp-invalid"),
        (CURSOR, server(args=[]), "FAIL mcp-invalid"),
        (CURSOR, server(url=URL), None),
        (CODEX, table('type = "sse"', f'url = "{URL}"'), "FAIL mcp-unsupported-transport"),
        (CLAUDE, server(command="./bin/gone"), "FAIL mcp-command-missing"),
        (CLAUDE, server(command="node", args=["${CLAUDE_PROJECT_DIR:-.}/gone.js"]), "FAIL mcp-command-missing"),
        (CURSOR, server(command="node", args=["${workspaceFolder}/gone.js"]), "FAIL mcp-command-missing"),
        (GEMINI, server(command="python", args=["db.py"]), "FAIL mcp-command-missing"),
        (GEMINI, server(command="python", args=["db.py"], cwd="tools"), None),
        (CODEX, table('command = "./gone"', "enabled = false"), None),
        (CLAUDE, server(command="docker", args=["run", "image", "node", "app/main.js"]), None),
        (CLAUDE, server(command="x", env={"A": "$TOKEN"}), "WARN mcp-setting-ignored"),
        (CLAUDE, server(command="x", env={"A": "${env:TOKEN}"}), "WARN mcp-setting-ignored"),
        (CLAUDE, server(command="x", disabled=True), "WARN mcp-setting-ignored"),
        (GEMINI, server(command="x", enabled=False), "WARN mcp-setting-ignored"),
        (GEMINI, server(command="x", env={"PYTHONPATH": "src"}), "WARN mcp-setting-ignored"),
        (CODEX, table(f'url = "{URL}"', 'headers = { A = "b" }'), "WARN mcp-setting-ignored"),
        (CODEX, table('command = "x"', 'args = ["${A}"]'), "WARN mcp-setting-ignored"),
        (CODEX, table('command = "sh"', 'args = ["-c", "x ${A}"]'), None),
        (GEMINI, server(command="x", env={"A": "$TOKEN", "B": "${C:-d}"}), None),
    ],
)
def test_servers(repo, path, content, verdict):
    found = loading(repo.stage({path: content, "tools/db.py": ""})).found
    assert found == ([f"{verdict} {path}"] if verdict else [])


def test_deleting_a_servers_script_is_caught(repo):
    repo.commit({CLAUDE: server(command="node", args=["db.js"]), "db.js": ""}).stage({"db.js": None})
    assert loading(repo, "--changed").found == [f"FAIL mcp-command-missing {CLAUDE}"]


@pytest.mark.parametrize(("command", "count"), [("git", 0), ("no-such-program-here", 1)])
def test_path_is_searched_only_under_home(repo, tmp_path, command, count):
    assert loading(repo.stage({CLAUDE: server(command=command)})).found == []
    assert loading(repo, f"--home {tmp_path}").found == [f"WARN mcp-command-missing {CLAUDE}"] * count


@pytest.mark.parametrize(
    "entry",
    [
        {"command": "x", "env": {"DB_PASSWORD": MADE_UP}},
        {"command": "x", "env": {"AUTH_HEADER": f"Bearer {MADE_UP}"}},
        {"command": "x", "args": ["--api-key", MADE_UP]},
        {"command": "x", "args": [f"--token={MADE_UP}"]},
        {"command": "x", "args": ["--header", f"Authorization: Bearer {MADE_UP}"]},
        {"command": "x", "args": [f"postgres://me:{MADE_UP}@db/main"]},
        {"type": "http", "url": f"{URL}?key={MADE_UP}"},
        {"type": "http", "url": URL, "headers": {"X-Api-Key": MADE_UP}},
    ],
)
def test_a_secret_is_reported_and_never_printed(repo, entry):
    run = loading(repo.stage({CLAUDE: server(**entry)}))
    assert run.found == [f"WARN mcp-literal-secret {CLAUDE}"]
    assert MADE_UP not in run.out


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("TOKEN", "${TOKEN}"),
        ("Authorization", "Bearer ${input:token}"),
        ("API_KEY", "your-api-key-1234"),
        ("API_KEY", "OTHER_API_KEY"),
        ("API_KEY", "op://vault/item/key"),
        ("MAX_TOKENS", "100000000"),
        ("TOKEN_FILE", "secrets/token1"),
        ("GOOGLE_APPLICATION_CREDENTIALS", "keys/service1.json"),
        ("DATABASE_URL", "postgres://postgres:postgres@localhost/dev"),
        ("REGION", MADE_UP),
    ],
)
def test_lookalikes_are_no_secrets(name, value):
    assert not is_literal_secret(name, value)
