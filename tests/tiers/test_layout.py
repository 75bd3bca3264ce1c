"""Where tiers are found, and what a run answers for."""

import re
import subprocess
import sys

import pytest
import yaml

from tests.support import Link
from tests.support.repos import PROJECT
from tests.tiers.dotfiles import MANIFEST, TIERS, skill

HOOKS = ("manifest-sync", "token-check", "prefix-check", "deploy-check")


def under(root, files):
    return {f"{root}/{name}": content for name, content in files.items()}


@pytest.mark.parametrize("hook", HOOKS)
def test_the_sound_layout_passes(repo, hook):
    run = repo.commit(TIERS).check(hook)
    assert run.found == []
    assert "PASS" in run.states.values()


@pytest.mark.parametrize(
    ("root", "found"), [(".config", True), ("home/dot_config", True), ("tests/fixtures/dots", False)]
)
def test_tiers_are_found_by_their_manifest(repo, root, found):
    repo.commit(under(root, {**TIERS, "ai/rules/git.md": "{{NOPE}}\n"}))
    assert repo.check("token-check").found == [f"FAIL token-undefined {root}/ai/rules/git.md"] * found


@pytest.mark.parametrize(("setting", "path"), [("./dots/", "dots/ai/a.md"), (".", "ai/a.md"), ("", "ai/a.md")])
def test_a_configured_root_needs_no_manifest(repo, setting, path):
    repo.commit({path: "{{NOPE}}\n", ".driftgate.toml": f'[tiers]\nroot = "{setting}"\n'})
    assert repo.check("token-check").found == [f"FAIL token-undefined {path}"]
    assert repo.check("manifest-sync").states["manifest-unlisted"] == "n/a"


def test_without_tiers_or_bundles_no_rule_module_is_imported(repo):
    repo.commit({"ai/prompt.md": "{{USER}}\n", "ai/claude-client.py": "", "package.json": "{}"})
    script = (
        "import sys; from driftgate.cli.main import main\n"
        f"for hook in {(*HOOKS, 'dropin-fix')}: assert main(hook, []) == 0\n"
        "print(*sys.modules)"
    )
    out = subprocess.run(
        [sys.executable, "-c", script], cwd=repo.root, capture_output=True, text=True, check=True
    ).stdout
    assert "driftgate.rules.deploy" in out.split()
    assert not re.findall(r"driftgate\.(?:rules\.(?:manifest|tokens|prefix|deploy|dropins)|tiers)\.\w+", out)


FAULTS = {
    "ai/data.json": '"~/.claude/x"',
    "ai/lib/claude-util/a.js": "",
    "ai/skills/bisect/notes/more.md": "{{NOPE}} EnterPlanMode\n",
    "ai/skills/bisect/codex-notes.md": "a\n",
    "ai/skills/loose/a.md": "{{NOPE}}\n",
    "ai/skills/private/taxes/SKILL.md": skill("bisect", "{{NOPE}}\n"),
    "ai/memory/private/claude-a.md": "~/.codex/a\n",
    "ai/rules/linked.md": Link("../../docs/linked.md"),
    "docs/linked.md": "{{NOPE}}\n",
    "claude/skills/plain/SKILL.md": skill("plain"),
    "claude/skills/bare/run.py": "",
    "claude/hooks/chime.sh": None,
    "codex/install.sh": "sed 's|{{STATE_DIR}}|.codex/state|'\n",
    ".agents/skills/state/deep/a.txt": "a",
}


@pytest.mark.parametrize("hook", HOOKS)
def test_all_files_reports_what_a_whole_run_reports(repo, hook):
    pattern = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text("utf-8"))[0]["files"]
    repo.commit({**TIERS, **FAULTS})
    passed = [name for name in repo.git("ls-files").split("\n") if re.search(pattern, name)]
    whole = repo.check(f"{hook} --check").findings
    assert whole
    assert repo.check(f"{hook} --check --changed {' '.join(passed)}").findings == whole


@pytest.mark.parametrize("hook", HOOKS)
def test_old_faults_do_not_block_another_commit(repo, hook):
    repo.commit({**TIERS, **FAULTS}).stage({"ai/rules/git.md": "Sign commits.\n", "zshrc": "a"})
    assert repo.check(f"{hook} --changed").found == []


def test_a_manifest_that_cannot_be_read_is_one_finding(repo):
    run = repo.commit({**TIERS, MANIFEST: TIERS[MANIFEST].encode("utf-16")}).check("manifest-sync")
    assert (run.found, run.states["manifest-order"]) == ([f"WARN input-refused {MANIFEST}"], "skipped")
