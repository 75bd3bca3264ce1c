import pytest

from tests.support import Link
from tests.support.agents import CODEX_CONFIG, GEMINI_SETTINGS, loading, page

SHARED = ".agents/skills/audit/SKILL.md"
NAMELESS = "---\ndescription: Audits.\n---\n"


@pytest.mark.parametrize(
    ("path", "content", "level"),
    [
        (".claude/skills/audit/Skill.md", page(), "FAIL"),
        (".claude/skills/team/audit/SKILL.md", page(), "FAIL"),
        (".claude/skills/audit.md", page(), "FAIL"),
        (".claude/skills/audit/SKILL.md", "<!-- generated -->\n" + page(), "WARN"),
        (".claude/skills/audit/SKILL.md", "No frontmatter.\n", "WARN"),
        (".claude/commands/audit.md", '---\ndescription: "a" b\n---\n', "WARN"),
        (".codex/skills/audit/SKILL.md", "\ufeff" + page(), "FAIL"),
        (".gemini/skills/audit/SKILL.md", NAMELESS, "FAIL"),
        (SHARED, "No frontmatter.\n", "FAIL"),
        (SHARED, NAMELESS, "WARN"),
        (SHARED, page(name="n" * 65), "WARN"),
        (".cursor/skills/audit/SKILL.md", "No frontmatter.\n", "WARN"),
        (".github/skills/audit/skill.md", page(), "FAIL"),
    ],
)
def test_a_skipped_skill_is_one_finding(repo, path, content, level):
    assert loading(repo.stage({path: content})).found == [f"{level} skill-not-loaded {path}"]


def test_the_finding_names_every_tool_that_skips_it(repo):
    finding = loading(repo.stage({SHARED: "---\nname: audit\n---\n"})).only("skill-not-loaded")
    assert finding["message"] == "Codex and Gemini CLI skip this skill: it has no `description`"


def test_a_shared_skill_fails_for_a_tool_with_configuration_of_its_own(repo):
    assert loading(repo.stage({SHARED: NAMELESS, CODEX_CONFIG: ""})).found == [f"WARN skill-not-loaded {SHARED}"]
    assert loading(repo.stage({GEMINI_SETTINGS: "{}"})).found == [f"FAIL skill-not-loaded {SHARED}"]


def test_codex_follows_a_linked_folder_but_not_a_linked_file(repo):
    repo.stage({"skills/audit/SKILL.md": page(), ".codex/skills/audit": Link("../../skills/audit")})
    assert loading(repo).found == []
    repo.commit({".codex/skills/audit": None}).stage(
        {".codex/skills/a/SKILL.md": Link("../../../skills/audit/SKILL.md")}
    )
    assert loading(repo, "--changed").found == ["FAIL skill-not-loaded skills/audit/SKILL.md"]


def test_editing_the_target_of_a_link_brings_the_skill_into_scope(repo):
    repo.commit({"skills/audit/SKILL.md": page(), ".gemini/skills/audit": Link("../../skills/audit")})
    repo.stage({"skills/audit/SKILL.md": NAMELESS})
    assert loading(repo, "--changed").found == ["FAIL skill-not-loaded skills/audit/SKILL.md"]


@pytest.mark.parametrize("link", [".codex/skills", ".codex/skills/team"])
def test_a_linked_root_or_group_is_followed_into_scope(repo, link):
    repo.commit({"skills/audit/SKILL.md": page(), link: Link("../" * link.count("/") + "skills")})
    repo.stage({"skills/audit/SKILL.md": "No frontmatter.\n"})
    assert loading(repo, "--changed").found == ["FAIL skill-not-loaded skills/audit/SKILL.md"]


def test_what_is_not_meant_as_a_skill_is_left_alone(repo):
    files = {
        ".claude/skills/plain/SKILL.md": NAMELESS,
        ".claude/skills/plain/templates/new/SKILL.md": "---\n{{name}}\n",
        ".claude/skills/README.md": page(name="README"),
        ".claude/skills/SKILL_TEMPLATE.md": page(name="your-skill"),
        ".claude/skills/_archive/old/SKILL.md": page(),
        ".claude/skills/kit/.claude-plugin/plugin.json": "{}",
        ".claude/skills/kit/skills/a/SKILL.md": page(),
        ".claude/skills/team/audit/SKILL.md": page(),
        ".claude/skills/audit": Link("team/audit"),
    }
    assert loading(repo.stage(files)).found == []
