import pytest

from driftgate.repo import history as module
from driftgate.repo.history import History, Moves

NAMES = ("a", "b", "c", "dir", "dir/a", "di", "odd\nname")


def gone(repo):
    with repo.project() as project:
        history = History(project.repository, project.repository.git)
        return [name for name in NAMES if history.once_had(name)]


@pytest.fixture
def full(repo):
    return repo.commit({name: name for name in ("a", "b", "c", "dir/a", "odd\nname")})


def test_no_commits(repo):
    assert gone(repo) == []


def test_files_and_folders_across_several_processes(full, monkeypatch):
    monkeypatch.setattr(module, "_COMMITS_FOR_A_PROCESS", 1)
    full.commit({"a": None}).commit({"dir/a": None}).commit({"odd\nname": None})
    assert gone(full) == ["a", "dir", "dir/a", "odd\nname"]


def test_a_deletion_in_a_merge_itself(full):
    full.git("checkout", "-qb", "side")
    full.commit({"b": None}).git("checkout", "-q", "main")
    full.commit({"x": "x"}).git("merge", "-q", "--no-commit", "side")
    assert gone(full.commit({"a": None})) == ["a", "b"]


def test_the_cache_follows_head_forwards_and_sideways(full):
    assert gone(full.commit({"a": None})) == ["a"]
    assert gone(full.commit({"b": None})) == ["a", "b"]
    full.git("reset", "-q", "--hard", "HEAD^")
    assert gone(full.commit({"c": None})) == ["a", "c"]
    full.git("reset", "-q", "--hard", "HEAD^")
    full.git("reflog", "expire", "--expire=now", "--all")
    full.git("gc", "-q", "--prune=now")
    assert gone(full) == ["a"]


def test_a_damaged_cache_changes_nothing(full):
    assert gone(full.commit({"a": None})) == ["a"]
    cache = full.root / ".git/driftgate/cache/deletions"
    cache.write_bytes(cache.read_bytes()[:-3])
    assert gone(full) == ["a"]


def test_a_folder_goes_where_most_of_its_files_went():
    assert Moves({"a/1": "b/1", "a/2": "b/2", "a/3": "c/3"}).destination("a") == "b"
    assert Moves({"a/1": "b/1", "a/2": None, "a/3": None}).destination("a") is None
