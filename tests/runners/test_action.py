"""action.yml: its steps run in bash, on checkouts made the way actions/checkout makes them."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
import yaml

from tests.support import Repo, Run
from tests.support.repos import PROJECT

ACTION = yaml.safe_load((PROJECT / "action.yml").read_text("utf-8"))
INSTALL, *STEPS = ACTION["runs"]["steps"]
FILES = {"AGENTS.md": "Read [the guide](guide.md).\n", "guide.md": "Be kind.\n", "old/CLAUDE.md": "@gone.md\n"}
BROKEN = "::error file=AGENTS.md,line=1,col=18,title=link-broken::"


class Job:
    """As much of the runner as the action uses."""

    def __init__(self, checkout, temp, **inputs):
        self.checkout, self.temp = checkout, temp
        given = {name: spec["default"] for name, spec in ACTION["inputs"].items()} | {"base": "", **inputs}
        self.context = {f"inputs.{name.replace('_', '-')}": value for name, value in given.items()}
        self.context["steps.install.outputs.program"] = os.path.join(os.path.dirname(sys.executable), "driftgate")

    def fill(self, text):
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda match: self.context.get(match[1], ""), text)

    def run(self, steps=STEPS):
        log, outputs = "", self.temp / "outputs"
        for step in steps:
            if "if" in step and not self.context[step["if"].removesuffix(" != ''")]:
                continue
            outputs.write_text("")
            variables = {"RUNNER_TEMP": self.temp, "GITHUB_OUTPUT": outputs, "GITHUB_ACTION_PATH": PROJECT}
            done = subprocess.run(
                [step["shell"], "--noprofile", "--norc", "-eo", "pipefail", "-c", self.fill(step["run"])],
                cwd=self.checkout.root / self.fill(step.get("working-directory", "")),
                env={**os.environ, **variables, **{name: self.fill(value) for name, value in step["env"].items()}},
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            )
            log += done.stdout
            if done.returncode:
                return Run(done.returncode, log, "")
            for name, _, value in (line.partition("=") for line in outputs.read_text().splitlines()):
                self.context[f"steps.{step['id']}.outputs.{name}"] = value
        return Run(0, log, "")


def pull_request(origin, files, base="main", depth=("--depth=1",)):
    """Its merge commit, checked out. The base has moved on, both before that commit was made and after."""
    origin.git("checkout", "-qb", "topic")
    origin.commit(files).git("checkout", "-qB", base, "main")
    origin.commit({"web/CLAUDE.md": "@lost.md\n"}).git("checkout", "-q", "--detach")
    origin.git("merge", "--no-edit", "topic")
    origin.git("update-ref", "refs/pull/1/merge", "HEAD")
    origin.git("checkout", "-q", base)
    origin.commit({"later.md": "Later.\n"})
    checkout = Repo(origin.root.parent / "checkout")
    checkout.git("remote", "add", "origin", origin.root.as_uri())
    branches = () if depth else ("+refs/heads/*:refs/remotes/origin/*",)
    checkout.git("fetch", *depth, "origin", "+refs/pull/1/merge:refs/remotes/pull/1/merge", *branches)
    checkout.git("checkout", "-q", "refs/remotes/pull/1/merge")
    return checkout


@pytest.fixture
def origin(repo):
    return repo.commit(FILES)


def test_from_the_install_to_annotations_and_sarif_in_a_shallow_checkout(origin, tmp_path):
    checkout = pull_request(origin, {"guide.md": None, "venv.py": "open('ran', 'w')\n"})
    job = Job(checkout, tmp_path, base="main", python=sys.executable, sarif_file="out/a b.sarif")
    run = job.run([INSTALL, *STEPS])
    assert (run.code, run.out.count("::error"), BROKEN in run.out) == (1, 1, True), run.out
    assert job.context["steps.install.outputs.program"].startswith(str(tmp_path))
    [sarif] = json.loads(checkout.read("out/a b.sarif"))["runs"]
    assert [result["ruleId"] for result in sarif["results"]] == ["link-broken"]
    assert checkout.git("status", "--porcelain") == "?? out/"


@pytest.mark.parametrize("base", ["main", "origin/main", "HEAD^"])
def test_faults_of_the_base_do_not_stop_a_pull_request(origin, tmp_path, base):
    checkout = pull_request(origin, {"guide.md": "Be brief.\n"})
    assert Job(checkout, tmp_path, base=base, sarif_file="a.sarif").run() == Run(0, "", "")
    assert json.loads(checkout.read("a.sarif"))["runs"][0]["results"] == []


def test_flags_reach_the_check(origin, tmp_path):
    checkout = pull_request(origin, {"AGENTS.md": FILES["AGENTS.md"] + "See [a](a.md).\n"})
    flags = ("", "--strict\n-v", "--strict --ignore link-broken", "--no-such-flag")
    assert [Job(checkout, tmp_path, base="main", args=args).run().code for args in flags] == [0, 1, 0, 2]


def test_without_a_base_everything_is_checked(origin, tmp_path):
    run = Job(origin, tmp_path, working_directory="old").run()
    assert (run.code, "::error file=old/CLAUDE.md" in run.out) == (1, True)


@pytest.mark.parametrize(("depth", "code", "words"), [((), 1, BROKEN), (("--depth=1",), 2, "fetch-depth: 0")])
def test_only_a_shallow_checkout_needs_the_remote(origin, tmp_path, depth, code, words):
    checkout = pull_request(origin, {"guide.md": None}, depth=depth)
    checkout.git("remote", "set-url", "origin", str(tmp_path / "gone"))
    run = Job(checkout, tmp_path, base="main").run()
    assert (run.code, words in run.out) == (code, True)


def test_names_and_inputs_are_never_run(origin, tmp_path):
    name = "a\"';$(touch${IFS}ran)`touch${IFS}ran`"
    checkout = pull_request(origin, {"guide.md": None}, base=name)
    assert BROKEN in Job(checkout, tmp_path, base=name, args=name, sarif_file=name).run().out
    assert Job(checkout, tmp_path, base="--upload-pack=touch ran;").run().code == 2
    assert Job(checkout, tmp_path, python=name).run([INSTALL]).code == 127
    assert (list(tmp_path.rglob("ran")), (checkout.root / name).exists()) == ([], True)
    assert [step["name"] for step in ACTION["runs"]["steps"] if "${{" in step["run"]] == []


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_actionlint_accepts_the_action_the_workflow_in_the_docs_and_the_steps(repo):
    [example] = re.findall(r"```yaml\n(on:.*?)```", (PROJECT / "docs/hooks.md").read_text("utf-8"), re.DOTALL)
    # It looks at a composite action's inputs, but at expressions and scripts only in a workflow.
    inputs = {name: {"type": "string", "default": spec["default"]} for name, spec in ACTION["inputs"].items()}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    files = {
        "action.yml": (PROJECT / "action.yml").read_bytes(),
        ".github/workflows/docs.yml": example.replace("OWNER/driftgate@REV", "./"),
        ".github/workflows/steps.yml": yaml.dump({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"a": job}}),
    }
    done = subprocess.run(["actionlint"], cwd=repo.write(files).root, capture_output=True, text=True)
    assert (done.returncode, done.stdout + done.stderr) == (0, "")
