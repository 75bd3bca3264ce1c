"""Files that are read in another place or another way than their folder suggests."""

import json

import pytest

from tests.support.agents import page

MANIFEST = {"name": "kit", "version": "1.0.0", "description": "A kit."}


@pytest.mark.parametrize(
    ("fields", "alarms"), [({"commands": ["./skills/"]}, []), ({}, ["FAIL skill-not-loaded skills/tag.md"])]
)
def test_a_plugin_lists_its_loose_skills_as_commands(repo, fields, alarms):
    repo.commit({".claude-plugin/plugin.json": json.dumps({**MANIFEST, **fields}), "skills/tag.md": page(name="tag")})
    assert repo.check().alarms == alarms


@pytest.mark.parametrize(
    ("folder", "first", "later"),
    [(".claude/config/global", "WARN", "INFO"), (".claude", "FAIL", "FAIL"), ("app", "FAIL", "FAIL")],
)
def test_an_import_in_a_file_that_is_kept_for_the_home_folder(repo, folder, first, later):
    repo.commit({f"{folder}/CLAUDE.md": "@./rules/style.md\n", f"{folder}/settings.json": "{}\n"})
    assert f"{first} import-broken {folder}/CLAUDE.md" in repo.check().found
    assert f"{later} import-broken {folder}/CLAUDE.md" in repo.age().check().found


@pytest.mark.parametrize(
    ("pages", "level"),
    [
        ({"README.md": "My notes."}, "INFO"),
        ({"README.md": "For Codex too."}, "WARN"),
        ({"README.md": "Run `npx skills add a/b`."}, "WARN"),
        ({"README.md": "For Codex too.", "AGENTS.md": "Read skills/tag/SKILL.md."}, "INFO"),
    ],
)
def test_a_catalogue_is_for_the_tools_that_it_names(repo, pages, level):
    repo.commit({"skills/tag/SKILL.md": "---\n## name: tag\nTag it.\n", "skills/audit/SKILL.md": page(), **pages}).age()
    assert f"{level} skill-not-loaded skills/tag/SKILL.md" in repo.check().found


@pytest.mark.parametrize(("topic", "count"), [("A SKILL.md is short. " * 5, 0), ("", 1)])
def test_a_guide_to_writing_skills_names_files_of_other_skills(repo, topic, count):
    repo.commit({".claude/skills/audit/SKILL.md": f"{page()}{topic}\n\nRead `references/patterns.md`.\n"})
    assert len(repo.check().alarms) == count


@pytest.mark.parametrize(("step", "count"), [("Read `.codex/prompts/terms.md`.\n", 0), ("", 1)])
def test_a_file_that_a_skill_has_the_agent_read(repo, step, count):
    repo.commit(
        {
            ".codex/config.toml": "",
            ".codex/prompts/terms.md": "Terms.\n",
            ".agents/skills/audit/SKILL.md": page() + step,
        }
    )
    assert len(repo.check().alarms) == count


@pytest.mark.parametrize(("order", "count"), [("Always read the nested `AGENTS.md` files.", 0), ("Be brief.", 1)])
def test_the_agent_is_sent_to_every_folders_instructions(repo, order, count):
    repo.commit({"CLAUDE.md": order, "app/AGENTS.md": "Run the tests first.\n", "app/a.py": ""})
    assert len(repo.age().check().alarms) == count


@pytest.mark.parametrize(
    ("beside", "level"), [({}, "INFO"), ({".codex/config.toml": ""}, "WARN"), ({"README.md": "We use Codex."}, "WARN")]
)
def test_an_installers_shared_folder_is_no_sign_of_another_tool(repo, beside, level):
    lock = json.dumps({"version": 1, "skills": {"tag": {"source": "a/b"}}})
    skills = {f"{home}/skills/tag/SKILL.md": page(name="tag") for home in (".agents", ".claude")}
    repo.commit({"skills-lock.json": lock, **skills, ".claude/skills/audit/SKILL.md": page(), **beside})
    assert repo.check().found == [f"{level} skill-missing .claude/skills/audit/SKILL.md"]


@pytest.mark.parametrize(("skills", "causes", "later"), [(7, 7, 7), (8, 1, 0)])
def test_a_collection_that_came_without_its_files(repo, skills, causes, later):
    repo.commit(
        {f"skills/s{n}/SKILL.md": f"{page(name=f's{n}')}Read `references/steps{n}.md`.\n" for n in range(skills)}
    )
    assert len({one["cause"] for one in repo.check().findings}) == causes
    assert len(repo.age().check().alarms) == later
