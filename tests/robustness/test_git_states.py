"""Whatever state git is in, the commands give the answer of a plain checkout, or name the cause."""

import subprocess

import pytest

from tests.support import Link, Repo, layout

GUIDE = "guides/café au lait.md"
SHOP = layout("three-tools") | {
    "CLAUDE.md": "@AGENTS.md\n\nSee [the guide](<guides/café au lait.md>).\n",
    ".gitattributes": "*.sh text eol=lf\n",
    GUIDE: "Pour slowly.\n",
    "web/AGENTS.md": "Keep pages small.\n",
    "web/CLAUDE.md": Link("AGENTS.md"),
    ".claude/skills/refund/SKILL.md": "---\nname: refund\ndescription: Refunds an order.\n---\nAsk first.\n",
    ".agents/skills/refund": Link("../../.claude/skills/refund"),
}
REPORTS = ("parity", "score", "baseline --check", "port --all")


def clone(repo, *options):
    repo.git("clone", "-q", *options, repo.root.as_uri(), "../clone")
    return Repo(repo.root.parent / "clone", git=False)


def configured(setting):
    return lambda repo: clone(repo.commit(SHOP), "-c", setting)


def after(*commands):
    def prepare(repo):
        repo.commit(SHOP)
        for command in commands:
            repo.git(*command.split())
        return repo

    return prepare


def sha256(repo):
    other = Repo(repo.root.parent / "sha256", git=False)
    other.git("init", "-q", "--object-format=sha256")
    return other.commit(SHOP)


def linked_work_tree(repo):
    repo.commit(SHOP).git("worktree", "add", "-q", "../linked")
    return Repo(repo.root.parent / "linked", git=False)


def as_submodule(repo):
    outer = Repo(repo.root.parent / "outer")
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(repo.commit(SHOP).root), "shop")
    return Repo(outer.root / "shop", git=False)


STATES = {
    "plain": after(),
    "detached": after("checkout -q --detach"),
    "sparse": after("sparse-checkout set --no-cone /src"),
    "sparse index": after("sparse-checkout set --cone --sparse-index src"),
    "split index": after("update-index --split-index --index-version 4"),
    "with a submodule": after(f"update-index --add --cacheinfo 160000,{'1' * 40},.claude/skills/lib", "commit -qm a"),
    "shallow": lambda repo: clone(repo.commit({"a": "a"}).commit(SHOP), "--depth=1"),
    "no links": configured("core.symlinks=false"),
    "autocrlf": configured("core.autocrlf=true"),
    "quotepath": configured("core.quotepath=true"),
    "no file modes": configured("core.filemode=false"),
    "colour": configured("color.ui=always"),
    "relative diffs": configured("diff.relative=true"),
    "sha256": sha256,
    "linked work tree": linked_work_tree,
    "as a submodule": as_submodule,
}


@pytest.mark.parametrize("state", STATES)
def test_a_sound_project_passes_and_a_regression_blocks(repo, state):
    repo = STATES[state](repo)
    assert repo.check().alarms == []
    assert [repo.run(f"driftgate {report}", "src").code for report in REPORTS] == [0] * len(REPORTS)

    repo.git("rm", "-q", "--sparse", GUIDE)
    run = repo.run("driftgate check --changed --format json", "src")
    assert run.alarms == ["FAIL link-broken CLAUDE.md"]
    assert run.only("link-broken")["regression"]


def test_before_the_first_commit_nothing_is_a_regression(repo):
    repo.stage(SHOP).stage({GUIDE: None})
    assert repo.check().alarms == repo.check("driftgate check --changed").alarms == ["WARN link-broken CLAUDE.md"]
    assert [repo.run(f"driftgate {report}").err for report in ("parity", "score")] == ["", ""]


def conflicted(repo, path, base):
    repo.commit(base).git("branch", "other")
    repo.commit({path: " \n" + base[path]}).git("checkout", "-q", "other")
    repo.commit({path: "  \n" + base[path]})
    assert subprocess.run(["git", "merge", "main"], cwd=repo.root, capture_output=True).returncode == 1
    return repo


@pytest.mark.parametrize("path", [".mcp.json", ".codex/config.toml", ".codex/agents/auditor.toml"])
@pytest.mark.parametrize("flags", ["", "--changed"])
def test_conflict_markers_are_named_once(repo, path, flags):
    [finding] = conflicted(repo, path, SHOP).check(f"parity-check {flags}").findings
    assert (finding["level"], finding["path"], finding["line"]) == ("FAIL", path, 1)
    assert "merge conflict marker" in finding["message"]


def test_no_fix_touches_a_manifest_in_conflict(repo):
    before = conflicted(repo, "ai/AGENTS.manifest", layout("tiers")).contents()
    assert repo.check("manifest-sync --changed").code == 1
    assert repo.contents() == before


@pytest.mark.parametrize("command", ["check", "check --changed", *REPORTS])
def test_without_a_work_tree_git_s_reason_is_given(repo, command):
    bare = clone(repo.commit(SHOP), "--bare")
    for run in (bare.run(f"driftgate {command}"), repo.run(f"driftgate {command}", ".git")):
        assert (run.code, run.out) == (2, "")
        assert "work tree" in run.err


def test_a_damaged_index_is_named(repo):
    run = repo.commit(SHOP).write({".git/index": "junk"}).run("driftgate check")
    assert run.code == 2
    assert "index" in run.err
