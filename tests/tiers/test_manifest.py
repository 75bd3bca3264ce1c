import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support import Link, Repo, assert_fixes
from tests.tiers.dotfiles import MANIFEST, TEMPLATE, TIERS, alarms, edited

LINES = TIERS[MANIFEST]
FIRST = "memory/feedback_ai_config_structure.md"
GIT = TIERS["ai/rules/git.md"]
MISSING = f"FAIL manifest-missing-target {MANIFEST}"

FORMS = {
    "lf": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text.partition("\n")[2],
    "open-ended": lambda text: text.replace("\n", "\r\n").removesuffix("\r\n"),
    "indented": lambda text: text.replace("rules/", "  rules/").replace("style.md", "style.md\t# taste "),
}


def swapped(old, new):
    return edited(MANIFEST, old, new)[MANIFEST]


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
@pytest.mark.parametrize(
    ("rule", "before", "change", "after"),
    [
        ("unlisted", LINES, {"ai/rules/a.md": "A\n"}, swapped("style.md\n", "style.md\nrules/a.md\n")),
        ("missing-target", LINES, {"ai/rules/git.md": None}, swapped("rules/git.md\n", "")),
        ("missing-target", LINES, {"ai/rules/git.md": None, "ai/rules/vcs.md": GIT}, swapped("git.md", "vcs.md")),
        ("order", swapped(f"{FIRST}\n", "") + f"{FIRST}\n", {}, LINES),
        ("duplicate", swapped("PROFILE.md\n", "PROFILE.md\n./PROFILE.md\nPROFILE.md\n"), {}, LINES),
    ],
)
def test_each_fix_keeps_the_form_of_the_manifest(repo, form, rule, before, change, after):
    repo.commit({**TIERS, MANIFEST: form(before)}).stage(change)
    assert_fixes(repo, f"manifest-sync --changed {MANIFEST}", f"manifest-{rule}", {MANIFEST: form(after)})


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_last_line_of_an_open_ended_manifest(repo, newline):
    repo.commit({MANIFEST: f"# c{newline}a.md", "ai/a.md": "A", "ai/b.md": "B"})
    assert_fixes(repo, "manifest-sync", "manifest-unlisted", {MANIFEST: f"# c{newline}a.md{newline}b.md"})
    repo.commit().stage({"ai/b.md": None})
    assert_fixes(repo, "manifest-sync --changed", "manifest-missing-target", {MANIFEST: f"# c{newline}a.md{newline}"})


def test_cr_only_line_ends_are_named(repo):
    run = repo.stage({**TIERS, MANIFEST: LINES.replace("\n", "\r")}).check("manifest-sync")
    assert run.found == [f"WARN input-refused {MANIFEST}"]
    assert "CR-only" in run.findings[0]["message"]


def test_without_the_first_memory_file_there_is_no_order_to_keep(repo):
    assert repo.stage({MANIFEST: "a.md\n", "ai/a.md": "A"}).check("manifest-sync").states["manifest-order"] == "n/a"


def test_the_comment_on_a_dropped_line_stays(repo):
    repo.commit({MANIFEST: "a.md\r\n  a.md  # keep last\r\n", "ai/a.md": "A"})
    assert_fixes(repo, "manifest-sync", "manifest-duplicate", {MANIFEST: "a.md\r\n  # keep last\r\n"})


def test_several_fixes_are_one_write(repo):
    before = f"PROFILE.md\nrules/git.md\nrules/style.md\nmemory/editor.md\n{FIRST} # first\nPROFILE.md\nrules/git.md\n"
    repo.commit({**TIERS, MANIFEST: before})
    repo.stage({"ai/rules/git.md": None, "ai/web/git.md": GIT, "ai/web/a.md": "A", "ai/rules/style.md": None})
    repo.stage({"ai/memory/z.md": "Z", "ai/memory/a b.md": "AB"})
    after = f"PROFILE.md\nweb/git.md\nweb/a.md\n{FIRST} # first\nmemory/editor.md\nmemory/a b.md\nmemory/z.md\n"
    assert_fixes(repo, f"manifest-sync --changed {MANIFEST}", "manifest-missing-target", {MANIFEST: after})


def test_a_linked_manifest_is_fixed_where_it_lives(repo):
    repo.commit({**TIERS, MANIFEST: Link("../order.txt"), "order.txt": LINES + "PROFILE.md\n"})
    assert_fixes(repo, "manifest-sync", "manifest-duplicate", {"order.txt": LINES})


@pytest.mark.parametrize("new", ["ai/skills/bisect/git.md", "claude/rules/claude-git.md", "ai/rules/README.md"])
def test_a_file_that_leaves_the_manifests_reach_loses_its_line(repo, new):
    repo.commit(TIERS).stage({"ai/rules/git.md": None, new: GIT})
    assert_fixes(repo, "manifest-sync --changed", "manifest-missing-target", {MANIFEST: swapped("rules/git.md\n", "")})


def test_a_rename_to_a_name_that_is_listed_drops_the_old_line(repo):
    repo.commit(TIERS).stage({"ai/rules/git.md": None, "ai/rules/vcs.md": GIT, MANIFEST: LINES + "rules/vcs.md\n"})
    after = swapped("rules/git.md\n", "") + "rules/vcs.md\n"
    assert_fixes(repo, "manifest-sync --changed", "manifest-missing-target", {MANIFEST: after})


def test_a_new_first_memory_is_added_in_front(repo):
    repo.commit({**TIERS, MANIFEST: swapped(f"{FIRST}\n", "")})
    assert_fixes(repo, "manifest-sync", "manifest-order", {MANIFEST: LINES})


def test_the_first_memory_is_a_setting(repo):
    repo.commit({**TIERS, ".driftgate.toml": '[tiers]\nfirst-memory = "editor.md"\n'})
    after = swapped(f"{FIRST}\nmemory/editor.md", f"memory/editor.md\n{FIRST}")
    assert_fixes(repo, "manifest-sync", "manifest-order", {MANIFEST: after})


@pytest.mark.parametrize(
    ("files", "found", "remedy"),
    [
        ({"ai/rules/a.json": "{}"}, "WARN manifest-unlisted ai/rules/a.json", "if Codex is to read it"),
        ({"ai/web/a.md": "A"}, "WARN manifest-unlisted ai/web/a.md", "no other entry"),
        ({"ai/rules/a #1.md": "A"}, "WARN manifest-unlisted ai/rules/a #1.md", "Rename"),
        (edited(MANIFEST, "rules/git.md", "#rules/git.md (off)"), "WARN manifest-unlisted ai/rules/git.md", "comment"),
        ({MANIFEST: LINES + "rules/gti.md\nrules/gti.md\n"}, MISSING, "Correct or remove"),
        ({MANIFEST: LINES + "rules/\n"}, MISSING, "one by one"),
        ({"ai/rules/git.md": Link("gone.md")}, MISSING, "remove"),
    ],
)
def test_what_is_the_users_call_gets_no_fix(repo, files, found, remedy):
    before = repo.commit({**TIERS, **files}).contents()
    run = repo.check("manifest-sync")
    assert (run.found, repo.contents()) == ([found], before)
    assert remedy in run.findings[0]["remedy"]


def test_a_listed_file_must_be_added(repo):
    repo.commit(TIERS).stage({MANIFEST: LINES + "rules/new.md\n"}).write({"ai/rules/new.md": "N"})
    assert "git add ai/rules/new.md" in repo.check("manifest-sync --changed").only("manifest-missing-target")["remedy"]


def test_a_file_that_becomes_private_keeps_its_line(repo):
    repo.commit(TIERS).git("rm", "-q", "ai/rules/git.md")
    repo.stage({".gitignore": TIERS[".gitignore"] + "git.md\n"})
    assert repo.check("manifest-sync --changed").found == []


def test_what_the_manifest_is_not_for(repo):
    names = ("lib/a.md", "scripts/a.md", "skills/a.md", ".notes/a.md", "rules/.a.md", "rules/README.md")
    files = {f"ai/{name}": "A" for name in (*names, "memory/private/b.md")}
    files |= {"ai/rules/alias.md": Link("git.md"), "ai/memory/private/hosts.md": None}
    assert alarms(repo, "manifest-sync", files) == []


NAMES = st.sampled_from([FIRST, "memory/a.md", "memory/b.md", "rules/a.md", "rules/b.md", "web/a.md", "a.md"])


@settings(derandomize=True, max_examples=20, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(NAMES, max_size=7), st.sets(NAMES, min_size=2), st.dictionaries(NAMES, st.none() | NAMES, max_size=3))
def test_one_run_converges(tmp_path_factory, listed, present, moves):
    repo = Repo(tmp_path_factory.mktemp("repo"))
    repo.commit({MANIFEST: "".join(f"{name}\n" for name in listed), **{f"ai/{name}": name * 9 for name in present}})
    for old, new in moves.items():
        repo.write({f"ai/{old}": None, **({f"ai/{new}": old * 9} if new else {})})
    repo.stage().check(f"manifest-sync --changed {MANIFEST}")
    assert repo.check(f"manifest-sync --changed {MANIFEST}").json["summary"]["fixed"] == 0


def sized(body, cap="project_doc_max_bytes = 20\n"):
    return {MANIFEST: "a.md\nmemory/private/p.md\n", "ai/a.md": body, TEMPLATE: cap, ".gitignore": "private\n"}


@pytest.mark.parametrize(
    ("files", "found"),
    [
        (sized("x" * 20), None),
        (sized("one\n" + "é" * 9), ("FAIL", "ai/a.md", 2)),
        (sized("---\r\nabout: a long line of frontmatter\r\n---\r\n" + "x" * 20), None),
        (sized("{{TOOL_NAME_LC}}" * 4), None),
        (sized("---\na: b\n---\n{{PLAN_DIR}}\n1234567"), ("FAIL", "ai/a.md", 5)),
        ({**sized("x" * 19), "codex/DEVGUARD.md": "\nab"}, ("FAIL", "codex/DEVGUARD.md", 2)),
        ({**sized("x" * 15), "codex/DEVGUARD.md": "---\na: b\n---\n{{TOOL_NAME_LC}}"}, None),
        ({**sized("x" * 19), "ai/memory/private/p.md": "ab"}, ("WARN", "ai/memory/private/p.md", 1)),
        (sized("x" * 32768, cap=None), None),
        (sized("x" * 32769, cap="# project_doc_max_bytes = 99999\n"), ("FAIL", "ai/a.md", 1)),
        (sized("x" * 21, cap="model = {{MODEL}}\nproject_doc_max_bytes = 2_0\n@MORE@\n"), ("FAIL", "ai/a.md", 1)),
        (sized("x" * 40000, cap="project_doc_max_bytes = ${CAP}\n"), None),
    ],
)
def test_oversize_names_where_the_cut_falls(repo, files, found):
    findings = repo.commit(files).check("manifest-sync").findings
    assert [(one["level"], one["path"], one["line"]) for one in findings] == ([found] if found else [])


def test_growing_an_earlier_file_answers_for_the_cut(repo):
    repo.commit({**sized("x"), "codex/DEVGUARD.md": "ab"}).stage({"ai/a.md": "x" * 19})
    assert repo.check("manifest-sync --changed").found == ["FAIL manifest-oversize codex/DEVGUARD.md"]
