"""What looks like a fault and is none, each beside the fault that it looks like."""

import json

import pytest

from tests.support.agents import page
from tests.support.repos import Link

BLOCK = "## Issues\n\n" + "".join(f"- The rule number {'x' * number} holds for every issue.\n" for number in range(24))
MARKED = f"<!-- BEGIN TRACKER v:1 -->\n{BLOCK}<!-- END TRACKER -->\n"
REVIEW = ".github/instructions/review.instructions.md"
SERVER = '[mcp_servers.stock]\nurl = "https://example.invalid/mcp"\n'
SKILL = ".claude/skills/audit/SKILL.md"
CURSOR_HOOKS = json.dumps({"version": 1, "hooks": {"stop": [{"command": "true"}]}})
ONE_FOLDER = {"ai/hooks.json": CURSOR_HOOKS, "ai/settings.json": "{}", ".claude": Link("ai")}


def both(text):
    return {"AGENTS.md": text + "\n## Shared\n\nBe brief.\n", "CLAUDE.md": text + "\n## Own\n\nAsk first.\n"}


PAIRS = {
    "bridge-duplicates": (both(BLOCK), both(MARKED)),
    "rule-scope-ignored": (
        {REVIEW: "Be kind.\n"},
        {".vscode/settings.json": json.dumps({"github.copilot.chat.reviewSelection.instructions": [{"file": REVIEW}]})},
    ),
    "mcp-setting-ignored": (
        {".codex/config.toml": SERVER + 'headers = { A = "b" }\n'},
        {".codex/config.toml": SERVER + "headers = {}\n"},
    ),
    "file-ignored": (ONE_FOLDER, {".cursor": Link("ai")}),
    "command-stale": (
        {
            "AGENTS.md": "Run `npm run lint`; plugins are in .opencode.\n",
            "package.json": "{}",
            ".opencode/package.json": "{}",
        },
        {"package.json": None},
    ),
    "bundled-file-missing": (
        {SKILL: page() + "Read references/api.md first.\n", ".claude/skills/audit/references/a.md": "A\n"},
        {SKILL: page() + 'Tell the agent: *"Read references/api.md first."*\n'},
    ),
    "agent-skill-missing": (
        {
            ".claude/agents/a.md": page("skills: [kit:audit]", name="a"),
            "kit/.claude-plugin/plugin.json": '{"name": "kit"}',
        },
        {"kit/skills/audit/SKILL.md": page(name="audit")},
    ),
    "path-stale": (
        {"AGENTS.md": "See `Justfile` and `Makefile`.\n", "justfile": "a:\n", "makefile": "a:\n"},
        {"AGENTS.md": "See `Justfile`.\n"},
    ),
}


def alarms(repo, rule):
    return repo.check(f"driftgate check --select {rule}").alarms


@pytest.mark.parametrize("rule", PAIRS)
def test_only_the_fault_is_reported(repo, rule):
    fault, change = PAIRS[rule]
    assert len(alarms(repo.commit(fault), rule)) == 1
    assert alarms(repo.commit(change), rule) == []


def test_a_workflow_calls_the_one_beside_it_and_not_a_removed_skill(repo):
    repo.commit({".windsurf/workflows/cycle.md": "Then run `/audit`.\n", SKILL: page(name="audit")})
    assert len(alarms(repo.commit({SKILL: None}), "name-stale")) == 1
    assert alarms(repo.commit({".windsurf/workflows/audit.md": "Audit.\n"}), "name-stale") == []


@pytest.mark.parametrize(("path", "count"), [("AGENTS.md", 1), (SKILL, 0)])
def test_a_skill_for_any_project_may_name_a_tools_settings(repo, path, count):
    repo.commit({path: page() + "Codex has its hooks in `.codex/hooks.json`.\n", ".codex/hooks.json": "{}"})
    assert len(alarms(repo.commit({".codex/hooks.json": None}), "path-stale")) == count


def test_a_subagents_file_that_a_command_reads_as_text_need_not_load(repo):
    repo.commit({".claude/agents/audit.md": "---\ntools: Read\ndescription: Audits.\n---\nAudit.\n"})
    assert alarms(repo, "agent-not-loaded") == ["FAIL agent-not-loaded .claude/agents/audit.md"]
    repo.commit({".claude/commands/weekly.md": "Read the instructions from `.claude/agents/audit.md`.\n"})
    assert alarms(repo, "agent-not-loaded") == ["WARN agent-not-loaded .claude/agents/audit.md"]
    assert alarms(repo.age(), "agent-not-loaded") == []


@pytest.mark.parametrize(("holder", "count"), [("inspect", 0), ("other", 1)])
def test_a_renamed_skill_may_keep_its_old_name_as_a_trigger(repo, holder, count):
    body = "".join(f"Step {number} of the audit.\n" for number in range(20))
    repo.commit({SKILL: page(name="audit") + body})
    repo.commit({SKILL: None, ".claude/skills/inspect/SKILL.md": page(name="inspect") + body})
    repo.commit(
        {f".claude/skills/{holder}/SKILL.md": page('triggers: ["/audit"]', name=holder) + body + "Type `/audit`.\n"}
    )
    assert len(alarms(repo, "name-stale")) == count


def test_a_preloaded_skill_names_its_plugin_as_the_manifest_does(repo):
    agent = {".claude/agents/a.md": page("skills: [kit:audit]", name="a")}
    plugin = {
        "plugin/.claude-plugin/plugin.json": '{"name": "kit"}',
        "plugin/skills/audit/SKILL.md": page(name="audit"),
    }
    assert repo.commit({**agent, **plugin}).check("parity-check --select agent-skill-missing").found == []
