"""Instruction files in the wrong letter case."""

import pytest

from tests.support import Link
from tests.support.fixes import assert_fixes

TEXT = "Keep changes small.\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Claude.md", "CLAUDE.md"),
        ("agents.md", "AGENTS.md"),
        ("AGENTS.MD", "AGENTS.md"),
        ("gemini.md", "GEMINI.md"),
        (".claude/claude.md", ".claude/CLAUDE.md"),
        (".github/Copilot-Instructions.md", ".github/copilot-instructions.md"),
    ],
)
def test_it_is_reported_and_renamed(repo, old, new):
    assert repo.commit({old: TEXT}).check().alarms == [f"WARN file-ignored {old}"]
    assert_fixes(repo, "driftgate fix --unsafe", "file-ignored", {old: None, new: TEXT})


@pytest.mark.parametrize(
    "files",
    [
        {"docs/agents.md": TEXT, "docs/Claude.md": TEXT},
        {"agents.md": TEXT, "AGENTS.md": TEXT},
        {"agents.md": TEXT, "AGENTS.md": Link("agents.md")},
        {"agents.md": TEXT, "CLAUDE.md": "@agents.md\n"},
        {"agents.md": TEXT, ".codex/config.toml": 'project_doc_fallback_filenames = ["agents.md"]\n'},
        {"gemini.md": f"---\ntitle: Gemini\n---\n{TEXT}"},
        dict.fromkeys(("agents.md", "index.md", "tools.md", "models.md"), TEXT),
        {"gemini.md": TEXT, ".driftgate.toml": 'platforms = ["claude"]\n'},
    ],
)
def test_a_page_or_a_file_that_is_read_is_left_alone(repo, files):
    assert repo.commit(files).check("driftgate check --select file-ignored").found == []


def test_the_commit_that_adds_it_is_told_after_unrelated_ones(repo):
    repo.commit({"CLAUDE.md": TEXT}).stage({"a.py": ""})
    assert repo.run("driftgate check --changed").out == ""
    assert "file-ignored" in repo.commit().stage({"Agents.md": TEXT}).run("driftgate check --changed").out
