import pytest

NOTES = ".claude/agent-memory-local/scout/MEMORY.md"


def test_only_rules_that_no_context_file_has_are_unpromoted(repo, check):
    memory = "- The cache is slow.\n- **Never** skip the linter.\n- Always pin versions.\n- Use the staging bucket.\n"
    repo.commit({"MEMORY.md": memory, "CLAUDE.md": "@a.md\n", "a.md": "Before a commit, never skip the linter.\n"})
    finding = check().only("memory-unpromoted")
    assert (finding["line"], finding["message"]) == (
        3,
        "no context file has `Always pin versions`, nor 1 more rule here",
    )


def test_a_page_about_memory_is_no_memory(repo, check):
    repo.commit({"docs/MEMORY.md": "Always free what you allocate.\n"})
    assert check().found == []


@pytest.mark.parametrize("path", [NOTES, ".claude/settings.local.json", "web/CLAUDE.local.md"])
def test_a_personal_file_in_git_warns(repo, check, path):
    repo.stage({path: "{}\n"})
    assert check("--changed").found == [f"WARN memory-tracked {path}"]


def test_local_memory_on_disk_must_be_ignored(repo, check):
    repo.commit({"a.py": ""}).write({NOTES: "Notes.\n", "CLAUDE.local.md": "Mine.\n"})
    assert check().found == ["WARN memory-tracked .claude/agent-memory-local"]
    repo.write({".gitignore": ".claude/agent-memory-local/\n"})
    assert check().found == []


def test_shared_memory_is_only_noted(repo, check):
    repo.commit({".claude/agent-memory/scout/MEMORY.md": "Notes.\n"})
    assert check().found == ["INFO memory-tracked .claude/agent-memory/scout/MEMORY.md"]
