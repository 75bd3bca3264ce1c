import pytest

from driftgate.rules import HOOKS
from tests.support import Link, Repo, layout

SHOP = layout("three-tools")
CLAUDE_SKILL, SHARED_SKILL = ".claude/skills/deploy/SKILL.md", ".agents/skills/deploy/SKILL.md"
RECKLESS = SHOP[CLAUDE_SKILL].replace("Ask before deploying", "Deploy")
MANIFEST = "ai/AGENTS.manifest"
TIERS = {MANIFEST: "rules/a.md\n", "ai/rules/a.md": "Be kind.\n"}


@pytest.fixture
def shop(repo, runner):
    return runner.adopt(repo, SHOP)


def assert_stopped(repo, run, *words):
    assert run.code != 0, run.out
    assert all(word in run.out for word in words), run.out
    assert repo.git("log", "--format=%s", "-1") != "change"


def test_an_unrelated_commit_passes_in_silence_despite_old_faults(repo, runner):
    runner.adopt(repo, {**SHOP, ".mcp.json": "{"}).stage({"src/orders.py": "OPEN = [1]\n"})
    run = runner.commit(repo)
    assert run.code == 0, run.out
    assert "FAIL" not in run.out


def test_a_commit_that_only_deletes(shop, runner):
    shop.stage({"tools/protect.sh": None})
    assert_stopped(shop, runner.commit(shop), ".claude/settings.json:4:", "FAIL hook-script-missing")


def test_a_rename_is_told_the_new_name(shop, runner):
    shop.git("mv", "src/pricing.py", "src/prices.py")
    assert_stopped(shop, runner.commit(shop), "AGENTS.md:3:", "FAIL path-stale", "src/prices.py")


@pytest.mark.parametrize("how", ["-a", CLAUDE_SKILL])
def test_a_commit_that_stages_by_itself(shop, runner, how):
    shop.write({CLAUDE_SKILL: RECKLESS})
    assert_stopped(shop, runner.commit(shop, how), "FAIL skill-drifted")
    assert runner.commit(shop.write({SHARED_SKILL: RECKLESS}), "-a").code == 0


def test_the_first_commit(repo, runner):
    runner.install(repo.stage({**SHOP, **runner.config(), ".mcp.json": '{"mcpServers": {},}'}))
    run = runner.commit(repo)
    assert run.code != 0
    assert "FAIL config-unreadable" in run.out
    assert runner.commit(repo.stage(SHOP)).code == 0


def test_a_linked_worktree(shop, runner, tmp_path):
    shop.git("worktree", "add", "-q", str(tmp_path / "linked"))
    linked = Repo(tmp_path / "linked", git=False).stage({CLAUDE_SKILL: RECKLESS})
    assert_stopped(linked, runner.commit(linked), "FAIL skill-drifted")
    assert runner.commit(linked.stage({SHARED_SKILL: RECKLESS})).code == 0


def branch_off(repo, theirs, ours):
    repo.git("checkout", "-qb", "theirs")
    repo.stage(theirs).git("commit", "-qm", "theirs", "--no-verify")
    repo.git("checkout", "-q", "main")
    repo.stage(ours).git("commit", "-qm", "ours", "--no-verify")


def test_a_merge_of_two_sound_branches_that_breaks(repo, runner):
    runner.adopt(repo, {**SHOP, "NOTES.md": "Notes.\n", "docs/AGENTS.md": "See [notes](../NOTES.md).\n"})
    branch_off(repo, {"NOTES.md": None, "docs/AGENTS.md": None}, {"CLAUDE.md": "@AGENTS.md\n@NOTES.md\n"})
    assert_stopped(repo, runner.shell(repo, "git", "merge", "theirs", "-m", "change"), "FAIL import-broken")


def test_a_merge_does_not_answer_for_drift_that_one_parent_had(shop, runner):
    branch_off(shop, {CLAUDE_SKILL: RECKLESS}, {"src/orders.py": "OPEN = [1]\n"})
    run = runner.shell(shop, "git", "merge", "theirs", "-m", "change")
    assert run.code == 0, run.out
    assert "WARN skill-drifted" in run.out


def test_unstaged_edits_survive_beside_a_fix(repo, runner):
    runner.adopt(repo, TIERS).stage({"ai/rules/b.md": "Be brief.\n"}).write({"ai/rules/a.md": "Be kind, {{DRAFT}}.\n"})
    assert_stopped(repo, runner.commit(repo), "WARN manifest-unlisted", "fixed:")
    assert repo.read(MANIFEST) == b"rules/a.md\nrules/b.md\n"
    repo.git("add", MANIFEST)
    assert runner.commit(repo).code == 0
    assert repo.read("ai/rules/a.md") == b"Be kind, {{DRAFT}}.\n"


def test_an_unstaged_edit_in_the_way_of_a_fix_is_kept(repo, runner):
    runner.adopt(repo, TIERS).stage({"ai/rules/b.md": "Be brief.\n"}).write({MANIFEST: "rules/a.md\n# mine\n"})
    assert_stopped(repo, runner.commit(repo), "manifest-unlisted")
    assert b"# mine\n" in repo.read(MANIFEST)


def test_a_new_drop_in_blocks_until_it_is_added(repo, runner):
    kerf = layout("kerf")
    runner.adopt(repo, kerf).stage({"package.json": kerf["package.json"] + "\n"})
    assert_stopped(repo, runner.commit(repo), "WARN dropin-missing")
    assert_stopped(repo, runner.commit(repo), "FAIL dropin-untracked", "git add")
    assert runner.commit(repo.stage()).code == 0


def test_a_new_dangling_link_reaches_the_hook(shop, runner):
    shop.stage({".claude/rules/style.md": Link("../../docs/style.md")})
    assert_stopped(shop, runner.commit(shop), "FAIL symlink-broken")


def findings_in(output):
    return sorted(line.strip() for line in output.splitlines() if ": FAIL " in line or ": WARN " in line)


FAULTY = {
    **SHOP,
    **TIERS,
    "ai/skills/x/SKILL.md": "---\nname: x\ndescription: X.\n---\n",
    "ai/skills/x/more.md": "{{NOPE}}\n",
    ".claude/skills/deploy/run.sh": "echo\n",
    "CLAUDE.md": "@AGENTS.md\n@docs/more.md\n",
    "docs/more.md": "@gone.md\n",
    "-odd/AGENTS.md": "See [this](gone.md).\n",
}


@pytest.mark.parametrize("hook_ids", [["driftgate"], HOOKS], ids=["all-in-one", "seven"])
def test_all_files_reports_what_a_whole_run_reports(repo, runner, hook_ids):
    runner.adopt(repo, FAULTY, *hook_ids)
    whole = findings_in(repo.run("driftgate check").out)
    assert len(whole) >= 4
    run = runner(repo, "run", "--all-files")
    assert run.code == 1
    assert findings_in(run.out) == whole


def test_a_range_of_commits(shop, runner):
    shop.stage({CLAUDE_SKILL: RECKLESS}).git("commit", "-qm", "drift", "--no-verify")
    shop.stage({"README.md": "Shop\n"}).git("commit", "-qm", "readme", "--no-verify")
    assert runner(shop, "run", "--from-ref", "HEAD~1", "--to-ref", "HEAD").code == 0
    assert_stopped(shop, runner(shop, "run", "--from-ref", "HEAD~2", "--to-ref", "HEAD"), "FAIL skill-drifted")


@pytest.fixture
def read_only_store(store, runner):
    """Call it once the environment is built. Root ignores modes, so the content is compared as well."""
    environments = store / runner.name
    modes = {}

    def stamps():
        return {path: path.stat().st_mtime_ns for path in environments.rglob("site-packages/driftgate/**/*.py")}

    def lock():
        for path in environments.rglob("site-packages/**/"):
            modes[path] = path.stat().st_mode
            path.chmod(0o555)
        before = stamps()
        assert before
        return lambda: stamps() == before

    yield lock
    for path, mode in modes.items():
        path.chmod(mode)


def test_as_on_pre_commit_ci(repo, runner, read_only_store, tmp_path, monkeypatch):
    runner.adopt(repo, {**layout("kerf"), **SHOP}).stage({CLAUDE_SKILL: RECKLESS})
    repo.git("commit", "-qm", "drift", "--no-verify")
    repo.git("clone", "-q", "--depth=1", repo.root.as_uri(), str(tmp_path / "clone"))
    clone, home = Repo(tmp_path / "clone", git=False), Repo(tmp_path / "empty", git=False)
    assert runner(clone, "install-hooks").code == 0
    is_untouched = read_only_store()
    monkeypatch.setenv("HOME", str(home.root))
    before = clone.contents()

    run = runner(clone, "run", "--all-files")
    assert run.code == 0, run.out
    assert [line.split()[1:3] for line in findings_in(run.out)] == [["WARN", "skill-drifted"]]
    assert not (clone.root / "node_modules").exists()
    assert (clone.contents(), home.contents(), is_untouched()) == (before, {}, True)

    clone.commit({".mcp.json": "{"})
    assert runner(clone, "run", "--all-files").code == 1
