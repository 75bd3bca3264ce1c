"""`fix` does all of what `check` announced, and nothing beside it."""

import json

import pytest

from tests.support.agents import CLAUDE_SETTINGS, GEMINI_SETTINGS, page

PLUGIN = {".claude-plugin/plugin.json": '{"name": "kit", "version": "1.0.0", "description": "Kit."}'}
RULE = ".claude/rules/db.md"


def groups(word):
    return [{"hooks": [{"type": "command", "command": f"echo {word}"}]}]


@pytest.mark.parametrize("path", ["hooks/hooks.json", CLAUDE_SETTINGS])
def test_every_event_is_moved_under_hooks(repo, path):
    events = {"SessionStart": groups("a"), "PreToolUse": groups("b"), "Stop": groups("c")}
    repo.commit({**PLUGIN, path: json.dumps(events)})
    assert "`Stop` stand outside `hooks`" in repo.check().only("config-unreadable")["message"]
    assert repo.run("driftgate fix --unsafe").code == 0
    assert json.loads(repo.read(path).decode()) == {"hooks": events}


@pytest.mark.parametrize("path", ["hooks/hooks.json", GEMINI_SETTINGS])
def test_an_event_beside_hooks_is_reported_and_joins_its_namesake(repo, path):
    repo.commit({**PLUGIN, path: json.dumps({"hooks": {"SessionStart": groups("a")}, "SessionStart": groups("b")})})
    assert "`SessionStart` stands outside `hooks`" in repo.check().only("file-ignored")["message"]
    repo.run("driftgate fix --unsafe")
    assert json.loads(repo.read(path).decode()) == {"hooks": {"SessionStart": groups("a") + groups("b")}}


def test_a_note_is_repaired_only_when_its_rule_is_named(repo):
    repo.commit({"AGENTS.md": "Be brief.\n", GEMINI_SETTINGS: "{}", "CLAUDE.md": "Ask before you push.\n"})
    repo.commit({".driftgate.toml": '[levels]\nbridge-missing-reference = "info"\n'})
    before = repo.contents()
    assert "can fix" not in repo.run("driftgate check -v").out
    assert "Nothing to write." in repo.run("driftgate fix --unsafe").out
    assert repo.contents() == before
    repo.run("driftgate fix --unsafe --select bridge-missing-reference")
    assert "@AGENTS.md" in repo.read("CLAUDE.md").decode()


def test_a_move_is_previewed_as_one(repo):
    repo.commit({".claude/skills/team/audit/SKILL.md": page(), ".claude/skills/team/audit/notes.md": "Unchanged.\n"})
    shown = repo.run("driftgate fix --unsafe --diff").out
    assert "move .claude/skills/team/audit/notes.md -> .claude/skills/audit/notes.md" in shown
    assert "Unchanged." not in shown


def test_the_hook_passes_a_scope_that_fix_has_put_in_force(repo):
    repo.commit({RULE: '---\nglobs: ["db/*.sql", "db/old/*.sql"]\n---\nIndex it.\n', "db/a.sql": ""})
    repo.run("driftgate fix --unsafe")
    assert "paths:" in repo.read(RULE).decode()
    run = repo.stage().check("driftgate check --changed")
    assert (run.code, run.only("rule-scope-orphan")["level"]) == (0, "WARN")


def test_a_rule_that_loads_is_not_given_a_scope_that_matches_nothing(repo):
    text = '---\nglobs: ["db/*.sql"]\n---\nIndex it.\n'
    assert "would never load" in repo.commit({RULE: text}).run("driftgate fix --unsafe").out
    assert repo.read(RULE).decode() == text
    assert repo.stage({RULE: text.replace("globs", "paths")}).check("driftgate check --changed").code == 1


@pytest.mark.parametrize("start", ["- ", "  * ", "1. ", "- **"])
def test_a_path_that_starts_a_list_item_follows_a_rename(repo, start):
    text = f"# Index\n\n{start}docs/guide.v1.md (the guide)\n\n```\n- docs/guide.v1.md\n```\n"
    repo.commit({"AGENTS.md": text, "docs/guide.v1.md": "A line that is long enough for git to follow.\n"})
    repo.git("mv", "docs/guide.v1.md", "docs/manual.md")
    assert repo.check("driftgate check --changed").only("path-stale")["level"] == "FAIL"
    repo.run("driftgate fix --changed")
    assert repo.read("AGENTS.md").decode() == text.replace("guide.v1", "manual", 1)
