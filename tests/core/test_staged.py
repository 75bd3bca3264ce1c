"""`--changed` judges what is committed, under any runner or none."""

import pytest

from tests.support import Link, assert_fixes
from tests.support.agents import page, server

CHANGED, FIX = "driftgate check --changed", "driftgate check --changed --fix"
SOUND, BROKEN = server(command="x"), "{,}"
MANIFEST = "ai/AGENTS.manifest"
TIERS = {MANIFEST: "rules/a.md\n", "ai/rules/a.md": "A\n"}


@pytest.mark.parametrize(
    ("staged", "on_disk"), [(BROKEN, SOUND), (SOUND, BROKEN), (BROKEN, None), (BROKEN, "x" * 5_000_000)], ids=range(4)
)
def test_the_staged_content_counts(repo, staged, on_disk):
    repo.commit({".mcp.json": server(command="old")}).stage({".mcp.json": staged}).write({".mcp.json": on_disk})
    assert repo.check(CHANGED).found == ["FAIL config-unreadable .mcp.json"] * (staged == BROKEN)


def test_base_reads_the_work_tree(repo):
    repo.commit({".mcp.json": SOUND}).stage({".mcp.json": BROKEN}).write({".mcp.json": f"{SOUND}\n"})
    assert repo.check("driftgate check --base HEAD").found == []


def test_a_named_file_that_is_not_staged_is_read_as_it_is(repo):
    repo.commit({".mcp.json": SOUND}).stage({"a.py": ""}).write({".mcp.json": BROKEN})
    assert repo.check(f"{CHANGED} .mcp.json").found == ["FAIL config-unreadable .mcp.json"]


def test_a_port_that_is_not_added_does_not_let_the_drift_in(repo):
    copies = (".claude/skills/audit/SKILL.md", ".agents/skills/audit/SKILL.md")
    repo.commit(dict.fromkeys(copies, page())).stage({copies[0]: page() + "More.\n"})
    repo.run("driftgate port skill audit --from claude --write")
    assert f"git add {copies[1]}" in repo.check(CHANGED).only("skill-drifted")["remedy"]
    assert repo.stage().check(CHANGED).found == []


def test_the_staged_target_of_a_link_counts(repo):
    repo.commit({"AGENTS.md": "A\n"}).stage({"CLAUDE.md": Link("gone.md")}).write({"CLAUDE.md": Link("AGENTS.md")})
    assert repo.check(CHANGED).found == ["FAIL symlink-broken CLAUDE.md"]


def test_an_encrypted_file_is_read_from_the_work_tree(repo):
    repo.git("config", "filter.secret.clean", "tr 'a-z{}' 'b-za[]'")
    repo.stage({".gitattributes": ".mcp.json filter=secret\n", ".mcp.json": SOUND})
    assert repo.git("show", ":.mcp.json") != SOUND
    assert repo.check(CHANGED).found == []


def test_a_fix_keeps_the_line_ends_of_a_checkout_that_converts_them(repo):
    repo.git("config", "core.autocrlf", "true")
    repo.commit({**TIERS, MANIFEST: "rules/a.md\r\n"}).stage({"ai/rules/b.md": "B\n"})
    assert_fixes(repo, FIX, "manifest-unlisted", {MANIFEST: "rules/a.md\r\nrules/b.md\r\n"})


def test_a_fix_that_is_written_but_not_staged_stops_the_next_attempt(repo):
    repo.commit(TIERS).stage({"ai/rules/b.md": "B\n"}).run(FIX)
    again = repo.check(FIX)
    assert (again.code, f"git add {MANIFEST}" in again.only("manifest-unlisted")["remedy"]) == (1, True)
    assert repo.stage().run(FIX) == (0, "", "")


def test_a_fix_never_overwrites_an_unstaged_edit(repo):
    before = repo.commit(TIERS).stage({"ai/rules/b.md": "B\n"}).write({MANIFEST: "# mine\nrules/a.md\n"}).contents()
    run = repo.check(FIX)
    assert (run.code, "not staged" in run.only("manifest-unlisted")["remedy"], repo.contents()) == (1, True, before)


def test_a_range_is_judged_from_its_end_and_nothing_is_fixed_elsewhere(repo, monkeypatch):
    repo.commit({**TIERS, "AGENTS.md": "See `src/a.py`.\n", "src/a.py": "", "src/b.py": "b"}).git(
        "checkout", "-qb", "topic"
    )
    repo.commit({"src/a.py": None, "ai/rules/b.md": "B\n"}).git("checkout", "-q", "main")
    before = repo.contents()
    monkeypatch.setenv("PRE_COMMIT_FROM_REF", "main")
    monkeypatch.setenv("PRE_COMMIT_TO_REF", "topic")
    assert repo.check(FIX).alarms == ["FAIL path-stale AGENTS.md", "WARN manifest-unlisted ai/rules/b.md"]
    assert repo.contents() == before


BUILT = {".mcp.json": server(command="node", args=["web/build/s.js"]), "CLAUDE.md": "@./old-fault.md\n", "web/a": ""}


@pytest.mark.parametrize("name", [".gitignore", "web/.gitignore"])
@pytest.mark.parametrize("new", ["dist/\n", "build/\n!build/\n", None])
def test_an_edit_to_gitignore_is_told_what_it_breaks_and_no_more(repo, name, new):
    repo.commit({**BUILT, name: "build/\n"}).stage({name: new})
    assert repo.check(CHANGED).alarms == ["FAIL mcp-command-missing .mcp.json"]


def test_the_staged_gitignore_counts(repo):
    repo.commit({"a": ""}).stage({".mcp.json": BUILT[".mcp.json"], ".gitignore": "\n"}).write(
        {".gitignore": "build/\n"}
    )
    assert repo.check(CHANGED).alarms == ["FAIL mcp-command-missing .mcp.json"]


def test_a_sparse_checkout_has_the_ignore_rules_of_a_plain_one(repo):
    plain = repo.commit({**BUILT, "web/.gitignore": "build/\n", "api/a": ""}).check().findings
    repo.git("sparse-checkout", "set", "--cone", "api")
    assert repo.check().findings == plain
