import pytest

from tests.support.agents import found, page

RULE = {".claude/rules/style.md": "Be brief.\n"}


@pytest.mark.parametrize(
    ("text", "files", "count"),
    [
        ("Read `.Codex/rules/style.md`, then `.Codex/rules/`.", RULE, 1),
        ("Read .Codex/rules/style.md.", RULE, 1),
        ("Read `.Codex/rules/other.md`.", RULE, 0),
        ("Read `~/.Codex/rules/style.md`.", RULE, 0),
        ("Read `.claude/rules/style.md`, not `.Codex/rules/style.md`.", RULE, 0),
        ("Read `.Codex/rules/style.md`.", {**RULE, ".Codex/rules/style.md": "Be kind.\n"}, 0),
    ],
)
def test_a_folder_that_a_replacement_made_up(repo, text, files, count):
    assert len(found(repo.commit({"AGENTS.md": text, **files}), "path-tool-renamed")) == count


def test_a_copied_skill_is_sent_to_its_own_copy(repo):
    scripts = {f"{home}/skills/audit/run.sh": "make\n" for home in (".claude", ".agents")}
    repo.commit({".agents/skills/audit/SKILL.md": page() + "```sh\nsh .Codex/skills/audit/run.sh\n```\n", **scripts})
    assert found(repo, "path-tool-renamed")[0]["remedy"].endswith("here `.agents/`.")
