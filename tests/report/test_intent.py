"""Which gaps are news, and `driftgate allow`."""

import json
import re

import pytest
import tomli

from tests.support import Executable
from tests.support.agents import CLAUDE_SETTINGS, hook, page

GEMINI = {".gemini/commands/hello.toml": 'prompt = "Say hello."\n', ".claude/commands/hello.md": "Say hello.\n"}


def agents(folder, *names):
    return {f"{folder}/agents/{name}.md": page(name=name) for name in names}


def skills(folder, *names):
    return {f"{folder}/skills/{name}/SKILL.md": page(name=name) for name in names}


def offered(text):
    return re.search(r"`(driftgate allow [^`]+)`", text)[1]


@pytest.fixture
def claude_only(repo):
    return repo.commit({**GEMINI, **agents(".claude", "audit", "plan")})


@pytest.fixture
def one_gap(repo):
    return repo.commit({**agents(".claude", "audit", "plan"), **agents(".gemini", "audit")})


def test_a_tool_with_nothing_of_a_kind_is_one_cause(claude_only):
    assert [one["cause"] for one in claude_only.check().findings] == ["unshared-agents"] * 2
    assert "Gemini CLI has none of the subagents that Claude Code has" in claude_only.run("driftgate check").out
    assert [row["status"] for row in claude_only.check("driftgate parity").json["rows"]][:2] == [
        "MISSING_FROM_GEMINI"
    ] * 2


def test_the_remedy_for_a_kind_closes_its_gaps(claude_only):
    command = re.search(r"`(driftgate port agent --all[^`]+)`", claude_only.run("driftgate check").out)[1]
    assert claude_only.run(command).code == 0
    assert claude_only.check().alarms == []


def test_one_more_of_that_kind_is_silent(claude_only):
    assert claude_only.stage(agents(".claude", "test")).run("driftgate check --changed --strict")[:2] == (0, "")


def test_the_first_of_a_kind_is_told(repo):
    repo.commit(GEMINI).stage(agents(".claude", "audit"))
    assert repo.check("driftgate check --changed").alarms == ["WARN agent-missing .claude/agents/audit.md"]


def test_where_the_tools_share_items_a_gap_is_news(one_gap):
    one_gap.stage(agents(".claude", "test"))
    assert "WARN agent-missing .claude/agents/test.md" in one_gap.check("driftgate check --changed").alarms


def test_losing_the_last_shared_item_still_stops_the_commit(one_gap):
    one_gap.stage({".gemini/agents/audit.md": None, **GEMINI})
    assert "FAIL agent-missing .claude/agents/audit.md" in one_gap.check("driftgate check --changed").alarms


def test_a_pack_for_one_tool_is_one_cause_and_may_grow(repo):
    repo.commit({**skills(".claude", "tag", "kit-a", "kit-b", "kit-c"), **skills(".agents", "tag")})
    assert {one["cause"] for one in repo.check().findings} == {"skill-pack:kit*"}
    assert repo.stage(skills(".claude", "kit-d")).check("driftgate check --changed").alarms == []
    assert len(repo.stage(skills(".claude", "ship")).check("driftgate check --changed").alarms) == 1


def test_a_baseline_that_has_a_choice_hides_one_more_of_it(claude_only):
    claude_only.run("driftgate baseline")
    assert claude_only.commit(agents(".claude", "test")).check("driftgate check --strict").alarms == []


def test_allowing_a_cause_holds_for_later_items_until_the_tools_share_one(claude_only):
    assert claude_only.run(offered(claude_only.run("driftgate check").out)).code == 0
    assert claude_only.commit(agents(".claude", "test")).check().found == []
    assert "allows this difference" in claude_only.run("driftgate port --all").out
    assert len(claude_only.commit(agents(".gemini", "audit")).check().alarms) == 2


def test_allowing_a_resource_writes_its_reason_once(one_gap):
    command = offered(one_gap.check().only("agent-missing")["remedy"]).replace("WHY", """'needs a "browser"'""")
    assert one_gap.run(f"{command} --check").code == 1
    assert not (one_gap.root / ".driftgate.toml").exists()
    assert [one_gap.run(command).code for _ in range(2)] == [0, 0]
    entry = {"rule": "agent-missing", "name": "plan", "reason": 'needs a "browser"'}
    assert tomli.loads(one_gap.read(".driftgate.toml").decode()) == {"allow": [entry]}
    assert one_gap.check().found == []


@pytest.mark.parametrize(
    ("name", "before"),
    [
        (".driftgate.toml", '# ours\r\nexclude = ["old/"]\r\n\r\n[levels]\r\nline-budget = "off"'),
        ("pyproject.toml", '[tool.driftgate]\nexclude = ["old/"]  # ours\n\n[tool.other]\na = 1\n'),
        ("pyproject.toml", '[tool.driftgate.levels]\nline-budget = "off"\n'),
        (".driftgate.toml", 'allow = [\n  # keep\n  { rule = "mcp-missing", name = "z", reason = "r" }, # why\n]\n'),
    ],
)
def test_allow_only_adds_to_the_settings_in_use(one_gap, name, before):
    one_gap.commit({name: before}).run("driftgate allow agent-missing plan --reason mine")
    assert set(before.splitlines()) <= set(one_gap.read(name).decode().splitlines())
    assert (one_gap.git("status", "--short"), one_gap.check().alarms) == (f"M {name}", [])


def test_allowing_any_other_cause_names_its_files(repo):
    repo.commit({f"{folder}/AGENTS.md": "Read [it](../gone.md).\n" for folder in ("a", "[b]")})
    [cause] = {one["cause"] for one in repo.check().findings}
    assert repo.run(f"driftgate allow --cause {cause} --reason later").code == 0
    assert repo.commit({"c/AGENTS.md": "Read [it](../gone.md).\n"}).check().alarms == ["WARN link-broken c/AGENTS.md"]


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("agent-missing plam --reason a", "the nearest is `plan`"),
        ("foo plan --reason a", "`driftgate explain` lists them"),
        ("agent-mising plan --reason a", "the nearest is `agent-missing`"),
        ("agent-missing --reason a", "give a RULE with a NAME"),
        ("--cause nothing --reason a", "no finding matches"),
        ("agent-missing plan --reason ' '", "--reason is empty"),
    ],
)
def test_allow_refuses_what_would_hide_nothing(one_gap, words, complaint):
    run = one_gap.run(f"driftgate allow {words}")
    assert (run.code, complaint in run.err, one_gap.git("status", "--short")) == (2, True, "")


def test_inline_hooks_are_named_for_their_work_and_old_names_still_hold(repo):
    commands = ("jq -r .a | xargs prettier -w", "jq -r .b | xargs ruff format", "jq .c", "jq .d", '[ -n "$A" ]')
    handlers = [{"type": "command", "command": command} for command in commands]
    repo.commit({**GEMINI, CLAUDE_SETTINGS: json.dumps({"hooks": {"PostToolUse": [{"hooks": handlers}]}})})

    def names():
        return sorted(
            one["name"].partition(":")[2] for one in repo.check("parity-check --select hook-missing").findings
        )

    assert names() == ["inline", "inline-2", "inline-3", "prettier", "ruff"]
    repo.run("driftgate baseline")
    assert repo.read(".driftgate-baseline.json").count(b"PostToolUse:jq gemini") == 4
    allow = '[[allow]]\nrule = "hook-missing"\nname = "PostToolUse:jq"\nreason = "a"\n'
    repo.commit({".driftgate-baseline.json": None, ".driftgate.toml": allow})
    assert names() == ["inline-3"]


@pytest.mark.parametrize(("other", "count"), [("gemini-format.py", 0), ("notify.py", 2)])
def test_a_script_each_for_one_job_is_no_gap(repo, other, count):
    scripts = dict.fromkeys(("format-on-edit.sh", other), Executable("#!/bin/sh\n"))
    ours, theirs = (
        hook("Stop", "$CLAUDE_PROJECT_DIR/format-on-edit.sh"),
        hook("AfterAgent", f"$GEMINI_PROJECT_DIR/{other}"),
    )
    repo.commit({**scripts, CLAUDE_SETTINGS: ours, ".gemini/settings.json": theirs})
    assert len(repo.check("parity-check --select hook-missing").alarms) == count


@pytest.mark.parametrize(
    "files",
    [
        {".claude/commands/team/tag.md": "Tag it.\n", **skills(".codex", "tag")},
        {**agents(".claude", "tag"), **skills(".claude", "tag"), **skills(".codex", "tag")},
        {
            ".claude/commands/a.md": "---\ndescription: A.\n---\nSketch.\n",
            ".gemini/commands/a.toml": 'prompt = """\n---\ndescription: A.\n---\nSketch.\n"""\n',
        },
        {
            ".mcp.json": '{"mcpServers": {"a": {"command": "a"}}}',
            ".codex/config.toml": '[mcp_servers.a]\ncommand = "a"\nenv_vars = ["REGION"]\n',
        },
        {".claude/agents/audit.md": page("version: 2", "category: tests", "tools: Edit, MultiEdit, LS")},
    ],
)
def test_what_each_tool_has_in_its_own_way_is_no_finding(repo, files):
    assert repo.commit(files).check().alarms == []


def test_port_says_that_it_is_not_about_the_package_it_is_run_in(repo):
    repo.commit({**skills("api/.claude", "tag"), **skills(".claude", "ship"), **skills(".agents", "ship")})
    assert "--root api" in repo.run("driftgate port --all", "api").err
    assert "--root" not in repo.run("driftgate port --all").err
