import pytest

from tests.support import Link
from tests.support.agents import CODEX_CONFIG, codex_agent, loading, page

CLAUDE, CODEX, GEMINI = ".claude/agents/audit.md", ".codex/agents/audit.toml", ".gemini/agents/audit.md"
PRELOADS = page("skills: [lint]")
LINT = page(name="lint")


@pytest.mark.parametrize(
    ("path", "content", "verdict", "label", "line"),
    [
        (CLAUDE, "---\ndescription: Audits.\n---\n", "FAIL agent-not-loaded", None, 1),
        (CLAUDE, page("model: a", "  b: c"), "FAIL agent-not-loaded", None, 5),
        (CLAUDE, page("allowed-tools: Read"), "WARN agent-key-ignored", "IGNORED_FRONTMATTER", 4),
        (CLAUDE, page("tools: Read, read_file"), "WARN agent-unknown-tool", "INVALID_TOOL", 4),
        (GEMINI, page("color: red"), "FAIL agent-not-loaded", "IGNORED_FRONTMATTER", 4),
        (GEMINI, page("memory: project"), "FAIL agent-not-loaded", "MEMORY_SCHEMA_MISMATCH", 4),
        (GEMINI, page("tools: [Bash]"), "FAIL agent-not-loaded", "INVALID_TOOL", 4),
        (GEMINI, page("tools: [brand_new]"), "WARN agent-not-loaded", "INVALID_TOOL", 4),
        (GEMINI, page("brand_new: 1"), "WARN agent-not-loaded", "IGNORED_FRONTMATTER", 4),
        (GEMINI, Link("../../docs/audit.md"), "FAIL agent-not-loaded", None, None),
        (CODEX, codex_agent('memory = "project"'), "FAIL agent-not-loaded", "MEMORY_SCHEMA_MISMATCH", 4),
        (CODEX, codex_agent('tools = ["Read"]'), "FAIL agent-not-loaded", "INVALID_TOOL", 4),
        (CODEX, codex_agent("[mcp_servers.a]", 'command = "x"'), "FAIL agent-key-ignored", "IGNORED_FRONTMATTER", 4),
        (CODEX, codex_agent('sandbox_mode = "read-only"'), "WARN agent-key-ignored", "IGNORED_FRONTMATTER", 4),
        (CODEX_CONFIG, '[agents.a]\nconfig_file = "gone.toml"\n', "FAIL agent-not-loaded", None, 1),
    ],
)
def test_a_faulty_agent_is_one_finding(repo, path, content, verdict, label, line):
    run = loading(repo.stage({path: content, "docs/audit.md": page()}))
    assert run.found == [f"{verdict} {path}"]
    assert (run.findings[0]["label"], run.findings[0]["line"]) == (label, line)


def test_sound_agents_and_notes_are_left_alone(repo):
    files = {
        CLAUDE: page("tools: Read, Bash(git add, git rm), mcp__db__*, Task, Novel", "color: red"),
        ".claude/agents/README.md": "# Agents\n",
        ".claude/agents/guide.md": "---\ntitle: How to write one\n---\n",
        GEMINI: page("tools: [glob, mcp_db_*]"),
        ".gemini/agents/_draft.md": page("color: red"),
        CODEX: codex_agent('model_reasoning_effort = "high"'),
        ".driftgate.toml": '[extra-tools]\nclaude = ["Novel"]\n',
    }
    assert loading(repo.stage(files)).found == []


def test_a_new_agent_that_takes_anothers_name(repo):
    repo.commit({CLAUDE: page()}).stage({".claude/agents/a.md": page()})
    assert loading(repo, "--changed").found == [f"FAIL agent-not-loaded {CLAUDE}"]


@pytest.mark.parametrize(
    ("files", "found"),
    [
        ({".claude/skills/lint/SKILL.md": LINT}, []),
        ({".claude/skills/other/SKILL.md": LINT}, []),
        ({".claude/commands/lint.md": "Lint.\n"}, []),
        ({".agents/skills/lint/SKILL.md": LINT, ".gitignore": ".claude/skills\n"}, []),
        ({".agents/skills/lint/SKILL.md": LINT}, [f"FAIL agent-skill-missing {CLAUDE}"]),
        ({}, [f"WARN agent-skill-missing {CLAUDE}"]),
        (
            {".claude/skills/lint/SKILL.md": page("disable-model-invocation: true")},
            [f"WARN agent-skill-missing {CLAUDE}"],
        ),
        ({".claude/skills/lint/SKILL.md": LINT, CODEX: codex_agent()}, [f"FAIL agent-skill-missing {CODEX}"]),
        ({".claude/skills/lint/SKILL.md": LINT, ".codex/skills/lint/SKILL.md": LINT, CODEX: codex_agent()}, []),
    ],
)
def test_preloaded_skills(repo, files, found):
    assert loading(repo.stage({CLAUDE: PRELOADS, **files})).found == found


@pytest.mark.parametrize("after", [None, page(name="renamed")])
def test_taking_away_a_preloaded_skill_fails(repo, after):
    repo.commit({CLAUDE: PRELOADS, ".claude/skills/x/SKILL.md": LINT}).stage({".claude/skills/x/SKILL.md": after})
    finding = loading(repo, "--changed").only("agent-skill-missing")
    assert (finding["level"], finding["label"], finding["line"]) == ("FAIL", "MISSING_PRELOADED_SKILL", 4)
