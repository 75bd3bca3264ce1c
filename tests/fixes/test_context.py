"""The unsafe fixes of instructions, and of copies that have drifted."""

import pytest

from tests.support import Link
from tests.support.agents import CODEX_CONFIG, GEMINI_SETTINGS, page, server
from tests.support.fixes import assert_fixes, assert_left

FIX = "driftgate fix --unsafe"
SHARED = {"AGENTS.md": "Run the tests first.\n"}
OURS, THEIRS = ".claude/skills/audit/SKILL.md", ".agents/skills/audit/SKILL.md"


@pytest.mark.parametrize(
    ("files", "after"),
    [
        ({"CLAUDE.md": "\ufeffBe brief.\r\n"}, {"CLAUDE.md": "\ufeff@AGENTS.md\r\n\r\nBe brief.\r\n"}),
        (
            {".claude/CLAUDE.md": "---\na: b\n---\nBe brief."},
            {".claude/CLAUDE.md": "---\na: b\n---\n@../AGENTS.md\n\nBe brief."},
        ),
        ({"CLAUDE.md": "@AGENTS.md\n", "web/AGENTS.md": "Use hooks.\n"}, {"web/CLAUDE.md": "@AGENTS.md\n"}),
        (
            {GEMINI_SETTINGS: '{"context": {"fileName": "OURS.md"}}'},
            {GEMINI_SETTINGS: '{"context": {"fileName": ["OURS.md", "AGENTS.md"]}}'},
        ),
        ({CODEX_CONFIG: "", "AGENTS.override.md": "\n"}, {"AGENTS.override.md": None}),
    ],
)
def test_a_tool_gets_agents_md(repo, files, after):
    assert_fixes(repo.commit(SHARED | files), FIX, "bridge-missing-reference", after)


def test_a_limit_that_cuts_it_is_raised(repo):
    repo.commit({"AGENTS.md": "Be brief. " * 4000, CODEX_CONFIG: "project_doc_max_bytes = 100 # ours\n"})
    assert_fixes(repo, FIX, "agents-md-truncated", {CODEX_CONFIG: "project_doc_max_bytes = 65536 # ours\n"})


def test_a_file_is_not_made_to_import_itself(repo):
    repo.commit({**SHARED, "CLAUDE.md": "Hi.\n", ".claude/settings.json": '{"claudeMdExcludes": ["**/*.md"]}'})
    before = repo.contents()
    assert (repo.run(FIX).code, repo.contents()) == (0, before)


def test_two_files_are_not_made_to_import_each_other(repo):
    repo.commit(
        {"AGENTS.md": "".join(f"Rule {n}.\n" for n in range(12)) + "\n@CLAUDE.md\n", "CLAUDE.md": "Be brief.\n"}
    )
    assert_left(repo, FIX, "bridge-missing-reference", "import each other")


def test_an_import_that_was_written_from_the_top_starts_at_its_file(repo):
    repo.commit({**SHARED, ".claude/CLAUDE.md": "@AGENTS.md\n"})
    assert_fixes(repo, FIX, "import-broken", {".claude/CLAUDE.md": "@../AGENTS.md\n"})


@pytest.mark.parametrize("target", ["docs/a.md", "../docs/a.md", "{root}/docs/a.md"])
def test_a_symlink_starts_at_its_own_folder(repo, target):
    repo.commit({"docs/a.md": "A\n", ".claude/rules/a.md": Link(target.format(root=repo.root))})
    assert_fixes(repo, FIX, "symlink-broken", {".claude/rules/a.md": Link("../../docs/a.md")})


def test_a_flattened_link_is_one_again(repo):
    assert_fixes(
        repo.commit({**SHARED, "CLAUDE.md": "AGENTS.md"}), FIX, "symlink-flattened", {"CLAUDE.md": Link("AGENTS.md")}
    )


@pytest.mark.parametrize(
    ("rule", "old", "new"),
    [
        ("rule-scope-ignored", "globs: src/**", "paths: src/**"),
        ("rule-scope-orphan", "paths: ./src/**", "paths: src/**"),
    ],
)
def test_a_scope_takes_effect(repo, rule, old, new):
    name, text = ".claude/rules/a.md", "---\n{}\n---\nBe brief.\n"
    assert_fixes(repo.commit({name: text.format(old), "src/a.ts": ""}), FIX, rule, {name: text.format(new)})


@pytest.mark.parametrize("flags", ["", "--changed"])
def test_the_other_copies_come_along(repo, flags):
    config = '[mcp_servers.db]\ncommand = "db" # ours\nargs = ["{}"]\n'
    repo.commit(
        {
            OURS: page(),
            THEIRS: page("license: MIT"),
            ".mcp.json": server(command="db", args=["1"]),
            CODEX_CONFIG: config.format(1),
        }
    )
    repo.stage({OURS: page() + "Then report.\n", ".mcp.json": server(command="db", args=["2"])})
    after = {THEIRS: page("license: MIT") + "Then report.\n", CODEX_CONFIG: config.format(2)}
    assert_fixes(repo, f"{FIX} {flags}", "skill-drifted", after)


@pytest.mark.parametrize(
    ("committed", "staged"),
    [({THEIRS: page() + "Only here.\n"}, {}), ({}, {THEIRS: page() + "Another step.\n"})],
    ids=["they differed before", "both are edited"],
)
@pytest.mark.parametrize("flags", ["", "--changed"])
def test_no_copy_is_chosen_by_guess(repo, committed, staged, flags):
    repo.commit({OURS: page(), THEIRS: page(), CODEX_CONFIG: "", **committed})
    assert_left(repo.stage({OURS: page() + "Then report.\n", **staged}), f"{FIX} {flags}", "skill-drifted")


def test_no_import_is_added_to_a_file_that_repeats_most_of_agents_md(repo):
    rules = "".join(f"- Keep the module number {number} free of any side effects.\n" for number in range(12))
    repo.commit({"AGENTS.md": f"{rules}- Run all the tests before you push.\n", "CLAUDE.md": f"{rules}- Be brief.\n"})
    assert_left(repo, "driftgate fix --unsafe", "bridge-missing-reference", "would load twice")
