import pytest

from tests.support import Link

PLACES = [
    "CLAUDE.md",
    "web/AGENTS.md",
    ".claude/rules/deep/a.md",
    ".cursor/rules",
    ".claude/skills",
    ".agents/skills/ship",
    ".agents/skills/ship/SKILL.md",
    ".claude/agents/a.md",
    ".claude",
]


@pytest.mark.parametrize("place", PLACES)
def test_a_dangling_link_fails_and_names_its_target(repo, check, place):
    repo.commit({place: Link("nowhere")})
    assert check().found == [f"FAIL symlink-broken {place}"]
    assert "`nowhere`" in check().findings[0]["message"]


def test_a_loop_fails(repo, check):
    repo.commit({"CLAUDE.md": Link("CLAUDE.md")})
    assert "loop" in check().only("symlink-broken")["message"]


def test_an_absolute_target_warns(repo, check):
    repo.commit({".claude/skills": Link("/Users/someone/skills")})
    assert check().found == ["WARN symlink-broken .claude/skills"]


def test_what_cannot_be_judged_or_is_not_the_projects_own_is_left_alone(repo, check):
    repo.commit(
        {
            ".gitignore": "built/\n",
            ".claude/skills/made": Link("../../built/made"),
            ".claude/skills/beside": Link("../../../other/skill"),
            "tests/fixtures/a/CLAUDE.md": Link("nowhere"),
            "latest": Link("nowhere"),
        }
    )
    assert check().found == []


def test_moving_a_linked_skill_is_stopped_with_the_new_name(repo, check):
    repo.commit({"skills/a/SKILL.md": "Ship it well.\n", ".claude/skills/a": Link("../../skills/a")})
    repo.stage({"skills/a/SKILL.md": None, "skills/b/SKILL.md": "Ship it well.\n"})
    assert "skills/b" in check("--changed").only("symlink-broken")["remedy"]


@pytest.mark.parametrize(
    ("place", "content"),
    [
        ("CLAUDE.md", "AGENTS.md"),
        ("GEMINI.md", "./AGENTS.md\n"),
        (".github/copilot-instructions.md", "../AGENTS.md"),
        (".cursorrules", "AGENTS.md"),
        (".claude/skills", "../skills"),
        (".gemini/skills/a", "../../skills/a"),
    ],
)
def test_a_flattened_link_is_one_finding(repo, check, place, content):
    settings = {".gemini/settings.json": '{"context": {"fileName": "AGENTS.md"}}'} if ".gemini" in place else {}
    repo.commit({"AGENTS.md": "Be kind.\n", "skills/a/SKILL.md": "A.\n", place: content, **settings})
    assert check().found == [f"FAIL symlink-flattened {place}"]


def test_a_word_that_happens_to_name_a_folder_is_no_link(repo, check):
    repo.commit({"CLAUDE.md": "docs\n", "docs/a.md": "A.\n"})
    assert check().found == []


def test_a_link_checked_out_as_text_is_still_a_link(repo, check):
    repo.commit({"AGENTS.md": "Be kind.\n", "CLAUDE.md": Link("AGENTS.md")})
    repo.git("config", "core.symlinks", "false")
    repo.write({"CLAUDE.md": "AGENTS.md"})
    assert check().found == []


@pytest.mark.parametrize(
    ("target", "is_reported"),
    [("../../../kit/a", True), (".", True), ("../../../beside/a", False), ("../../kit/a", False)],
)
def test_a_link_that_climbs_too_far_or_leads_above_itself(repo, target, is_reported):
    repo.commit({"kit/a/SKILL.md": "A\n", ".claude/skills/a": Link(target)})
    found = repo.check("context-check --select symlink-broken").found
    assert found == ["WARN symlink-broken .claude/skills/a"] * is_reported


@pytest.mark.parametrize(("target", "fix"), [("AGENTS.md\n", "safe"), ("gone.md\r\n", None)])
def test_a_line_break_in_the_target_is_named(repo, target, fix):
    finding = repo.commit({"AGENTS.md": "Be kind.\n", "CLAUDE.md": Link(target)}).check().only("symlink-broken")
    assert ("ends in a line break" in finding["message"], finding["fix"]) == (True, fix)
    repo.run("driftgate fix")
    assert str((repo.root / "CLAUDE.md").readlink()) == (target.strip() if fix else target)
