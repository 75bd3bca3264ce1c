"""Real commits through real pre-commit and prek, with driftgate installed from a git URL."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import Repo, Run
from tests.support.repos import PROJECT

PACKAGED = ("hooks", "pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml")


@pytest.fixture(scope="session")
def store(tmp_path_factory):
    """Holds the runners' environments, which are built once."""
    return tmp_path_factory.mktemp("store")


@pytest.fixture
def source(store):
    """The work tree's driftgate as a git repository of its own, tagged v9.9.9."""
    root = store / "driftgate"
    if not root.exists():
        copy = Repo(root)
        for name in PACKAGED:
            if (PROJECT / name).is_dir():
                shutil.copytree(PROJECT / name, root / name, ignore=shutil.ignore_patterns("__pycache__"))
            else:
                shutil.copy(PROJECT / name, root)
        copy.commit().git("tag", "v9.9.9")
    return root


class Runner:
    def __init__(self, name, source):
        self.name = name
        self.source = source

    def config(self, *hook_ids):
        hooks = "".join(f"      - id: {hook_id}\n" for hook_id in hook_ids or ["driftgate"])
        return {
            ".pre-commit-config.yaml": f"repos:\n  - repo: {self.source.as_uri()}\n    rev: v9.9.9\n    hooks:\n{hooks}"
        }

    def adopt(self, repo, files, *hook_ids):
        """Commit these files with the config, and only then switch the hook on."""
        repo.commit({**files, **self.config(*hook_ids)})
        self.install(repo)
        return repo

    def install(self, repo):
        assert self(repo, "install", "-t", "pre-commit", "-t", "pre-merge-commit").code == 0

    def __call__(self, repo, *arguments):
        return self.shell(repo, self.name, *arguments)

    def commit(self, repo, *arguments):
        return self.shell(repo, "git", "commit", "-m", "change", *arguments)

    @staticmethod
    def shell(repo, *command):
        done = subprocess.run(command, cwd=repo.root, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        return Run(done.returncode, done.stdout, "")


@pytest.fixture(params=[pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in ("pre-commit", "prek")])
def runner(request, source, store, monkeypatch):
    # Only the runners are put on PATH, so the development copy of driftgate cannot stand in for the installed one.
    tools = store / "bin"
    if not tools.exists():
        tools.mkdir()
        for name in ("pre-commit", "prek", "uv"):
            (tools / name).symlink_to(Path(sys.executable).parent / name)
        (tools / "python3").symlink_to(Path(sys.executable).resolve())
    elsewhere = [folder for folder in os.environ["PATH"].split(os.pathsep) if not Path(folder, "driftgate").exists()]
    monkeypatch.setenv("PATH", os.pathsep.join([str(tools), *elsewhere]))
    monkeypatch.setenv("PRE_COMMIT_HOME", str(store / "pre-commit"))
    monkeypatch.setenv("PREK_HOME", str(store / "prek"))
    return Runner(request.param, source)
