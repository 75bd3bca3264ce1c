"""Packages, catalogues and tiers."""

import json

import pytest

from tests.roots.support import under
from tests.support import layout
from tests.support.agents import CLAUDE_SETTINGS, hook, page

WEB, TAG = "packages/web", "skills/tag/SKILL.md"
CHIME = "claude/hooks/chime.sh"


def test_a_package_owes_nothing_to_the_top(repo):
    repo.commit(layout("three-tools")).commit(under(WEB, {f".claude/{TAG}": page(name="tag")}))
    assert repo.check().alarms == []


def test_the_remedy_for_a_package_works_as_it_is_printed(repo):
    repo.commit(under(WEB, {f".claude/{TAG}": page(name="tag"), ".codex/config.toml": ""}))
    command = repo.check().only("skill-missing")["remedy"].split("`")[1]
    assert repo.run(command, "packages").code == 0
    assert (repo.root / WEB / ".agents" / TAG).is_file()
    assert repo.check().alarms == []


def test_parity_shows_one_root(repo):
    repo.commit(
        {".mcp.json": "{,}", **under(WEB, {f".claude/{TAG}": page(name="tag"), f".agents/{TAG}": page(name="tag")})}
    )
    result = json.loads(repo.run("driftgate parity --root . --format json", WEB).out)
    assert ([row["name"] for row in result["rows"]], result["verdict"]) == (["tag"], "PASS")
    refused = repo.run("driftgate parity --root packages")
    assert (refused.code, f"`{WEB}`" in refused.err) == (2, True)


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("skills/notes/SKILL.md", "# Notes\n", ["WARN"]),
        ("skills/notes/skill.md", page(name="notes"), ["FAIL"]),
        ("skills/writing/notes/SKILL.md", page(name="notes"), []),
        ("skills/.curated/notes/SKILL.md", page(name="notes"), []),
        ("src/skills/notes/SKILL.md", "# Notes\n", []),
        ("game/skills/notes/SKILL.md", "# Notes\n", []),
    ],
)
def test_a_catalogue(repo, path, text, expected):
    repo.commit({TAG: page(name="tag")}).stage({path: text})
    found = repo.check("driftgate check --changed").alarms
    assert found == [f"{level} skill-not-loaded {path}" for level in expected]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"ai/skills/notes/skill.md": page(name="notes")}, ["FAIL skill-not-loaded ai/skills/notes/skill.md"]),
        (
            {"claude/agents/audit.md": "---\nname: audit\n---\nAudit.\n"},
            ["FAIL agent-not-loaded claude/agents/audit.md"],
        ),
        ({CHIME: "#!/bin/sh\n"}, ["FAIL hook-script-not-executable claude/settings.json"]),
        ({CHIME: "#!/bin/sh\n", "ai/lib/modes.sh": 'chmod +x "$HOME"/.claude/hooks/*\n'}, []),
        ({CHIME: None}, []),
        ({"claude/settings.json": "{,}"}, []),
        ({"codex/config.toml.template": 'sandbox_mode = "{{MODE}}"\n'}, []),
        ({"claude/settings.json": hook("BeforeTool")}, ["FAIL hook-never-fires claude/settings.json"]),
    ],
)
def test_a_tier_gets_the_loading_rules_and_leaves_the_rest_to_deploy_check(repo, files, expected):
    repo.commit(layout("tiers")).commit({CHIME: None} if CHIME in files else {"note": ""}).stage(files)
    assert repo.check("parity-check").alarms == expected


def test_a_packages_settings_are_read_from_its_folder(repo):
    repo.commit(under(WEB, {CLAUDE_SETTINGS: hook("Stop", 'sh "$CLAUDE_PROJECT_DIR"/a.sh'), "a.sh": "exit 0\n"}))
    repo.stage({f"{WEB}/a.sh": None})
    assert repo.check("driftgate check --changed").alarms == [f"FAIL hook-script-missing {WEB}/{CLAUDE_SETTINGS}"]
