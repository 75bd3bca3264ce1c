"""deploy-check --run-adapters, on the adapters of our own layout."""

import os
import shutil
import subprocess

import pytest

from driftgate.analysis.tiers import adapters
from tests.tiers.dotfiles import TIERS, edited

RUN = "deploy-check --run-adapters --select deploy-adapter-payload"
CLAUDE, CODEX = "claude/hooks/inject-context.sh", "codex/hooks/inject-context.sh"
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="node is not installed")


def alone(old, new):
    return {**TIERS, CLAUDE: None, **edited(CODEX, old, new)}


def starting_with(code):
    return alone("sid=$(", f"{code}\nsid=$(")


@needs_node
def test_sound_adapters_pass(repo):
    assert repo.commit(TIERS).check(RUN).states["deploy-adapter-payload"] == "PASS"


@needs_node
@pytest.mark.parametrize(
    ("files", "fault"),
    [
        (alone("  *) text", "  *legacy*) guard= ;;\n  *) text"), "no continuation guard for `legacy_unmapped`"),
        (starting_with("""node "$AI_CONFIG_ROOT/ai/lib/worktree.mjs" | grep -q 'ok"}' && exit 4"""), "without a plan"),
        (alone(" guard= ;;", " ;;"), "guard for `ok` with plan `draft` and `ok` with plan `active`"),
        (alone("launcher-only", "off"), "does not say"),
        (alone("launcher-only.'", 'launcher-only \'$(node -p "($state).base_sha")'), "another task's `base_sha`"),
        ({**TIERS, **edited(CODEX, "name the task", "say which")}, "differently"),
        (starting_with("exit 3"), "exits with status 3"),
        (starting_with("echo hello; exit"), "prints no JSON"),
        (starting_with("echo '[]'; exit"), "prints no `hookSpecificOutput.additionalContext`"),
        (starting_with("head -c 2000000 /dev/zero; exit"), "prints more than"),
    ],
)
def test_each_wrong_answer_is_one_finding(repo, files, fault):
    run = repo.commit(files).check(RUN)
    assert run.found == [f"FAIL deploy-adapter-payload {CODEX}"]
    assert fault in run.findings[0]["message"]


@needs_node
def test_an_adapter_may_expect_recovery_to_be_an_object(repo):
    repo.stage(starting_with("""node "$AI_CONFIG_ROOT/ai/lib/worktree.mjs" | grep -q 'y": "M.*legacy' && exit 5"""))
    assert repo.check(RUN).states["deploy-adapter-payload"] == "PASS"


@needs_node
def test_an_adapter_that_needs_jq_is_skipped_without_it(repo, tmp_path, monkeypatch):
    repo.stage(starting_with("command -v jq >/dev/null || exit 0"))
    for program in ("git", "node"):
        (tmp_path / program).symlink_to(shutil.which(program))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "skipped deploy-adapter-payload (jq is not installed)" in repo.run(f"{RUN} -v").out


@needs_node
def test_the_guard_can_be_configured(repo):
    repo.commit({**alone("continuation guard:", "Stop:"), ".driftgate.toml": '[tiers]\nguard = "name the task"\n'})
    assert repo.check(RUN).states["deploy-adapter-payload"] == "PASS"


@needs_node
def test_an_adapter_that_hangs_is_ended_with_its_children(repo, tmp_path, monkeypatch):
    monkeypatch.setattr(adapters, "TIME_LIMIT", 2.0)
    repo.commit(starting_with(f"sleep 60 & echo $! > '{tmp_path}/pid'; wait"))
    assert "does not finish" in repo.check(RUN).only("deploy-adapter-payload")["message"]
    if shutil.which("ps"):
        command = ["ps", "-o", "stat=", "-p", (tmp_path / "pid").read_text().strip()]
        assert subprocess.run(command, capture_output=True, text=True).stdout.strip()[:1] in ("", "Z")


@needs_node
def test_an_adapter_gets_a_scratch_home_and_none_of_our_variables(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("OUR_SETTING", "1")
    repo.commit(starting_with(f"touch ~/made made; echo \"$OUR_SETTING:$HOME\" > '{tmp_path}/seen'; exit"))
    before = repo.contents()
    repo.check(RUN)
    setting, home = (tmp_path / "seen").read_text().strip().split(":")
    assert (setting, os.path.exists(home)) == ("", False)
    assert (repo.contents(), os.listdir(os.environ["HOME"])) == (before, [])


def test_nothing_runs_without_the_flag_or_without_node(repo, tmp_path, monkeypatch):
    repo.commit(starting_with(f": > '{tmp_path}/ran'"))
    assert repo.check("deploy-check").states["deploy-adapter-payload"] == "skipped"
    (tmp_path / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert repo.check(RUN).states["deploy-adapter-payload"] == "skipped"
    assert not (tmp_path / "ran").exists()
