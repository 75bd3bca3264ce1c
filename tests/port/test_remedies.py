"""Whoever follows a remedy that names `port` is not refused, and spreads no fault."""

import json
import re

import pytest

from tests.support import Executable, Link
from tests.support.agents import page

CODEX = {".codex/config.toml": 'model = "x"\n'}
CLAUDE = ".claude/settings.json"


def hooks(*commands, event="PreToolUse", matcher="Bash"):
    handlers = [{"type": "command", "command": command} for command in commands]
    return json.dumps({"hooks": {event: [{"matcher": matcher, "hooks": handlers}]}}, indent=1)


def servers(**arguments):
    return json.dumps({"mcpServers": {name: {"command": "node", "args": one} for name, one in arguments.items()}})


def skills(home, *names, body="Do it.\n"):
    return {f"{home}/skills/{name}/SKILL.md": page(name=name) + body for name in names}


def follow(repo, remedy):
    run = repo.run(re.search(r"`(driftgate port [^`]+)`", remedy)[1])
    assert run.code == 0, run.out
    return repo.stage()


@pytest.mark.parametrize(
    ("rule", "command", "files"),
    [
        ("script-crlf", '"$CLAUDE_PROJECT_DIR"/a.sh', {"a.sh": Executable("#!/bin/sh\r\n")}),
        ("hook-script-ignored", '"$CLAUDE_PROJECT_DIR"/a.sh', {".gitignore": "a.sh\n"}),
        ("personal-path", "/Users/pat/a.sh", {}),
        ("command-placeholder", "/path/to/a.sh", {}),
    ],
)
def test_a_broken_hook_is_copied_only_by_name(repo, rule, command, files):
    repo.commit({**CODEX, CLAUDE: hooks(command), **files})
    assert repo.check().only("hook-missing")["remedy"].startswith(f"First fix what {rule} reports")
    assert f"{rule} reports; fix that first\nNothing to write." in repo.run("driftgate port --all --write").out
    named = repo.run("driftgate port hook a.sh --to codex")
    assert (named.code, f"the fault that {rule} reports" in named.out, "would add" in named.out) == (0, True, True)


def test_one_finding_holds_back_all_that_it_stands_for_until_it_is_accepted(repo):
    repo.commit({**CODEX, ".mcp.json": servers(a=["/Users/pat/a.js"], b=["/Users/pat/b.js"], c=["--version"])})
    assert re.findall(r"would add MCP server `(.)`", repo.run("driftgate port --all").out) == ["c"]
    repo.run("driftgate allow personal-path a --reason mine")
    assert re.findall(r"would add MCP server `(.)`", repo.run("driftgate port --all").out) == ["a", "b", "c"]


def test_a_broken_copy_is_not_offered_as_the_source(repo):
    gemini = {".gemini/settings.json": servers(a=["a.js"]), "a.js": ""}
    repo.commit({".mcp.json": servers(a=["/Users/pat/a.js", "--all"]), **gemini})
    remedy = repo.check().only("mcp-drifted")["remedy"]
    assert "--from claude" not in remedy
    assert follow(repo, remedy).read(".gemini/settings.json").decode() == gemini[".gemini/settings.json"]
    assert "mcp-drifted" not in str(repo.check().alarms)


def test_fix_spreads_no_fault_of_the_edited_copy(repo):
    repo.commit({**dict.fromkeys((".mcp.json", ".gemini/settings.json"), servers(a=["a.js"])), "a.js": ""})
    before = repo.stage({".mcp.json": servers(a=["/Users/pat/a.js", "--all"])}).contents()
    assert "personal-path reports" in repo.check("driftgate fix --changed --unsafe").only("mcp-drifted")["remedy"]
    assert repo.contents() == before


@pytest.mark.parametrize("scope", ["", "--changed"])
def test_a_remedy_names_only_the_tools_that_port_can_serve(repo, scope):
    agent = {".claude/agents/audit.md": page(name="audit") + "Read ${INPUT}.\n"}
    repo.commit({**CODEX, ".gemini/settings.json": "{}\n"}).stage(agent)
    remedy = repo.check(f"driftgate check {scope}").only("agent-missing")["remedy"]
    assert remedy.startswith("Run `driftgate port agent audit --to codex --write`. `driftgate port` refuses it for Gem")
    assert remedy.endswith("`driftgate allow agent-missing audit --reason WHY`.")
    assert "--write" not in follow(repo, remedy).check().only("agent-missing")["remedy"]


def test_a_refusal_that_only_the_result_shows_is_foreseen(repo):
    repo.commit({".mcp.json": servers(a=["--version"]), ".gemini/settings.json": '{"mcp": {"allowed": ["b"]}}\n'})
    for command in ("check", "parity", "fix"):
        out = repo.run(f"driftgate {command}").out
        assert ("mcp.allowed" in out, "--write" in out) == (True, False), out


def test_several_gaps_that_port_refuses_get_no_command(repo):
    repo.commit({**CODEX, **{f".claude/commands/{name}.md": "---\ndescription: A.\n---\n" for name in "ab"}})
    out = repo.run("driftgate check").out
    assert ("cannot copy these" in out, "--all" in out) == (True, False)


def test_a_stray_file_whose_skill_is_there_is_not_sent_to_port(repo):
    commands = dict.fromkeys((".claude/commands/git.ci.md", ".codex/prompts/git.ci.md"), "Commit.\n")
    remedy = repo.commit({**CODEX, **commands, **skills(".agents", "git-ci")}).check().only("file-ignored")["remedy"]
    assert remedy.startswith("It is there for Codex already, as ")


@pytest.fixture
def partly_meant(repo):
    """Codex lacks four skills, and one that is for Claude Code by its description."""
    own = {".claude/skills/own/SKILL.md": "---\nname: own\ndescription: Tunes Claude Code.\n---\nTune.\n"}
    return repo.commit({**CODEX, **own, **skills(".claude", *"abcde"), **skills(".agents", "e")})


def test_the_preview_marks_the_gaps_that_nobody_was_warned_of(partly_meant):
    lines = partly_meant.run("driftgate port --all --to codex").out.splitlines()
    assert [line.split("`")[1] for line in lines if line.endswith("(no warning)")] == ["own"]
    assert "(no warning)" not in partly_meant.run("driftgate port --all --to gemini").out.partition("`own`")[0]


def test_the_remedy_for_several_gaps_leaves_the_deliberate_ones(partly_meant):
    assert follow(partly_meant, partly_meant.run("driftgate check").out).check().alarms == []
    assert not (partly_meant.root / ".agents/skills/own").exists()


def test_the_remedy_for_a_drift_closes_no_gap(repo):
    repo.commit({**CODEX, ".mcp.json": servers(a=["-x"]), ".gemini/settings.json": servers(a=["-y"])})
    follow(repo, repo.check().only("mcp-drifted")["remedy"])
    assert repo.check().alarms == ["WARN mcp-missing .mcp.json"]


def test_a_copy_that_gets_a_matcher_keeps_the_name_of_its_caller(repo):
    gemini = hooks("sh a.sh --platform google", event="BeforeTool", matcher="write_file")
    repo.commit({CLAUDE: hooks("sh a.sh --platform claude"), ".gemini/settings.json": gemini, "a.sh": ""})
    follow(repo, repo.check().only("hook-drifted")["remedy"])
    assert repo.read(".gemini/settings.json").decode() == gemini.replace("write_file", "run_shell_command")


def test_a_hook_that_reads_what_no_tool_sets_is_held_back(repo):
    repo.commit({**CODEX, CLAUDE: hooks('prettier --write "$CLAUDE_FILE_PATH"', event="PostToolUse")})
    assert "hook-input-missing reports; fix that first\nNothing to write." in repo.run("driftgate port --all").out


def test_a_relative_script_is_found_from_any_folder_in_its_copy(repo):
    repo.commit({**CODEX, CLAUDE: hooks("tools/a.sh"), "tools/a.sh": Executable(), "src/a.py": ""})
    assert follow(repo, repo.check().only("hook-missing")["remedy"]).check().alarms == [
        f"WARN hook-path-relative {CLAUDE}"
    ]


def test_a_hook_that_names_its_platform_in_other_words_is_not_copied(repo):
    repo.commit({**CODEX, CLAUDE: hooks("sh a.sh --platform anthropic"), "a.sh": ""})
    assert "Nothing to write." in repo.run("driftgate port --all").out


def test_the_preview_names_the_warnings_that_a_copy_will_get(repo):
    repo.commit({**CODEX, **skills(".claude", "a", body="See [b](b.md) and [c](c.md).\n"), **skills(".claude", "d")})
    assert repo.run("driftgate port --all").out.count("`check` will warn: 2 link-broken") == 1


def test_a_skill_that_its_own_tool_drops_gets_no_mended_twin(repo):
    broken = '---\nname: a\ndescription: "Does" a\n  and: more\n---\nDo it.\n'
    repo.commit(
        {**CODEX, "opencode.json": "{}\n", ".gemini/settings.json": "{}\n", ".agents/skills/a/SKILL.md": broken}
    )
    assert "for OpenCode: Codex cannot load it either" in repo.run("driftgate port --all --to opencode").out


def test_a_server_in_settings_that_two_tools_share_is_no_stray(repo):
    shared = {".agents/settings.json": "{}\n", ".claude": Link(".agents"), ".gemini": Link(".agents")}
    repo.commit({**shared, ".mcp.json": servers(a=["--version"])})
    assert follow(repo, repo.check().only("mcp-missing")["remedy"]).check().alarms == []


def test_gaps_in_generated_files_are_sent_to_the_generator(repo):
    repo.commit({**CODEX, ".mcp.json": servers(a=["-a"], b=["-b"]), ".gitattributes": ".mcp.json linguist-generated\n"})
    out = repo.run("driftgate check").out
    assert ("their generator" in out, "driftgate port" in out) == (True, False)
    assert ".mcp.json is generated" in repo.run("driftgate port --all").out


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Plan $ARGUMENTS.\n", "Plan $ARGUMENTS.\n\nBe brief.\n"),
        (
            "Plan.\n",
            "Plan <arguments>.\n\nBe brief.\n\n"
            "`<arguments>` stands for what the user wrote after this command's name.\n",
        ),
    ],
)
def test_a_copilot_command_with_arguments_is_replaced(repo, old, new):
    head, agent = "---\ndescription: Plans.\n---\n", ".github/agents/plan.agent.md"
    files = {".github/prompts/plan.prompt.md": "---\nagent: plan\n---\n", agent: head + old}
    repo.commit({**files, ".claude/commands/plan.md": f"{head}Plan $ARGUMENTS.\n\nBe brief.\n"})
    assert repo.run("driftgate port command plan --from claude --write").code == 0
    assert repo.read(agent).decode() == head + new


def test_the_report_names_the_port_that_closes_only_its_own_gaps(repo):
    repo.commit({**CODEX, ".mcp.json": json.dumps({"mcpServers": {"a": {"command": "a"}, "b": {"command": "b"}}})})
    assert "`driftgate port --all --warned-only` shows" in repo.run("driftgate check").out


def test_a_deletion_that_is_not_staged_is_named(repo):
    path = ".gemini/agents/audit.toml"
    assert "git rm" not in repo.commit({path: 'name = "audit"\n'}).check().only("file-ignored")["remedy"]
    (repo.root / path).unlink()
    assert repo.check().only("file-ignored")["remedy"].endswith(f"`git rm {path}`.")
