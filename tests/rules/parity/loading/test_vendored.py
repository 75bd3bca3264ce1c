import json
from hashlib import sha256

import pytest

from driftgate.analysis.vendored import locked_skill
from tests.support import Link
from tests.support.agents import loading, page

LOCK, FOLDER = "skills-lock.json", ".agents/skills/audit"
SKILL = f"{FOLDER}/SKILL.md"
# In the installer's order, which is not that of the bytes.
FILES = {"_notes.md": "N\n", "agents/a-b.yaml": "1\n", "agents/a.yaml": "2\n", "SKILL.md": page(), "z.md": "Z\n"}
HASH = sha256("".join(name + text for name, text in FILES.items()).encode()).hexdigest()
INSTALLED = {f"{FOLDER}/{name}": text for name, text in FILES.items()}


def lock(name="audit", **entry):
    entry = {"source": "example/skills", "sourceType": "github", "computedHash": HASH, **entry}
    return json.dumps({"version": 1, "skills": {name: entry}}, indent=2)


@pytest.mark.parametrize("text", ["<<<<<<< HEAD\n" + lock(), "\ufeff" + lock()])
def test_a_lock_that_does_not_parse(repo, text):
    assert loading(repo.stage({LOCK: text}), "--changed").found == [f"FAIL skill-lock-unreadable {LOCK}"]


@pytest.mark.parametrize("text", ["", "[]", '{"skills": []}', '{"skills": {"audit": 1, "..": {}}}'])
def test_an_empty_file_or_another_program_s(repo, text):
    assert loading(repo.commit({LOCK: text, **INSTALLED}).stage(dict.fromkeys(INSTALLED)), "--changed").found == []


@pytest.mark.parametrize("top", ["", "web/"])
def test_a_removed_skill_is_reported_at_its_commit_and_after(repo, top):
    repo.commit({top + LOCK: lock("Audit!"), top + SKILL: page()}).stage({top + SKILL: None})
    assert loading(repo, "--changed").found == [f"WARN skill-lock-stale {top}{LOCK}"]
    assert loading(repo.commit()).only("skill-lock-stale")["line"] == 4


@pytest.mark.parametrize(
    "beside", [{".gitignore": ".agents/\n"}, {".kiro/skills/audit/SKILL.md": page()}, {LOCK: "{}"}]
)
def test_a_skill_that_is_ignored_moved_or_unlocked_is_not_stale(repo, beside):
    repo.commit({LOCK: lock(), SKILL: page()}).stage({SKILL: None, **beside})
    assert loading(repo, "--changed").found == []


def test_a_team_may_commit_only_the_lock(repo):
    assert loading(repo.commit({LOCK: lock()})).found == []


@pytest.mark.parametrize(
    ("edit", "path"),
    [({SKILL: page("license: MIT")}, SKILL), ({f"{FOLDER}/z.md": None}, SKILL), ({f"{FOLDER}/y": ""}, f"{FOLDER}/y")],
)
def test_an_edit_is_reported_once(repo, edit, path):
    repo.commit({LOCK: lock(), **INSTALLED}).stage(edit)
    assert loading(repo, "--changed").found == [f"WARN vendored-skill-edited {path}"]
    assert loading(repo.commit().stage({SKILL: page("license: BSD")}), "--changed").found == []


def test_an_update_is_no_edit(repo):
    repo.commit({LOCK: lock(), **INSTALLED}).stage({LOCK: lock(computedHash="0"), SKILL: page("license: MIT")})
    assert loading(repo, "--changed").found == []


def test_which_paths_the_installer_owns(repo):
    others = {".claude/skills/audit": Link(f"../../{FOLDER}"), ".agents/skills/own/SKILL.md": page(), "audit/a.md": ""}
    with repo.commit({LOCK: lock(), **INSTALLED, **others}).project() as project:
        owned = [SKILL, f"{FOLDER}/agents/a.yaml", ".claude/skills/audit/SKILL.md"]
        assert [path for path in (*owned, *others, LOCK) if locked_skill(project, path)] == [
            *owned,
            ".claude/skills/audit",
        ]


def test_the_source_of_a_local_skill_is_the_team_s_own(repo):
    files = {LOCK: lock(sourceType="local"), "src/audit/SKILL.md": page(), FOLDER: Link("../../src/audit")}
    with repo.commit(files).project() as project:
        assert locked_skill(project, "src/audit/SKILL.md") is None
