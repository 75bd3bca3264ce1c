"""After `driftgate init` and the commands that it advises, real commits and merges are gated."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import Executable, Repo, Run

SCRIPTS = Path(sys.executable).parent
FILES = {"AGENTS.md": "Read [the guide](guide.md).\n", "guide.md": "Be kind.\n", "notes.md": "Notes.\n"}
THEIRS = "touch .git/theirs-ran"
SETUPS = {
    "husky@9.1.7": ({".husky/pre-commit": f"{THEIRS}\nexit 0\n"}, ""),
    "husky@8.0.3": ({".husky/pre-commit": Executable(f'#!/bin/sh\n. "$(dirname "$0")/_/husky.sh"\n{THEIRS}\n')}, ""),
    "lefthook.yml": ({"lefthook.yml": f"pre-commit:\n  jobs:\n    - run: {THEIRS}\n"}, ""),
    "lefthook.toml": ({".config/lefthook.toml": f'[pre-commit.commands.a]\nrun = "{THEIRS}"\n'}, ""),
    "lefthook.json": ({".lefthook.json": f'{{"pre-commit": {{"jobs": [{{"run": "{THEIRS}"}}]}}}}'}, ""),
    "git": ({".git/hooks/pre-commit": Executable(f"#!/bin/sh\nexec {THEIRS}\n")}, "--runner git"),
}


def shell(repo, line):
    done = subprocess.run(line, shell=True, cwd=repo.root, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    return Run(done.returncode, done.stdout, "")


def follow_advice(repo, run):
    assert run.code == 0, run.err
    for line in re.findall(r"(?m)^Next: (.*)", run.out):
        done = shell(repo, line)
        assert done.code == 0, done.out


def assert_gated(repo):
    run = shell(repo, "echo More. >>notes.md && git add -A && git commit -m start")
    assert run.code == 0, run.out
    run = shell(repo, "git rm -q guide.md && git commit -m delete")
    assert (run.code, "FAIL link-broken" in run.out) == (1, True), run.out

    # The merge is the first commit to have the fault in it.
    assert shell(repo, "git reset -q --hard && git checkout -qb b && git rm notes.md && git commit -nm b").code == 0
    assert (
        shell(repo, "git checkout -q main && echo '@notes.md' >CLAUDE.md && git add -A && git commit -nm a").code == 0
    )
    run = shell(repo, "git merge --no-edit b")
    assert (run.code, "FAIL import-broken" in run.out) == (1, True), run.out


@pytest.fixture
def installed(monkeypatch):
    monkeypatch.setenv("PATH", f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}")


@pytest.fixture(params=SETUPS)
def adopted(request, repo, store, installed):
    files, flags = SETUPS[request.param]
    repo.commit({**FILES, ".gitignore": "node_modules\n"}).write(files)
    if request.param.startswith("husky"):
        if not shutil.which("npm") and not os.environ.get("CI"):
            pytest.skip("husky comes from npm")
        folder = store / request.param
        if not folder.exists():
            options = ["--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund"]
            subprocess.run(["npm", "install", *options, request.param], check=True)
        shutil.copytree(folder, repo.root, symlinks=True, dirs_exist_ok=True)
    follow_advice(repo, repo.run(f"driftgate init {flags}"))
    assert "Next" not in repo.run("driftgate init").out
    return repo


def test_commits_and_merges_are_gated_and_the_old_hook_still_runs(adopted):
    assert_gated(adopted)
    assert (adopted.root / ".git/theirs-ran").exists()


@pytest.mark.parametrize("adopted", ["husky@9.1.7", "lefthook.yml", "git"], indirect=True)
def test_after_ci_a_new_warning_blocks_and_an_old_one_does_not(adopted):
    assert shell(adopted, "echo '[a](a.md)' >>AGENTS.md && git add -A && git commit -m warned").code == 0
    follow_advice(adopted, adopted.run("driftgate init --ci"))
    assert shell(adopted, "echo 'Be brief.' >>AGENTS.md && git commit -am old").code == 0
    run = shell(adopted, "echo '[b](b.md)' >>AGENTS.md && git commit -am new")
    assert (run.code, "WARN link-broken" in run.out) == (1, True)


@pytest.mark.parametrize("adopted", ["husky@9.1.7", "lefthook.yml", "git"], indirect=True)
def test_a_teammate_without_driftgate_is_told_and_can_commit(adopted, monkeypatch):
    elsewhere = [folder for folder in os.environ["PATH"].split(os.pathsep) if not Path(folder, "driftgate").exists()]
    monkeypatch.setenv("PATH", os.pathsep.join(elsewhere))
    run = shell(adopted, "git rm -q guide.md && git commit -m delete")
    assert (run.code, "driftgate is not installed" in run.out) == (0, True)
    assert "not on PATH" in adopted.run("driftgate init").out


def test_an_existing_yml_or_toml_file_gates_commits_and_merges(repo, runner):
    old = {"prek.toml": "fail_fast = true\n"} if runner.name == "prek" else {".pre-commit-config.yml": "repos: []\n"}
    repo.commit({**FILES, **old})
    follow_advice(repo, repo.run(f"driftgate init --repo {runner.source.as_uri()} --rev v9.9.9"))
    assert_gated(repo)


@pytest.mark.parametrize("scope", ["--local", "--global"])
@pytest.mark.parametrize("name", ["pre-commit", "prek", "lefthook"])
def test_with_core_hookspath_an_installer_is_advised_only_if_it_works(repo, installed, tmp_path, name, scope):
    repo.git("config", scope, "core.hooksPath", ".githooks" if scope == "--local" else str(tmp_path / "hooks"))
    run = repo.run(f"driftgate init --runner {name} --repo https://example.invalid/driftgate --rev v1")
    works = shell(repo, f"{name} install").code == 0
    assert (f"{name} install" in run.out, "core.hooksPath" in run.out) == (works, not works)


def test_after_ci_a_shallow_pull_request_is_stopped_only_for_new_drift(repo, runner, tmp_path):
    repo.commit(
        {"AGENTS.md": "Start at `src/a.py`, not `src/example.py`. [Old](old.md)\n", "src/a.py": "", "src/b.py": ""}
    )
    follow_advice(repo, repo.run(f"driftgate init --ci --repo {runner.source.as_uri()} --rev v9.9.9"))
    assert shell(repo, "git commit -m adopt").code == 0
    for name, code in (("b", 0), ("a", 1)):
        assert shell(repo, f"git mv src/{name}.py src/new-{name}.py && git commit -nm move").code == 0
        repo.git("clone", "-q", "--depth=1", repo.root.as_uri(), str(tmp_path / name))
        run = runner(Repo(tmp_path / name, git=False), "run", "--all-files")
        assert (run.code, "path-stale" in run.out) == (code, bool(code)), run.out


@pytest.mark.parametrize(("name", "program"), [("lefthook", "lefthook"), ("husky", "npx"), ("prek", "prek")])
def test_an_installer_that_is_not_there_is_pointed_out(repo, tmp_path, monkeypatch, name, program):
    (tmp_path / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(tmp_path))
    run = repo.run(f"driftgate init --runner {name} --repo https://example.invalid/driftgate --rev v1")
    assert f"`{program}` is not on PATH" in run.out
