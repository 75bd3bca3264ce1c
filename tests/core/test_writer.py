import errno
import os
import signal
import subprocess
import sys

import pytest

from driftgate.repo import cache, writer
from tests.support import Executable, Link, Repo

MANIFEST = "ai/AGENTS.manifest"
NEEDS_A_FIX = {MANIFEST: "# keep me\nrules/a.md\n", "ai/rules/a.md": "A\n", "ai/rules/b.md": "B\n"}


@pytest.fixture
def repository(repo):
    with repo.commit({"file": Executable("old"), "link": Link("file"), "out": Link("..")}).project() as project:
        yield project.repository


def test_a_replacement_keeps_the_mode_and_the_link(repo, repository):
    before = repo.contents()
    writer.replace_file(repository, "link", b"old", b"new")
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
def test_a_refused_write_changes_nothing(repo, repository, path, seen, cause):
    (repo.write({"dangling": Link("nowhere"), "locked": ""}).root / "locked").chmod(0o444)
    before = repo.contents()
    with pytest.raises(writer.WriteRefused, match=cause):
        writer.write_file(repository, path, seen, b"new")
    assert repo.contents() == before
    assert not (repo.root.parent / "new").exists()


def failing(number):
    def fail(*_):
        raise OSError(number, os.strerror(number))

    return fail


def test_a_file_is_created_without_hard_links_too(repo, repository, monkeypatch):
    monkeypatch.setattr(os, "link", failing(errno.EPERM))
    writer.create_file(repository, "new/file", b"new")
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


def test_a_damaged_cache_is_no_cache(repo, repository):
    cache.store(repository, "answer", b"42" * 100)
    assert cache.load(repository, "answer") == b"42" * 100
    stored = repo.root / ".git/driftgate/cache/answer"
    whole = stored.read_bytes()
    for damaged in (b"", whole[:-1], whole[:9] + bytes([whole[9] ^ 1]) + whole[10:]):
        stored.write_bytes(damaged)
        assert cache.load(repository, "answer") is None
