"""A commit answers for what it touches, and for what it breaks."""

import subprocess

import pytest

from tests.support import Link, Repo

CHANGED = "driftgate check --changed"
OLD_FAULT = {"docs/AGENTS.md": "See [this](gone.md).\n"}
OLD_WARNING = "WARN link-broken docs/AGENTS.md"
SOUND = {"AGENTS.md": "See [a](a.md).\n", "a.md": "A\n"}
REGRESSION = "FAIL link-broken AGENTS.md"


@pytest.fixture
def repo(repo):
    return repo.commit({**OLD_FAULT, **SOUND, "pyproject.toml": "[tool.driftgate]\n"})


def test_a_whole_run_reports_everything(repo):
    assert repo.check().found == [OLD_WARNING]


def test_an_unrelated_change_prints_nothing(repo):
    assert repo.stage({"b.py": ""}).run(CHANGED) == (0, "", "")


@pytest.mark.parametrize(
    ("arguments", "folder", "found"),
    [
        ("docs/AGENTS.md", "", [OLD_WARNING]),
        ("docs", "", [OLD_WARNING]),
        ("AGENTS.md", "docs", [OLD_WARNING]),
        ("../AGENTS.md", "docs", []),
        (".", "", [OLD_WARNING]),
        ("alias.md", "", [OLD_WARNING]),
    ],
)
def test_file_arguments(repo, arguments, folder, found):
    repo.commit({"alias.md": Link("docs/AGENTS.md")})
    assert repo.run(f"driftgate check {arguments} --format json", folder).found == found


@pytest.mark.parametrize(("name", "cause"), [("typo.md", "no such file"), ("../x", "outside the repository")])
def test_a_wrong_file_argument_is_not_a_silent_pass(repo, name, cause):
    run = repo.run(f"driftgate check {name}")
    assert (run.code, cause in run.err) == (2, True)


def test_a_regression_blocks(repo):
    run = repo.stage({"a.md": None}).check(CHANGED)
    assert (run.code, run.found, run.only("link-broken")["regression"]) == (1, [REGRESSION], True)


@pytest.mark.parametrize("setting", ['regressions = "warn"', 'levels = {link-broken = "warn"}'])
def test_regressions_can_be_made_to_warn(repo, setting):
    run = repo.commit({".driftgate.toml": setting}).stage({"a.md": None}).check(CHANGED)
    assert (run.code, run.found, run.only("link-broken")["regression"]) == (0, ["WARN link-broken AGENTS.md"], True)


@pytest.mark.parametrize(
    ("change", "found"),
    [
        ({".driftgate.toml": ""}, [OLD_WARNING]),
        ({"pyproject.toml": '[tool.driftgate]\nregressions = "warn"\n'}, [OLD_WARNING]),
        ({"pyproject.toml": '[project]\nname = "x"\n[tool.driftgate] # ours\n'}, []),
    ],
)
def test_a_change_of_settings_brings_in_everything(repo, change, found):
    assert repo.stage(change).check(CHANGED).found == found


def test_base_reaches_from_the_merge_base_to_the_work_tree(repo):
    repo.git("checkout", "-qb", "topic")
    assert repo.commit({"b.py": ""}).write({"a.md": None}).check("driftgate check --base main").found == [REGRESSION]


def test_an_unknown_base_is_wrong_usage(repo):
    run = repo.run("driftgate check --base origin/none")
    assert (run.code, "origin/none" in run.err) == (2, True)


def test_the_runner_s_range_is_the_change(repo, monkeypatch):
    repo.commit({"a.md": None})
    monkeypatch.setenv("PRE_COMMIT_FROM_REF", "HEAD~1")
    monkeypatch.setenv("PRE_COMMIT_TO_REF", "HEAD")
    assert repo.check(CHANGED).found == [REGRESSION]


def test_in_a_conflicted_merge_the_thing_must_have_been_sound_in_both_parents(repo):
    repo.git("checkout", "-qb", "theirs")
    repo.commit({"a.md": None, "x": "theirs"}).git("checkout", "-q", "main")
    repo.commit({"x": "ours"})
    assert subprocess.run(["git", "merge", "theirs"], cwd=repo.root, capture_output=True).returncode == 1
    assert repo.check(CHANGED).found == ["WARN link-broken AGENTS.md"]


def test_a_change_whose_old_content_git_lacks(repo):
    blob = repo.commit({"logo.txt": "old logo\n" * 9}).git("rev-parse", "HEAD:logo.txt")
    repo.stage({"logo.txt": None, "new-logo.txt": "old logo\n" * 8, "a.md": None})
    (repo.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert repo.check(CHANGED).found == [REGRESSION]


def test_a_subfolder_as_working_directory_with_git_dir_set(repo, monkeypatch):
    repo.stage({"a.md": None})
    monkeypatch.setenv("GIT_DIR", str(repo.root / ".git"))
    assert repo.run(f"{CHANGED} --format json", "docs").found == [REGRESSION]


def test_without_a_repository_everything_is_checked(tmp_path):
    run = Repo(tmp_path / "plain", git=False).write(OLD_FAULT).check(CHANGED)
    assert (run.found, run.states["path-stale"]) == ([OLD_WARNING], "skipped")


def test_without_git_everything_is_checked(repo, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert repo.run("driftgate check --format json", "docs").found == [OLD_WARNING]
