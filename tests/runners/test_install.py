"""driftgate as users install it, outside the checkout."""

import subprocess
import sys
from pathlib import Path

import pytest

from driftgate.rules import HOOKS
from tests.support import layout

UV = str(Path(sys.executable).parent / "uv")
pytestmark = pytest.mark.xdist_group("prek")


def install(folder, requirement):
    subprocess.run([UV, "venv", "-q", "--python", sys.executable, folder], check=True)
    subprocess.run([UV, "pip", "install", "-q", "--python", folder / "bin/python", requirement], check=True)
    return folder / "bin"


def test_a_wheel_has_every_script_and_init_invents_no_origin(repo, source, tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=source, check=True)
    scripts = install(tmp_path / "venv", next(tmp_path.glob("*.whl")))
    repo.commit(layout("three-tools"))
    for hook in HOOKS:
        done = subprocess.run([scripts / hook], cwd=repo.root, capture_output=True, text=True)
        assert (done.returncode, done.stdout.splitlines()[-1].split(",")[:2]) == (0, ["0 FAIL", " 0 WARN"])
    done = subprocess.run([scripts / "driftgate", "init"], cwd=repo.root, capture_output=True, text=True)
    assert (done.returncode, "--repo URL and --rev REV" in done.stderr) == (2, True)
    assert not (repo.root / ".pre-commit-config.yaml").exists()


@pytest.mark.parametrize("runner", ["prek"], indirect=True)
def test_from_a_git_url_to_a_gated_commit_in_three_commands(repo, runner, source, tmp_path):
    repo.commit(layout("three-tools"))
    scripts = install(tmp_path / "venv", f"git+{source.as_uri()}@v9.9.9")
    assert runner.shell(repo, scripts / "driftgate", "init").code == 0
    assert runner(repo, "install").code == 0

    assert f"repo: {source.as_uri()}\n    rev: v9.9.9\n" in repo.read(".pre-commit-config.yaml").decode()
    run = runner.commit(repo.stage({"tools/protect.sh": None}))
    assert (run.code, "FAIL hook-script-missing" in run.out) == (1, True)
