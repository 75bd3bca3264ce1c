"""Stale against forked: where a user's bytes are at risk."""

import pytest

from driftgate.analysis.dropins.semver import precedence
from tests.dropins.bundles import DEST, EDITED, KERF, MARKER, NEW, OLD, PACKAGE, assert_only_reports
from tests.support import Executable, Link, Repo, assert_fixes

STALE, FORKED = [f"WARN dropin-stale {DEST}"], [f"WARN dropin-forked {DEST}"]
TWIN = ".agents/skills/kerf-app/SKILL.md"


def crlf(text):
    return text.replace("\n", "\r\n")


def backups(repo):
    return [path.read_text("utf-8") for path in repo.root.glob(".git/driftgate/backups/*/*")]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (OLD, NEW),
        (OLD + "\nOurs \t\r\nlast", NEW + "\nOurs \t\r\nlast"),
        (crlf(OLD) + "Ours\n", crlf(NEW) + "Ours\n"),
        ("\ufeff" + OLD + "Ours", "\ufeff" + NEW + "Ours"),
        (OLD.removesuffix("\n"), NEW),
        (OLD.replace("2.9.0", "2.10.0-rc.1"), NEW),
        (OLD.replace("2.9.0", '"2.9.0"'), NEW),
        (f"{OLD}kerf-skill-version: 9.0.0, `{MARKER}`", f"{NEW}kerf-skill-version: 9.0.0, `{MARKER}`"),
    ],
)
def test_an_update_replaces_the_section_alone(repo, before, after):
    repo.commit({**KERF, DEST: Executable(before)})
    finding = assert_fixes(repo, "dropin-fix", "dropin-stale", {DEST: after}).only("dropin-stale")
    assert "2.10.0" in finding["message"]
    assert f"git diff HEAD -- {DEST}" in finding["remedy"]
    assert not backups(repo)


@pytest.mark.parametrize(
    "text", [NEW, crlf(NEW), "\ufeff" + NEW, NEW.removesuffix("\n"), NEW + "Ours", EDITED.replace("2.9.0", "10.0.0")]
)
def test_a_current_or_newer_copy_is_fine(repo, text):
    assert assert_only_reports(repo.commit({**KERF, DEST: text}), []).states["dropin-stale"] == "PASS"


@pytest.mark.parametrize(
    ("text", "reason", "line"),
    [
        ("Ours alone.\n", "no marker", None),
        ("", "no marker", None),
        (OLD + MARKER, "several marker lines (9 and 10)", 10),
        (OLD.replace("kerf-skill-version", "version") + "kerf-skill-version: 1.0.0\n", "no version line", None),
        (OLD.replace("2.9.0", "latest"), "no version line", None),
        (NEW.replace("a key", "a name"), "edited above the marker", 7),
    ],
)
def test_a_fork_says_which_kind_it_is(repo, text, reason, line):
    [finding] = assert_only_reports(repo.commit({**KERF, DEST: text}), FORKED).findings
    assert reason in finding["message"]
    assert finding["line"] == line


@pytest.mark.parametrize("edit", ["commit", "stage", "write"])
def test_an_edit_to_an_older_version_is_never_overwritten(repo, edit):
    getattr(repo.commit({**KERF, DEST: OLD}), edit)({DEST: EDITED})
    assert_only_reports(repo, FORKED)


def test_an_edit_after_the_file_was_only_staged_counts(repo):
    assert_only_reports(repo.stage({**KERF, DEST: OLD}).write({DEST: EDITED}), FORKED)


@pytest.mark.parametrize("rename", ["commit", "stage"])
def test_an_edit_before_a_rename_counts(repo, rename):
    repo.commit({**KERF, "notes/kerf.md": OLD}).commit({"notes/kerf.md": EDITED})
    getattr(repo, rename)({"notes/kerf.md": None, DEST: EDITED})
    assert_only_reports(repo, FORKED)


def test_an_edit_across_a_deletion_counts(repo):
    assert_only_reports(repo.commit({**KERF, DEST: OLD}).commit({DEST: None}).commit({DEST: EDITED}), FORKED)


def test_an_edit_after_a_merge_brought_the_version_in_counts(repo):
    repo.commit({**KERF, DEST: OLD.replace("2.9.0", "2.8.0")}).git("checkout", "-qb", "side")
    repo.commit({"a": "a"}).git("checkout", "-q", "main")
    repo.commit({"b": "b"}).git("merge", "--no-commit", "side")
    assert_only_reports(repo.commit({DEST: OLD}).commit({DEST: EDITED}), FORKED)


def test_an_edit_on_a_branch_that_is_being_merged_counts(repo):
    repo.commit(KERF).git("checkout", "-qb", "side")
    repo.commit({DEST: OLD}).commit({DEST: EDITED}).git("checkout", "-q", "main")
    repo.commit({"a": "a"}).git("merge", "--no-commit", "side")
    assert_only_reports(repo, FORKED)


def test_edits_below_the_marker_undone_or_to_earlier_versions_do_not_count(repo):
    repo.commit({**KERF, DEST: EDITED.replace("2.9.0", "2.8.0")})
    repo.commit({DEST: OLD}).commit({DEST: EDITED}).commit({DEST: crlf(OLD) + "Ours"})
    assert_fixes(repo, "dropin-fix", "dropin-stale", {DEST: crlf(NEW) + "Ours"})


def shallow_clone(repo, depth):
    repo.git("clone", "-q", f"--depth={depth}", repo.root.as_uri(), "../clone")
    return Repo(repo.root.parent / "clone", git=False).write(PACKAGE)


def test_a_shallow_clone_that_could_hide_an_edit_gets_no_fix(repo):
    clone = shallow_clone(repo.commit({**KERF, DEST: OLD}).commit({DEST: EDITED}), 1)
    assert "too shallow" in assert_only_reports(clone, STALE).findings[0]["remedy"]


def test_a_shallow_clone_that_shows_the_version_arrive_is_fixed(repo):
    clone = shallow_clone(repo.commit(KERF).commit({"a": "a"}).commit({DEST: OLD}), 2)
    assert_fixes(clone, "dropin-fix", "dropin-stale", {DEST: NEW})


def test_without_git_there_is_no_fix(tmp_path):
    assert_only_reports(Repo(tmp_path / "plain", git=False).write({**KERF, DEST: OLD}), STALE)


@pytest.mark.parametrize(("ignored", "step"), [(".claude\n", "write"), ("", "write"), ("", "stage")])
def test_bytes_that_no_commit_holds_are_saved_first(repo, ignored, step):
    getattr(repo.commit({**KERF, ".gitignore": f"node_modules\n{ignored}"}), step)({DEST: EDITED})
    run = assert_fixes(repo, "dropin-fix", "dropin-stale", {DEST: NEW})
    assert backups(repo) == [EDITED]
    assert ".git/driftgate/backups/" in run.only("dropin-stale")["remedy"]


def test_no_backup_means_no_write(repo):
    repo.commit(KERF).write({DEST: EDITED, ".git/driftgate": "in the way"})
    assert assert_only_reports(repo, STALE).findings[0]["remedy"].startswith("Not fixed")


def test_identical_copies_for_other_tools_follow(repo):
    own, linked = ".gemini/skills/kerf-app/SKILL.md", ".codex/skills/kerf-app"
    repo.commit({**KERF, DEST: OLD, own: OLD + "Ours", linked: Link("../../.claude/skills/kerf-app")})
    repo.write({TWIN: crlf(OLD)})
    assert_fixes(repo, "dropin-fix", "dropin-stale", {DEST: NEW, TWIN: crlf(NEW)})
    assert backups(repo) == [OLD]


def test_a_linked_copy_is_updated_where_it_lives(repo):
    repo.commit({**KERF, TWIN: OLD, ".claude/skills": Link("../.agents/skills")})
    assert assert_fixes(repo, "dropin-fix", "dropin-stale", {TWIN: NEW}).found == [f"WARN dropin-stale {TWIN}"]


def test_a_link_out_of_the_repository_is_not_written_through(repo, tmp_path):
    outside = Repo(tmp_path / "outside", git=False).write({"SKILL.md": OLD})
    assert_only_reports(repo.commit({**KERF, DEST: Link(str(outside.root / "SKILL.md"))}), STALE)
    assert outside.read("SKILL.md") == OLD.encode()


def test_a_link_to_the_bundled_file_is_current(repo):
    repo.stage({**KERF, DEST: Link("../../../node_modules/kerfjs/ai/skill.md")})
    assert_only_reports(repo, [], "dropin-fix --changed")


def test_a_copy_that_is_not_utf8_is_named_and_left(repo):
    assert_only_reports(repo.commit({**KERF, DEST: OLD.encode() + b"caf\xe9"}), [f"WARN input-refused {DEST}"])


def test_versions_sort_as_semver():
    tags = ["1", "2", "10", "a", "a.2", "a.11", "a.b", "b"]
    keys = [precedence(text) for text in ("0.9.0", *(f"0.10.0-{tag}" for tag in tags), "0.10.0", "v0.10.1", "1")]
    assert keys == sorted(set(keys))
    assert precedence("1.2.3+build.5") == precedence("1.2.3")
    assert precedence("1.x") is precedence("9" * 5000) is None
