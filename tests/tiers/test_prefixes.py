import shlex

import pytest

from tests.support import Link
from tests.tiers.dotfiles import TIERS, alarms, skill

RULE = "ai/rules/git.md"


@pytest.mark.parametrize(
    ("files", "path", "new"),
    [
        ({"claude/memory/my notes.md": "A"}, "claude/memory/my notes.md", "claude/memory/claude-my notes.md"),
        ({"codex/rules/codex_a.md": "A"}, "codex/rules/codex_a.md", "codex/rules/codex-a.md"),
        ({"claude/skills/codex-a/SKILL.md": skill("a")}, "claude/skills/codex-a", "codex/skills/codex-a"),
        (
            {"gemini/skills/a/SKILL.md": skill("a"), "gemini/skills/a/b": ""},
            "gemini/skills/a",
            "gemini/skills/gemini-a",
        ),
        ({"codex/skills/a": Link("/elsewhere")}, "codex/skills/a", "codex/skills/codex-a"),
    ],
)
def test_the_remedy_for_a_missing_prefix_works(repo, files, path, new):
    run = repo.commit(TIERS).stage(files).check("prefix-check --changed")
    assert run.alarms == [f"FAIL prefix-missing {path}"]
    command = shlex.split(run.only("prefix-missing")["remedy"].split("`")[1])
    assert command == ["git", "mv", path, new]
    repo.git(*command[1:])
    assert repo.check("prefix-check").alarms == []


def test_an_excluded_skill_may_have_any_name(repo):
    files = {"claude/skills/a/SKILL.md": skill("a"), "ai/skills/claude-b/SKILL.md": skill("b")}
    assert alarms(repo, "prefix-check", {**files, ".driftgate.toml": 'exclude = ["**/SKILL.md"]'}) == []


def test_only_direct_files_and_skills_need_the_prefix(repo):
    names = ("rules/.gitkeep", "skills/.system/a", "rules/web/a.md", "skills/claude-split/notes.md", "agents/a.md")
    assert alarms(repo, "prefix-check", {f"claude/{name}": "A" for name in names}) == []


@pytest.mark.parametrize(
    ("files", "found"),
    [
        ({"ai/skills/claude-a/SKILL.md": skill("a"), "ai/skills/claude-a/codex-b": ""}, ["FAIL", "ai/skills/claude-a"]),
        ({"ai/scripts/codex-setup.sh": ""}, ["FAIL", "ai/scripts/codex-setup.sh"]),
        ({"ai/skills/codex-a": Link("/elsewhere")}, ["FAIL", "ai/skills/codex-a"]),
        ({"ai/memory/private/claude-a.md": ""}, ["WARN", "ai/memory/private/claude-a.md"]),
        ({"ai/rules/gemini-a.md": "", "gemini/settings.json": "{}"}, ["FAIL", "ai/rules/gemini-a.md"]),
        ({"ai/rules/gemini-a.md": "", "ai/rules/about-claude-a.md": "", "ai/claudette.md": ""}, None),
    ],
)
def test_a_prefix_in_the_shared_tier(repo, files, found):
    assert alarms(repo, "prefix-check", files) == ([" prefix-in-shared ".join(found)] if found else [])


@pytest.mark.parametrize(
    ("path", "content", "level"),
    [
        ("codex/skills/codex-b/SKILL.md", skill('"bisect" # quoted').replace("\n", "\r\n"), "FAIL"),
        ("claude/skills/claude-z/SKILL.md", skill("split"), "FAIL"),
        ("ai/skills/second/SKILL.md", skill("bisect"), "FAIL"),
        ("ai/skills/private/a/SKILL.md", skill("split"), "WARN"),
        ("ai/skills/bisect/examples/SKILL.md", skill("bisect"), None),
        ("claude/skills/claude-b", Link("../../ai/skills/bisect"), None),
        ("claude/skills/claude-b/SKILL.md", "name: bisect\n", None),
    ],
)
def test_a_name_is_unique_for_each_tool(repo, path, content, level):
    assert alarms(repo, "prefix-check", {path: content}) == ([f"{level} skill-name-duplicate {path}"] if level else [])


def test_either_side_of_a_clash_answers_for_it(repo):
    repo.commit(TIERS).stage({"ai/skills/bisect/SKILL.md": skill("split")})
    assert repo.check("prefix-check --changed").alarms == [
        f"FAIL skill-name-duplicate {tool}/skills/{tool}-split/SKILL.md" for tool in ("claude", "codex")
    ]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("Pass a subagent_type.\n\nThen EnterWorktree.\n", 1),
        ("Then run `/context`.\n", 1),
        ("Type /rewind to undo.\n", 1),
        ("A Claude Code hook formats files.\n", 1),
        ("Claude Code's `PreToolUse` hook guards this.\n", 1),
        ("Stay in the read-only sandbox.\n", 1),
        ("Run /compact, and add a PreToolUse hook.\n", None),
        ("---\nallowed-tools: Read, AskUserQuestion\n---\nAsk.\n", None),
        ("---\nallowed-tools:\n  - EnterPlanMode\n---\nCall EnterPlanMode.\n", 5),
        ("Browse with claude-in-chrome.\n", 1),
        ("Add it to `permissions.allow`.\n", 1),
        ("Look in {{TOOL_HOME}}/projects/.\n", 1),
        ("Stay in workspace-write.\n", 1),
        ("Skills are in ~/.agents/skills/.\n", 1),
        ("```toml\n[mcp_servers.docs]\n```\n", 2),
        ("This is for Claude and Codex.\n\nCall EnterPlanMode.\n", 3),
        ("Call EnterPlanMode, or in Codex write the plan out.\n", None),
        ("Delegate:\n\n- with subagent_type\n\n- or `codex exec`\n", None),
        ("### In Claude Code\n\nCall EnterPlanMode.\n\n### In Codex CLI\n\nWrite the plan out.\n", None),
        ("Claude Code: call EnterPlanMode.\n\nCodex: write the plan out.\n", None),
        ("GET `/agents` and use /config/app.toml; open a read-only file.\n", None),
    ],
)
def test_a_shared_file_that_depends_on_one_tool(repo, text, line):
    findings = repo.stage({**TIERS, RULE: text}).check("prefix-check").findings
    assert [(one["rule"], one["line"]) for one in findings] == ([("tier-tool-only", line)] if line else [])


@pytest.mark.parametrize(
    ("twin", "flagged"), [("codex/hooks/ship.md", True), ("codex/skills/codex-ship/SKILL.md", False)]
)
def test_a_command_of_one_tier_is_that_tools_own(repo, twin, flagged):
    files = {RULE: "Finish with `/ship`.\n", "claude/commands/ship.md": "Push.\n", twin: skill("ship")}
    assert alarms(repo, "prefix-check", files) == [f"WARN tier-tool-only {RULE}"] * flagged


def test_the_exempt_files_may_depend_on_one_tool(repo):
    names = ("README.md", "memory/feedback_ai_config_structure.md", "skills/config-audit/SKILL.md", "scripts/a.sh")
    assert alarms(repo, "prefix-check", {f"ai/{name}": "codex exec\n" for name in names}) == []


def test_a_skill_is_portable_only_if_all_its_files_are(repo):
    files = {f"codex/skills/codex-{name}/SKILL.md": skill(name) for name in "ab"}
    files |= {"codex/skills/codex-b/run.sh": "codex exec go\n", "claude/memory/claude-a.md": "Tabs.\n"}
    texts = ("Claude Code 2 drops long lines.", "Subagents do not get CLAUDE.md.", "Ask through `codex exec`.")
    files |= {f"claude/rules/claude-{index}.md": text for index, text in enumerate(texts)}
    assert repo.stage({**TIERS, **files}).check("prefix-check").found == [
        "INFO tier-portable claude/memory/claude-a.md",
        "INFO tier-portable codex/skills/codex-a/SKILL.md",
    ]
