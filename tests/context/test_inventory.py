import pytest

from driftgate.analysis.instructions.inventory import context_files
from driftgate.analysis.instructions.load import loads
from driftgate.analysis.instructions.sources import tools_in_use
from driftgate.tools import COMPARED, TOOL_FOLDERS
from tests.support import Link


def inventory(repo):
    with repo.project() as project:
        return {file.path: file for file in context_files(project)}


def loaded(repo):
    with repo.project() as project:
        return {load.tool.name: {file.path: file.tokens for file in load.files} for load in loads(project)}


def test_context_files_are_found_at_any_depth_and_only_where_a_tool_looks(repo):
    wanted = [
        *("AGENTS.md", "a/b/CLAUDE.md", "a/.claude/rules/x/y.md", "a/GEMINI.md", ".cursor/rules/a.mdc", "a/TEAM.md"),
        *(".github/instructions/a.instructions.md", ".clinerules/a.txt", ".windsurf/rules/a.md", "b/GUIDE.md"),
    ]
    others = [
        *("docs/agents.md", "NOT-CLAUDE.md", ".cursor/rules/b.md", ".clinerules/workflows/a.md", "GUIDE.md"),
        *("tests/fixtures/CLAUDE.md", "old/AGENTS.md", "skills/a/SKILL.md", "skills/a/AGENTS.md"),
    ]
    settings = {
        ".gemini/settings.json": '{"context": {"fileName": "TEAM.md"}}',
        ".codex/config.toml": 'project_doc_fallback_filenames = ["GUIDE.md"]',
        ".driftgate.toml": 'exclude = ["old/"]',
    }
    repo.commit({**dict.fromkeys([*wanted, *others], "Text.\n"), **settings})
    assert sorted(inventory(repo)) == sorted(wanted)


def test_a_file_counts_once_and_knows_what_brings_it_in(repo):
    links = {"AGENTS.md": Link("ai/main.md"), "CLAUDE.md": Link("AGENTS.md")}
    repo.commit({**links, "ai/main.md": "@a.md @data.json\n", "ai/a.md": "@b.md", "ai/b.md": "", "ai/data.json": ""})
    files = inventory(repo)
    assert sorted(files) == ["ai/a.md", "ai/b.md", "ai/main.md"]
    assert files["ai/main.md"].names == ("AGENTS.md", "CLAUDE.md")
    assert files["ai/b.md"].via == ("ai/a.md", "AGENTS.md")


def test_a_linked_tool_folder_is_entered(repo):
    repo.commit({".claude": Link("ai"), "ai/rules/a.md": "A.\n"})
    assert inventory(repo)["ai/rules/a.md"].names == (".claude/rules/a.md",)


def test_a_parent_commit_has_its_own_files(repo):
    repo.commit({"CLAUDE.md": "@a.md\n", "a.md": "A.\n"}).stage({"CLAUDE.md": "Nothing.\n"})
    with repo.project(changed=True) as project:
        assert [file.path for file in context_files(project.parents[0])] == ["CLAUDE.md", "a.md"]


def test_agents_md_brings_no_tool_into_use_but_is_measured(repo):
    repo.commit({"AGENTS.md": "x" * 40_000})
    with repo.project() as project:
        assert tools_in_use(project) == ()
    assert loaded(repo) == {"codex": {"AGENTS.md": 32768 // 4}}


def test_claude_loads_unscoped_rules_and_the_imports_of_scoped_ones(repo):
    repo.commit(
        {
            "AGENTS.md": "Switched off.\n",
            "CLAUDE.md": "---\na: b\n---\n1234567\n<!-- costs nothing at all -->",
            "web/CLAUDE.md": "Later.\n",
            ".claude/rules/all.md": "---\nglobs: '*.ts'\n---\n1234",
            ".claude/rules/some.md": "---\npaths: '*.ts'\n---\n@../../a.md\n",
            "a.md": "123456789012",
        }
    )
    assert loaded(repo) == {"claude": {"a.md": 3, "CLAUDE.md": 2, ".claude/rules/all.md": 1}}


@pytest.mark.parametrize(
    ("tool", "name", "always", "scoped"),
    [
        ("cursor", ".cursor/rules/{}.mdc", "alwaysApply: true", "globs: **/*.ts"),
        ("copilot", ".github/instructions/{}.instructions.md", 'applyTo: "**"', 'applyTo: "*.ts"'),
        ("cline", ".clinerules/{}.md", "paths: a.ts", "paths: []"),
        ("windsurf", ".windsurf/rules/{}.md", "trigger: always_on", "trigger: manual"),
    ],
)
def test_each_tool_has_its_own_sign_for_always(repo, tool, name, always, scoped):
    rules = {name.format("a"): f"---\n{always}\n---\nOne.", name.format("b"): f"---\n{scoped}\n---\nTwo."}
    repo.commit({"AGENTS.md": "Be kind.", **rules})
    assert loaded(repo) == {tool: {"AGENTS.md": 2, name.format("a"): 1}}


def test_the_estimate_can_count_lines(repo):
    repo.commit({"GEMINI.md": "a\nb\nc", ".driftgate.toml": 'budgets.token-estimate = "lines"'})
    assert loaded(repo) == {"gemini": {"GEMINI.md": 12}}


@pytest.mark.parametrize("tool", COMPARED, ids=lambda tool: tool.name)
def test_the_folder_table_has_every_place_that_a_reader_knows(tool):
    places = {*tool.skills.homes, *filter(None, map(tool.home, ("agent", "command")))}
    assert places <= {f"{folder}/{kind}" for folder, kinds in TOOL_FOLDERS.items() for kind in kinds}
