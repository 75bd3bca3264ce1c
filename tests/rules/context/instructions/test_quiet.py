"""Ordinary files that other linters have been reported to flag or rewrite, and input that is merely odd."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st


@pytest.mark.parametrize(
    "files",
    [
        {"CLAUDE.md": "# Shop\n\nPrices are in cents.\n"},
        {"CLAUDE.md": '## Critical\n\nFile a note when somebody says "we should fix that".\n'},
        {"CLAUDE.md": "# Shop\r\n\r\nThe cart is ui/cart.tsx here.\r\n", "ui/cart.tsx": "", "ui/cart.ts": ""},
        {"CLAUDE.md": "Yours is `CLAUDE.local.md`. @CLAUDE.local.md\n", ".gitignore": "CLAUDE.local.md\n"},
    ],
)
def test_nothing_is_reported_and_nothing_is_rewritten(repo, files):
    before = repo.commit(files).contents()
    assert repo.check("driftgate check --fix").alarms == []
    assert repo.contents() == before


def test_a_file_in_utf16_is_named_and_silences_the_rest(repo):
    repo.commit({"AGENTS.md": "Be kind.\n", "CLAUDE.md": "@AGENTS.md\n".encode("utf-16")})
    assert repo.check("context-check").found == ["WARN input-refused CLAUDE.md"]


PIECES = [
    *("@", "@a.md", "@./", "../", "`", "```", "\n", "\n\n", "\r", " ", "- ", "# ", "|", "|-|", "<!--", "-->", "*", "["),
    *("](", ".", ":", "never ", "use ", "not ", "npm ", "-g ", "run ", "test", "&&", "cd ", "tabs", "---\n", "\u00e9"),
]
texts = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


@settings(derandomize=True, max_examples=40, deadline=None, suppress_health_check=list(HealthCheck))
@given(canonical=texts, bridge=texts)
def test_any_text_gives_findings_within_the_file(repo, check, canonical, bridge):
    files = {"AGENTS.md": canonical, "CLAUDE.md": bridge, "GEMINI.md": bridge, "MEMORY.md": bridge}
    repo.write(files)
    for finding in check().findings:
        assert (finding["line"] or 1) <= files[finding["path"]].count("\n") + 1
