"""Cursor, Copilot and OpenCode: when they are in play, what they get from others, and how sure a finding is."""

import json

import pytest

from tests.support import Executable
from tests.support.agents import CLAUDE_SETTINGS, CODEX_CONFIG, hook, loading, page, server

COPILOT, CURSOR = {".github/copilot/settings.json": "{}\n"}, {".cursor/mcp.json": "{}\n"}
OPENCODE = {"opencode.json": "{}\n"}
SKILL, AGENT, GUARD = ".claude/skills/audit/SKILL.md", ".claude/agents/audit.md", ".github/hooks/guard.json"
NOT_YAML = "---\nname: audit\ndescription: Audits in two passes: read, then judge.\n---\n\nRead it all.\n"


def flat(event, beside=None, **handler):
    return json.dumps({"version": 1, **(beside or {}), "hooks": {event: [handler]}})


def cells(repo):
    rows = repo.check("driftgate parity").json["rows"]
    return {row["kind"]: {tool: cell["state"] for tool, cell in row["platforms"].items()} for row in rows}


@pytest.mark.parametrize(
    "path",
    [
        *(".github/copilot-instructions.md", ".github/instructions/a.instructions.md", ".cursorrules"),
        *(".cursor/rules/a.mdc", ".opencode/plugins/a.js", ".github/hooks/pre-push", ".agents/rules/a.md"),
    ],
)
def test_instructions_put_no_tool_in_play(repo, path):
    repo.commit({path: "Be brief.\n", SKILL: NOT_YAML, ".mcp.json": server(command="db")})
    assert repo.check("parity-check").alarms == []
    assert list(repo.check("driftgate parity").json["platforms"].values()).count("CONFIGURED") == 1


def test_each_gets_only_what_it_reads(repo):
    files = {SKILL: page(), AGENT: page(name="plan"), ".claude/commands/a.md": "A\n", ".mcp.json": server(command="db")}
    repo.commit({**files, CLAUDE_SETTINGS: hook("Stop"), **COPILOT, **CURSOR, **OPENCODE})
    lacking = {kind: [tool for tool, state in row.items() if state == "MISSING"] for kind, row in cells(repo).items()}
    both = ["cursor", "opencode"]
    assert lacking == {"skill": [], "agent": ["opencode"], "hook": [], "command": both, "mcp": both}


def test_the_matrix_has_columns_only_for_tools_in_play(repo):
    repo.commit({AGENT: page(), **COPILOT})
    lines = [line.split() for line in repo.run("driftgate parity").out.splitlines()]
    assert ["Subagents", "Claude", "Code", "Copilot"] in lines
    assert ["audit", "yes", "shared", "OK"] in lines
    [row] = repo.check("driftgate parity").json["rows"]
    assert row["platforms"]["copilot"] == {"state": "OK", "path": AGENT, "reason": None, "shared": True}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({SKILL: NOT_YAML}, f"WARN skill-not-loaded {SKILL}"),
        ({AGENT: NOT_YAML}, f"WARN agent-not-loaded {AGENT}"),
        (
            {".claude/commands/a.md": "---\nargument-hint: [a]\n---\nA\n"},
            "WARN config-unreadable .claude/commands/a.md",
        ),
        ({CLAUDE_SETTINGS: hook("PreToolUse", matcher="")}, f"WARN config-unreadable {CLAUDE_SETTINGS}"),
        ({CLAUDE_SETTINGS: hook("Stop", "echo", args=["a"])}, f"WARN hook-never-fires {CLAUDE_SETTINGS}"),
    ],
)
def test_what_copilot_drops_from_claudes_files_is_one_warning(repo, files, expected):
    assert repo.commit(files).check("parity-check").alarms == []
    report = repo.commit(COPILOT).check("parity-check")
    assert report.alarms == [expected]
    assert report.findings[0]["message"].startswith("Copilot CLI")


@pytest.mark.parametrize(
    ("files", "rule"),
    [
        ({CLAUDE_SETTINGS: '{"hooks": {},}'}, "config-unreadable"),
        ({CLAUDE_SETTINGS: hook("Stop", "$CLAUDE_PROJECT_DIR/gone.sh")}, "hook-script-missing"),
        ({AGENT: "---\nname: audit\n---\nRead.\n"}, "agent-not-loaded"),
        ({".mcp.json": server(args=[]), "CLAUDE.md": "Be brief.\n"}, "mcp-invalid"),
    ],
)
def test_a_fault_in_claudes_file_is_not_repeated_for_its_other_readers(repo, files, rule):
    found = repo.commit({**files, **COPILOT, **CURSOR}).check("parity-check").alarms
    assert found == [f"FAIL {rule} {next(iter(files))}"]


def test_one_wrong_value_stops_opencode(repo):
    path = ".opencode/agents/audit.md"
    finding = repo.commit({path: page("tools: Read, Grep", "color: green")}).check().only("agent-not-loaded")
    assert finding["level"] == "FAIL"
    assert finding["message"].startswith("OpenCode does not start") and "`color`" in finding["message"]


def test_settings_that_do_not_parse_are_one_finding(repo):
    repo.commit({"opencode.json": '{"mcp": {', AGENT: page(), ".mcp.json": server(command="db")})
    assert repo.check("parity-check").alarms == ["FAIL config-unreadable opencode.json"]


def test_deleting_a_file_that_opencode_inserts_fails(repo):
    repo.commit({"opencode.json": '{"agent": {"a": {"prompt": "{file:./a.txt}"}}}', "a.txt": "Check.\n"})
    assert loading(repo.stage({"a.txt": None}), "--changed").found == ["FAIL config-unreadable opencode.json"]


def test_a_listed_instruction_file(repo):
    repo.commit(
        {"opencode.json": '{"instructions": ["docs/*.md", "gone.md", "https://a.invalid/b.md"]}', "docs/a.md": "A\n"}
    )
    assert repo.check().alarms == ["WARN listed-file-missing opencode.json"]
    load = repo.check("driftgate score").json["load"]["opencode"]
    assert [file["path"] for file in load["files"]] == ["docs/a.md"]
    assert (
        "FAIL listed-file-missing opencode.json"
        in repo.stage({"docs/a.md": None}).check("driftgate check --changed").found
    )


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({GUARD: flat("sessionStart", {"disableAllHooks": True}, bash="./gone.sh")}, None),
        ({GUARD: flat("sessionStart", powershell="./plain.sh")}, None),
        ({GUARD: flat("sessionStart", bash="./plain.sh")}, "WARN hook-script-not-executable"),
        ({GUARD: flat("sessionStart", bash="$COPILOT_PROJECT_DIR/plain.sh")}, "FAIL hook-script-not-executable"),
        ({GUARD: flat("preToolUse", matcher="Bash", bash="true")}, "FAIL hook-never-fires"),
        ({GUARD: flat("PreToolUse", matcher="Bash", bash="true")}, None),
        ({GUARD: flat("sessionStart", bash="true", timeoutSec=30000)}, "WARN hook-timeout-unit"),
        ({GUARD: '{"hooks": {},}'}, "WARN config-unreadable"),
        ({GUARD: '{"hooks": {'}, "FAIL config-unreadable"),
        ({".github/agents/a.agent.md": NOT_YAML}, "WARN agent-not-loaded"),
        ({".github/instructions/a.md": '---\napplyTo: "**"\n---\nA\n'}, "WARN file-ignored"),
        ({".github/instructions/a.instructions.md": '---\napplyTo: "**"\n---\nA\n'}, None),
        ({".github/workflows/copilot-setup-steps.yml": "jobs:\n  setup: {}\n"}, "WARN config-unreadable"),
        ({".github/workflows/copilot-setup-steps.yml": "jobs:\n  copilot-setup-steps: {}\n"}, None),
        ({".github/copilot-setup-steps.yml": "jobs:\n  copilot-setup-steps: {}\n"}, "WARN file-ignored"),
        ({".github/prompts/a.md": "---\nagent: ask\n---\nA\n"}, "WARN file-ignored"),
        ({".github/prompts/a.md": "For a workflow.\n"}, None),
        ({".cursor/hooks.json": flat("stop", command="sh $CURSOR_CWD/plain.sh")}, "WARN hook-script-missing"),
        ({".vscode/mcp.json": server(command="db")}, "WARN file-ignored"),
        ({".cursor/hooks.json": '{"hooks": {"stop": [{"command": "true"}]}}'}, "WARN hook-never-fires"),
        ({".cursor/hooks.json": flat("preToolUse", matcher="Bash", command="true")}, "WARN hook-never-fires"),
        ({".cursor/skills/a/SKILL.md": "No frontmatter.\n"}, "WARN skill-not-loaded"),
        ({".cursor/agents/a.md": page("tools: Read, Grep")}, "WARN agent-key-ignored"),
    ],
)
def test_a_fail_only_where_every_surface_is_known_to_drop_it(repo, files, expected):
    found = loading(repo.stage({**files, "plain.sh": "true\n"})).alarms
    assert found == [f"{expected} {path}" for path in files if expected]


def test_a_folder_that_vs_codes_settings_name_is_read(repo):
    repo.commit({".github/copilot/a.instructions.md": '---\napplyTo: "**"\n---\nA\n'})
    assert loading(repo).alarms == ["WARN file-ignored .github/copilot/a.instructions.md"]
    repo.commit({".vscode/settings.json": '{"chat.instructionsFilesLocations": {".github/copilot": true}}'})
    assert loading(repo).alarms == []


def test_platforms_keeps_its_meaning(repo):
    files = {".mcp.json": server(command="db"), CODEX_CONFIG: '[mcp_servers.db]\ncommand = "db"\n'}
    files |= {CLAUDE_SETTINGS: hook("Notification", matcher=""), ".driftgate.toml": 'platforms = ["claude", "codex"]\n'}
    repo.commit({**files, **COPILOT, "opencode.json": "{", ".cursor/hooks.json": "{"})
    assert repo.check("parity-check").alarms == ["FAIL config-unreadable .cursor/hooks.json"]


@pytest.mark.parametrize(
    ("settings", "flags"), [('[levels]\nmcp-drifted = "fail"\nmcp-missing = "fail"\n', ""), ("", "--strict")]
)
def test_an_old_difference_stops_no_commit_whatever_the_settings(repo, settings, flags):
    def servers(**commands):
        return json.dumps({"mcpServers": {name: {"command": command} for name, command in commands.items()}}, indent=1)

    repo.commit({".mcp.json": servers(a="a", b="b"), ".cursor/mcp.json": servers(a="z"), ".driftgate.toml": settings})
    command = f"parity-check --changed {flags}"
    assert repo.stage({".mcp.json": servers(b="b", a="a")}).check(command).code == 0
    assert repo.stage({".mcp.json": servers(b="b", a="a", c="c")}).check(command).code == 1


def test_a_baseline_keeps_hiding_a_gap_that_a_further_tool_shares(repo):
    repo.commit({AGENT: page(), CODEX_CONFIG: ""}).run("driftgate baseline")
    assert repo.commit(OPENCODE).check().found == []


def test_a_title_as_name_still_matches_by_the_file(repo):
    repo.commit({AGENT: page(), ".github/agents/audit.agent.md": page(name="Code Auditor")})
    assert repo.check("parity-check").alarms == []


def test_the_tools_own_words_are_no_drift(repo):
    text = page() + "Ask {}, and read {}/skills/a.\n"
    copies = {".claude": "Claude Code", ".cursor": "Cursor", ".github": "GitHub Copilot", ".opencode": "OpenCode"}
    repo.commit({f"{folder}/skills/audit/SKILL.md": text.format(name, folder) for folder, name in copies.items()})
    assert repo.check("parity-check").alarms == []
    repo.commit({SKILL: text.format("Claude Code", ".claude").replace("read", "view")})
    assert repo.check("parity-check").only("skill-drifted")


def test_hooks_that_a_program_installs_for_each_tool_are_its_own_affair(repo):
    cursor = {
        "preToolUse": [{"command": "tracker hooks cursor before"}],
        "stop": [{"command": "tracker hooks cursor stop"}],
    }
    files = {".cursor/hooks.json": json.dumps({"version": 1, "hooks": cursor})}
    repo.commit({**files, CLAUDE_SETTINGS: hook("PreToolUse", "tracker hooks claude-code pre-task", "Task")})
    assert repo.check("parity-check").alarms == []


def test_the_shared_folder_implies_no_further_tool_for_copilots_own_skills(repo):
    repo.commit({".agents/skills/audit/SKILL.md": page(), ".github/skills/tag/SKILL.md": page(name="tag")})
    assert repo.check("parity-check").alarms == []


def test_a_script_that_cursor_runs_must_be_there(repo):
    repo.commit({".cursor/hooks.json": flat("stop", command="./a.sh"), "a.sh": Executable()})
    assert loading(repo.stage({"a.sh": None}), "--changed").found == ["FAIL hook-script-missing .cursor/hooks.json"]


@pytest.mark.parametrize(("folder", "level"), [(".cursor", "WARN"), (".opencode", "FAIL")])
@pytest.mark.parametrize(("edit", "rule"), [(None, "command-missing"), ("B\n", "command-drifted")])
def test_a_place_known_at_second_hand_makes_no_regression(repo, folder, level, edit, rule):
    repo.commit({f"{home}/commands/{name}.md": "A\n" for home in (".claude", folder) for name in "ab"})
    report = repo.stage({f"{folder}/commands/a.md": edit}).check("parity-check --changed")
    assert report.only(rule)["level"] == level


def test_a_baseline_hides_a_heavy_load_whichever_file_is_the_largest(repo):
    files = {".github/copilot-instructions.md": "Be brief. " * 3000, "CLAUDE.md": "Be exact. " * 2000}
    repo.commit(files).run("driftgate baseline")
    assert repo.commit({"CLAUDE.md": "Be exact. " * 3100}).check("context-check --select context-load").alarms == []


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".claude/skills/a/SKILL.md", "---\nname: a\ndescription: Checks.\nargument-hint: [a]\n---\nA\n"),
        (".claude/commands/a.md", "---\nargument-hint: [a]\n---\nA\n"),
        (".claude/agents/a.md", "---\nname: a\ndescription: Checks.\nskills: a\n---\nA\n"),
    ],
)
def test_an_old_loss_from_anothers_file_stops_no_strict_commit(repo, path, text):
    command = "parity-check --changed --strict --ignore agent-skill-missing"
    repo.commit({".github/copilot/settings.json": "{}"})
    assert repo.stage({path: text}).check(command).code == 1
    assert repo.commit().stage({path: f"{text}B\n"}).check(command).code == 0


@pytest.mark.parametrize(
    ("path", "text", "is_in_play"),
    [
        (".github/agents/README.md", "About our bots.\n", False),
        (".github/hooks/package.json", '{"name": "git-hooks"}', False),
        (".github/agents/a.md", "---\ndescription: Checks.\n---\nA\n", True),
        (".github/hooks/a.json", '{"hooks": {}}', True),
    ],
)
def test_notes_and_data_put_copilot_not_in_play(repo, path, text, is_in_play):
    found = repo.commit({path: text, ".claude/commands/git/ci.md": "A\n"}).check().found
    assert ("WARN command-needs-skill .claude/commands/git/ci.md" in found) == is_in_play
