import errno
import os
import signal
import subprocess
import sys

import pytest

from driftgate.repo import cache, changeset, writer
from driftgate.repo.changeset import Changeset, Chmod, Create, Delete, Move, Plan, Splice, rewrite
from tests.support import Executable, Link, Repo

MANIFEST = "ai/AGENTS.manifest"
NEEDS_A_FIX = {MANIFEST: "# keep me\nrules/a.md\n", "ai/rules/a.md": "A\n", "ai/rules/b.md": "B\n"}


@pytest.fixture
def project(repo):
    with repo.commit({"file": Executable("old"), "link": Link("file"), "out": Link("..")}).project() as project:
        yield project


def apply(project, *edits):
    writer.apply_or_raise(project.snapshot, Changeset("Done.", edits, is_safe=True))


def test_a_replacement_keeps_the_mode_and_the_link(repo, project):
    before = repo.contents()
    apply(project, rewrite(project.snapshot.real("link"), b"old", b"new"))
    assert repo.contents() == {**before, "file": (before["file"][0], b"new")}


@pytest.mark.parametrize(
    ("path", "seen", "cause"),
    [
        ("file", b"other", "not on disk as it was read"),
        ("file", None, "already on disk"),
        ("dangling", None, "already on disk"),
        ("out/new", None, "out of the repository"),
        ("../new", None, "out of the repository"),
        (".git/hooks/pre-commit", None, "git directory"),
        ("file/new", None, "cannot be written"),
        ("locked", b"", "read-only"),
    ],
)
def test_a_refused_write_changes_nothing(repo, project, path, seen, cause):
    (repo.write({"dangling": Link("nowhere"), "locked": ""}).root / "locked").chmod(0o444)
    before = repo.contents()
    with pytest.raises(writer.WriteRefused, match=cause):
        apply(project, rewrite(path, seen, b"new"))
    assert repo.contents() == before
    assert not (repo.root.parent / "new").exists()


def failing(number):
    def fail(*_):
        raise OSError(number, os.strerror(number))

    return fail


def test_a_file_is_created_without_hard_links_too(repo, project, monkeypatch):
    monkeypatch.setattr(os, "link", failing(errno.EPERM))
    apply(project, Create("new/file", b"new"))
    assert repo.read("new/file") == b"new"


def test_a_read_only_tree_is_reported_and_left_whole(repo, monkeypatch):
    before = repo.commit(NEEDS_A_FIX).contents()
    monkeypatch.setattr(os, "replace", failing(errno.EROFS))
    finding = repo.check("manifest-sync").only("manifest-unlisted")
    assert (finding["fixed"], "Read-only file system" in finding["remedy"], repo.contents()) == (False, True, before)


def fix_after(repo, sabotage):
    program = (
        f"import os, resource, sys; {sabotage}; from driftgate.cli import manifest_sync; sys.exit(manifest_sync())"
    )
    return subprocess.run([sys.executable, "-B", "-c", program], cwd=repo.root, capture_output=True, text=True)


def test_a_full_disk_leaves_the_old_file_whole(repo):
    before = repo.commit(NEEDS_A_FIX).contents()
    done = fix_after(repo, "resource.setrlimit(resource.RLIMIT_FSIZE, (5, 5))")
    assert ("Not fixed" in done.stdout, done.stderr, repo.contents()) == (True, "", before)


@pytest.mark.parametrize("moment", ["fsync", "replace"])
def test_a_kill_during_a_fix_leaves_the_work_tree_as_it_was(repo, moment):
    before = repo.commit(NEEDS_A_FIX).contents()
    done = fix_after(repo, f"os.{moment} = lambda *_: os.kill(os.getpid(), 9)")
    assert (done.returncode, repo.contents()) == (-signal.SIGKILL, before)


def test_a_fix_works_outside_git(tmp_path):
    folder = Repo(tmp_path, git=False).write(NEEDS_A_FIX)
    assert folder.run("manifest-sync").code == 1
    assert folder.read(MANIFEST) == b"# keep me\nrules/a.md\nrules/b.md\n"
    assert sorted(folder.contents()) == sorted(NEEDS_A_FIX)


def test_a_damaged_cache_is_no_cache(repo, project):
    writer.save_in_cache(project.repository, "answer", b"42" * 100)
    assert cache.load(project.repository.git_dir, "answer") == b"42" * 100
    stored = repo.root / ".git/driftgate/cache/answer"
    whole = stored.read_bytes()
    for damaged in (b"", whole[:-1], whole[:9] + bytes([whole[9] ^ 1]) + whole[10:]):
        stored.write_bytes(damaged)
        assert cache.load(project.repository.git_dir, "answer") is None


EVERY_EDIT = (
    Splice("a.md", b"one two", 0, 3, b"1"),
    Splice("a.md", b"one two", 7, 7, b" 3"),
    Chmod("a.md", is_executable=True),
    Create("new/b.sh", b"b", is_executable=True),
    Delete("old/c.md", b"c"),
    Move("run.sh", "bin/run.sh"),
    Move("link", "moved"),
    changeset.Link("new/link", "../a.md"),
)


def test_a_plan_shows_what_is_then_written(repo):
    repo.commit({"a.md": "one two", "old/c.md": "c", "run.sh": Executable("r"), "link": Link("a.md")})
    before = repo.contents()

    def files(snapshot):
        return {path: (snapshot.mode(path), snapshot.read(path)) for path in snapshot.paths}

    with repo.project() as project:
        planned = files(Plan(project.snapshot, [Changeset("Done.", EVERY_EDIT, is_safe=True)]).snapshot)
        assert repo.contents() == before
        apply(project, *EVERY_EDIT)
    with repo.stage().project() as project:
        assert files(project.snapshot) == planned
    assert planned == {
        "a.md": ("100755", b"1 two 3"),
        "bin/run.sh": ("100755", b"r"),
        "new/b.sh": ("100755", b"b"),
        **dict.fromkeys(("moved", "new/link"), ("120000", b"1 two 3")),
    }


@pytest.mark.parametrize("edit", [Delete("file", b"old"), Move("file", "other")], ids=["delete", "move"])
def test_a_file_that_has_changed_since_it_was_read_is_not_removed(repo, project, edit):
    plan = Plan(project.snapshot, [Changeset("Done.", (edit,), is_safe=True)])
    repo.write({"file": "edited meanwhile"})
    assert "not on disk as it was read" in str(dict(writer.apply(project.repository, plan))["file"])
    assert repo.read("file") == b"edited meanwhile"


def test_a_move_onto_a_file_loses_neither(repo, project):
    before = repo.write({"other": "not in git"}).contents()
    outcomes = dict(
        writer.apply(project.repository, Plan(project.snapshot, [Changeset("", (Move("file", "other"),), True)]))
    )
    assert (set(map(type, outcomes.values())), repo.contents()) == ({writer.WriteRefused}, before)
