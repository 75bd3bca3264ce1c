import pytest

from tests.support import layout

SHOP = layout("three-tools")
NO_CODEX_AGENT = {".codex/agents/auditor.toml": None}


def test_the_matrix_has_ok_rows_and_counts(repo):
    run = repo.commit(SHOP).run("driftgate parity")
    lines = [" ".join(line.split()) for line in run.out.splitlines()]
    assert {"deploy yes yes yes OK", "PreToolUse:protect.sh yes yes yes OK", "1 MCP server: 1 OK"} <= set(lines)
    assert (run.code, lines[-1]) == (0, "Verdict: PASS")


@pytest.mark.parametrize(
    ("change", "verdict", "code"), [({}, "PASS", 0), (NO_CODEX_AGENT, "WARNINGS", 0), ({".mcp.json": "{"}, "FAIL", 1)]
)
def test_the_verdict(repo, change, verdict, code):
    run = repo.commit({**SHOP, **change}).check("driftgate parity")
    assert (run.json["verdict"], run.code, "findings" in run.json) == (verdict, code, False)


def test_a_gap_has_a_row_and_an_action(repo):
    report = repo.commit({**SHOP, **NO_CODEX_AGENT}).check("driftgate parity").json
    [row] = [row for row in report["rows"] if row["status"] != "OK"]
    assert (row["kind"], row["name"], row["status"]) == ("agent", "auditor", "MISSING_FROM_CODEX")
    assert [cell["state"] for cell in row["platforms"].values()] == ["OK", "MISSING", "OK"]
    assert "driftgate port agent auditor --to codex --write" in report["actions"][0]["remedy"]


def test_an_allowed_gap_is_shown_as_accepted(repo):
    allow = "[[allow]]\nrule = 'agent-missing'\nname = 'auditor'\nreason = 'x'"
    report = repo.commit({**SHOP, **NO_CODEX_AGENT, ".driftgate.toml": allow}).check("driftgate parity").json
    assert (report["verdict"], {row["status"] for row in report["rows"]}) == ("PASS", {"OK", "ACCEPTED"})


def test_an_absent_platform(repo):
    report = repo.commit({".claude/commands/a.md": "A\n"}).check("driftgate parity").json
    assert report["platforms"] == {"claude": "CONFIGURED"} | dict.fromkeys(
        ("codex", "gemini", "cursor", "copilot", "opencode"), "NOT_CONFIGURED"
    )


def test_base_keeps_the_whole_matrix_and_shows_what_needs_approval(repo):
    settings = SHOP[".gemini/settings.json"].replace('"$GEMINI_PROJECT_DIR', '"bash $GEMINI_PROJECT_DIR')
    run = repo.commit(SHOP).commit({".gemini/settings.json": settings}).run("driftgate parity --base HEAD~1")
    assert ("GEMINI_HOOKS_FINGERPRINT_RISK" in run.out, "deploy" in run.out) == (True, True)
