import os

import pytest

from tests.support import Executable, Link, Repo

TREE = {
    "a/b/c.md": "C\n",
    "a/b.txt": "B\n",
    "a-b/d.md": "D\n",
    "a/run.sh": Executable(),
    "to-folder": Link("a/b"),
    "to-file": Link("to-folder/c.md"),
    "a/up": Link(".."),
    "dangling": Link("a/gone.md"),
    "loop": Link("loop"),
    "absolute": Link("/etc/hostname"),
    "escapes": Link("../elsewhere"),
    "odd\tname é.md": "O\n",
    ".gitignore": "build/\n*.log\n!keep.log\n",
}


@pytest.fixture(params=["work tree", "commit", "no links on disk", "sparse"])
def snapshot(request, repo):
    repo.commit(TREE)
    if request.param == "no links on disk":
        repo.git("config", "core.symlinks", "false")
        repo.write({name: None for name, content in TREE.items() if isinstance(content, Link)}).git("checkout", ".")
    if request.param == "sparse":
        repo.git("sparse-checkout", "set", "--no-cone", "/.gitignore")
    with repo.project(base="HEAD" if request.param == "commit" else None) as project:
        yield project.parents[0].snapshot if request.param == "commit" else project.snapshot


def test_paths_resolve_as_the_system_would(snapshot):
    expected = {
        "to-file": ("file", "a/b/c.md"),
        "to-folder/../b.txt": ("file", "a/b.txt"),
        "./a//b/": ("folder", "a/b"),
        "a/up": ("folder", ""),
        "dangling": ("missing", "a/gone.md"),
        "a/b.txt/x": ("missing", "a/b.txt/x"),
        "A/b.txt": ("missing", "A/b.txt"),
        "loop": ("loop", "loop"),
    }
    assert {path: snapshot.resolve(path) for path in expected} == expected


def test_content_listing_and_modes(snapshot):
    assert (snapshot.read("to-file"), snapshot.read("odd\tname é.md"), snapshot.read("a")) == (b"C\n", b"O\n", None)
    assert snapshot.children("a") == ["b", "b.txt", "run.sh", "up"]
    assert list(snapshot.walk("to-folder")) == ["to-folder/c.md"]
    assert list(snapshot.walk("a")) == ["a/b.txt", "a/b/c.md", "a/run.sh"]
    assert (snapshot.named("c.md", "b.md"), list(snapshot.paths.containing("/a-"))) == (["a/b/c.md"], ["a-b/d.md"])
    assert (snapshot.is_executable("a/run.sh"), snapshot.is_executable("a/b.txt")) == (True, False)


def test_only_what_can_be_judged_is_missing(snapshot):
    judged = ["gone.md", "dangling", "loop", "keep.log", "to-folder/gone", ":(odd"]
    unjudged = ["build", "build/x/y.js", "a/x.log", "absolute", "escapes", "../x", "gone/../../x", "~/x", "/x", "C:/x"]
    assert [path for path in (*judged, *unjudged) if snapshot.is_missing(path)] == judged


def test_a_path_in_a_submodule_cannot_be_judged(repo):
    repo.commit().git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},lib")
    with repo.project() as project:
        assert (project.snapshot.is_missing("lib/x.md"), project.snapshot.read("lib/x.md")) == (False, None)


def test_untracked_files_count_by_hand_but_not_in_a_commit(repo):
    repo.commit({".gitignore": "*.log\n"}).write({"new.md": "N\n", "x.log": ""})
    with repo.project() as project:
        assert list(project.snapshot.paths) == [".gitignore", "new.md"]
    with repo.project(changed=True) as project:
        assert (project.snapshot.is_missing("new.md"), project.snapshot.is_unadded("new.md")) == (True, True)


def test_an_untracked_link_does_not_break_the_question_of_what_is_ignored(repo):
    repo.commit({".gitignore": "node_modules\n*.log\n"}).write({"node_modules": Link("/tmp")})
    with repo.project() as project:
        assert [project.snapshot.is_missing(path) for path in ("node_modules/a/b", "x.log", "x")] == [
            False,
            False,
            True,
        ]


def test_a_tracked_file_replaced_by_a_pipe_or_a_link_is_read_from_git(repo, tmp_path):
    (tmp_path / "private").write_text("private")
    repo.commit({"a": "A", "b": "B", "c": ""}).write({"a": None, "b": Link(str(tmp_path / "private"))})
    os.mkfifo(repo.root / "a")
    with repo.project() as project:
        assert (project.snapshot.read("a"), project.snapshot.read("b")) == (b"A", b"B")


def test_outside_git_the_folder_is_walked(tmp_path):
    with Repo(tmp_path, git=False).write({**TREE, "node_modules/x/AGENTS.md": ""}).project() as project:
        assert list(project.snapshot.paths) == sorted(TREE)
        assert project.snapshot.read("to-file") == b"C\n"


def test_outside_git_a_folder_that_cannot_be_listed_cannot_be_judged(tmp_path, monkeypatch):
    def scandir(path, real=os.scandir):
        if "locked" in path:
            raise PermissionError
        return real(path)

    folder = Repo(tmp_path, git=False).write({"locked/a.sh": ""})
    monkeypatch.setattr(os, "scandir", scandir)
    with folder.project() as project:
        assert (project.snapshot.is_missing("locked/a.sh"), project.snapshot.is_missing("a.sh")) == (False, True)
