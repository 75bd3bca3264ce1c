import json

import pytest
import tomli

URL = "https://db.example.invalid/mcp"
SECRET = "w8Kq2xPz7LmN4vRt"


def claude(**server):
    return {".mcp.json": json.dumps({"mcpServers": {"db": server}})}


def gemini(settings=None, **server):
    return {".gemini/settings.json": json.dumps({**(settings or {}), "mcpServers": {"db": server}}, indent=2)}


def entry(repo, tool):
    if tool == "codex":
        return tomli.loads(repo.read(".codex/config.toml").decode())["mcp_servers"]["db"]
    return json.loads(repo.read(".mcp.json" if tool == "claude" else ".gemini/settings.json"))["mcpServers"]["db"]


@pytest.mark.parametrize(
    ("files", "target", "expected"),
    [
        (
            claude(command="db", env={"A": "${A}", "B": "b"}, timeout=1500),
            "codex",
            {"command": "db", "env": {"B": "b"}, "env_vars": ["A"], "tool_timeout_sec": 1.5},
        ),
        (
            gemini(httpUrl=URL, headers={"Authorization": "Bearer $T"}, includeTools=["get"], trust=True),
            "codex",
            {"url": URL, "bearer_token_env_var": "T", "enabled_tools": ["get"]},
        ),
        (gemini(url=f"{URL}/sse"), "claude", {"type": "sse", "url": f"{URL}/sse"}),
        (
            {".codex/config.toml": f'[mcp_servers.db]\nurl = "{URL}"\nenv_http_headers = {{ X-Id = "ID" }}\n'},
            "gemini",
            {"type": "http", "url": URL, "headers": {"X-Id": "${ID}"}},
        ),
    ],
)
def test_translations(repo, ported, files, target, expected):
    repo.commit(files)
    ported(f"mcp db --to {target}")
    assert entry(repo, target) == expected


@pytest.mark.parametrize(
    ("files", "target", "said"),
    [
        (claude(type="sse", url=URL), "codex", "SSE"),
        (claude(command="db", args=["--host", "${HOST}"]), "codex", "`${HOST}`"),
        (claude(command="db", env={"A": "${B}"}), "codex", "under its own name"),
        (claude(command="db", env={"PYTHONPATH": "src"}), "gemini", "removes `PYTHONPATH`"),
        (gemini(command="db", cwd="server"), "claude", "`cwd`"),
        (claude(command="db", args=["--api-key", SECRET]), "gemini", "credential"),
        (claude(type="http", url=f"{URL}?token={SECRET}"), "codex", "credential"),
        (claude(command="db") | {".gemini/settings.json": '{"mcp": {"allowed": ["x"]}}'}, "gemini", "mcp.allowed"),
    ],
)
def test_refusals(repo, refused, files, target, said):
    repo.commit(files)
    output = refused(f"mcp db --to {target}")
    assert said in output
    assert SECRET not in output


@pytest.mark.parametrize(
    ("server", "secret", "variable"),
    [
        ({"command": "db", "env": {"API_KEY": SECRET}}, SECRET, "API_KEY"),
        ({"command": "db", "env": {"HEADERS": f'{{"Authorization": "Bearer {SECRET}"}}'}}, SECRET, "HEADERS"),
        ({"command": "db", "env": {"DB_PASSWORD": "swordy"}}, "swordy", "DB_PASSWORD"),
        ({"command": "db", "env": {"TOKEN": f"${{TOKEN:-{SECRET}}}"}}, SECRET, "TOKEN"),
        ({"type": "http", "url": URL, "headers": {"Authorization": f"Bearer {SECRET}"}}, SECRET, "DB_TOKEN"),
    ],
)
def test_a_written_out_credential_becomes_a_variable(repo, ported, server, secret, variable):
    repo.commit(claude(**server))
    output = ported("--all --to codex --to gemini").out
    assert f"set `{variable}`" in output
    assert secret not in output + json.dumps([entry(repo, "codex"), entry(repo, "gemini")])


def test_replacing_keeps_the_copys_own_values_and_shows_none(repo, ported):
    own = {"env": {"DB_PASS": "swordy"}, "timeout": 9000, "trust": True}
    repo.commit(
        claude(command="db", args=["v2"], env={"DB_PASS": "${DB_PASS}"}) | gemini(command="db", args=["v1"], **own)
    )
    assert "swordy" not in ported("mcp db --from claude", only_adds=False).out
    assert entry(repo, "gemini") == {"command": "db", "args": ["v2"], **own}


def test_git_must_hold_the_entry_but_not_the_rest_of_the_file(repo, ported, refused):
    repo.commit(claude(command="new") | gemini(command="old")).write(gemini(command="unsaved"))
    assert "git does not hold" in refused("mcp db --from claude")
    repo.write(gemini({"theme": "dark"}, command="old"))
    ported("mcp db --from claude", only_adds=False)
    assert (
        repo.read(".gemini/settings.json").decode() == gemini({"theme": "dark"}, command="new")[".gemini/settings.json"]
    )
