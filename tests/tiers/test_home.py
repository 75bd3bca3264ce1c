"""deploy-check --home, on a scratch home that the layout's own bootstrap script has filled."""

import json
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager

import pytest

from tests.support import Link, Repo
from tests.tiers.dotfiles import SETTINGS, TEMPLATE, TIERS, edited, skill

AGENTS, CONFIG, INDEX = ".codex/AGENTS.md", ".codex/config.toml", ".claude/MEMORY.md"
DEPLOYED_SETTINGS = ".claude/settings.json"
HEADER, ADDENDUM = "<!-- AUTO-GENERATED -->\n", "<!-- codex/DEVGUARD.md -->\n"
NOBODY = 65534
VENDOR = ".local/share/ai-vendor"
VENDORED = {f"{VENDOR}/kit/pdf/SKILL.md": skill("pdf"), ".agents/skills/pdf": Link(f"../../{VENDOR}/kit/pdf")}


@pytest.fixture
def home(repo, tmp_path):
    folder = Repo(tmp_path / "home", git=False)
    script = repo.commit(TIERS).root / "ai/scripts/bootstrap.sh"
    subprocess.run(["sh", script], env={"PATH": os.environ["PATH"], "HOME": str(folder.root)}, check=True)
    return folder


def audit(repo, home, flags=""):
    before = home.contents()
    run = repo.check(f"deploy-check --home {home.root} {flags}")
    assert home.contents() == before
    assert str(home.root) not in run.out
    return run


def settings_with(old, new):
    return {DEPLOYED_SETTINGS: edited(SETTINGS, old, new)[SETTINGS]}


def test_a_fresh_deployment_is_clean(repo, home):
    run = audit(repo, home)
    unjudged = {rule for rule, state in run.states.items() if rule.startswith("deploy-") and state != "PASS"}
    assert (run.found, unjudged) == ([], {"deploy-adapter-payload", "deploy-mcp-incomplete"})
    assert repo.run(f"driftgate check --home {home.root}").out.splitlines()[-1].startswith("0 FAIL, 0 WARN, ")


@pytest.mark.parametrize(
    ("damage", "found", "words"),
    [
        ({AGENTS: ADDENDUM}, f"FAIL deploy-header ~/{AGENTS}", "no `AUTO-GENERATED`"),
        ({INDEX: None}, f"FAIL deploy-header ~/{INDEX}", "missing"),
        ({AGENTS: HEADER}, f"FAIL deploy-addendum ~/{AGENTS}", "DEVGUARD"),
        (
            {AGENTS: HEADER + ADDENDUM + "x" * 40000, CONFIG: "project_doc_max_bytes = 50000"},
            "FAIL deploy-oversize",
            TEMPLATE,
        ),
        ({AGENTS: HEADER + ADDENDUM + "x" * 33000, CONFIG: ""}, "FAIL deploy-oversize", "32,768"),
        ({CONFIG: "hunter2 = hunter2\n"}, f"FAIL deploy-config-invalid ~/{CONFIG}", "not TOML"),
        (
            {CONFIG: '[mcp_servers.a]\nurl = "u"\n[mcp_servers.b.env]\nK = "hunter2"'},
            "WARN deploy-mcp-incomplete",
            "`b`",
        ),
        ({DEPLOYED_SETTINGS: '{"hunter2": hunter2}'}, f"FAIL deploy-config-invalid ~/{DEPLOYED_SETTINGS}", "Claude"),
        ({".claude/memory/private/hosts.md": None}, f"FAIL deploy-memory-missing ~/{INDEX}", "does not exist"),
        ({".claude/memory/editor.md": Link("gone")}, f"FAIL deploy-memory-missing ~/{INDEX}", "broken link"),
        ({".claude/memory/private/a.md": "hunter2"}, "WARN deploy-memory-unindexed", "nowhere in the tiers"),
        ({".claude/memory/a.md": Link("gone")}, "WARN deploy-memory-unindexed ~/.claude/memory/a.md", "leads nowhere"),
        ({".claude/skills/a": Link("gone")}, "FAIL deploy-skill-link ~/.claude/skills/a", "does not exist"),
        ({".claude/skills/a": Link("a")}, "FAIL deploy-skill-link ~/.claude/skills/a", "does not exist"),
        ({".agents/skills/a": Link("../../.claude/skills/claude-split")}, "FAIL deploy-skill-link", "outside"),
        (VENDORED, "FAIL deploy-skill-link ~/.agents/skills/pdf", "no manifest"),
        (
            {**VENDORED, f"{VENDOR}/private.manifest": "# pdf skill\npdf agent\npdf-x skill\n"},
            "FAIL deploy-skill",
            "no man",
        ),
        ({".claude/mods": None}, "FAIL deploy-mods ~/.claude/mods", "not a link"),
        (settings_with("mods/clock", "mods/clock:~/.claude/mods/gone"), "FAIL deploy-mods", "is no folder"),
        (settings_with("mods/clock", "mods/clock/.claude-plugin"), "FAIL deploy-mods", "has no .claude-plugin"),
        (settings_with("mods/clock", "skills"), f"FAIL deploy-mods ~/{DEPLOYED_SETTINGS}", "is not under"),
        (settings_with("chime.sh", "gone.sh hunter2"), f"FAIL deploy-hook-dangling ~/{DEPLOYED_SETTINGS}", "gone.sh"),
        (edited(TEMPLATE, "inject-context", "gone"), f"FAIL deploy-hook-dangling ~/{CONFIG}", "gone.sh"),
        ({".agents/.codex/state/current.txt": "hunter2\n"}, "WARN deploy-legacy-state", "current task"),
        ({".agents/.codex/plans/a.md": '---\r\nstatus: "draft"\r\n---\r\n'}, "WARN deploy-legacy-state", "`draft`"),
        ({AGENTS: b"\xff\xfea\0"}, f"WARN input-refused ~/{AGENTS}", "UTF-16"),
    ],
)
def test_each_kind_of_damage_is_exactly_one_finding(repo, home, damage, found, words):
    home.write({CONFIG if name == TEMPLATE else name: content for name, content in damage.items()})
    run = audit(repo, home, "--changed")
    assert [line[: len(found)] for line in run.found] == [found]
    assert words in run.findings[0]["message"]
    assert "hunter2" not in run.out


@pytest.mark.parametrize(
    "files",
    [
        {".claude/skills/installed/SKILL.md": skill("installed"), ".claude/memory/.DS_Store": ""},
        {**VENDORED, f"{VENDOR}/private.manifest": "pdf|skill|kit\n"},
        {
            ".agents/.codex/state/current.txt": "\n",
            ".agents/.codex/plans/a.md": "---\nstatus: done\n---\nstatus: active\n",
        },
    ],
)
def test_what_a_home_may_hold_besides(repo, home, files):
    assert audit(repo, home.write(files)).found == []


def test_the_vendor_root_can_be_moved(repo, home, monkeypatch):
    monkeypatch.setenv("AI_VENDOR_DIR", str(home.root / "bought"))
    home.write({"bought/pdf/SKILL.md": skill("pdf"), ".claude/skills/pdf": Link(str(home.root / "bought/pdf"))})
    assert audit(repo.commit({"ai/scripts/vendor.manifest": "skill pdf v2\n"}), home).found == []


def test_a_copied_hooks_folder_is_compared_with_the_tier(repo, home):
    hooks = [{"command": f"{home.root}/.claude/hooks/{name}.sh"} for name in ("theirs", "chime")]
    home.write({".claude/hooks": None, ".claude/hooks/theirs.sh": "", DEPLOYED_SETTINGS: json.dumps({"hooks": hooks})})
    run = audit(repo, home)
    assert run.found == [f"{level} deploy-hook-dangling ~/{DEPLOYED_SETTINGS}" for level in ("FAIL", "WARN")]
    assert "Move the script" in run.findings[0]["remedy"]
    assert "chime.sh`, which is not deployed" in run.findings[1]["message"]


def test_the_tiers_own_settings_must_name_real_mods(repo, home):
    home.write({DEPLOYED_SETTINGS: "{}"})
    repo.commit(edited(SETTINGS, "mods/clock", "mods/gone:@HOME@/.claude/mods/clock"))
    assert audit(repo, home, "--changed").found == [f"FAIL deploy-mods {SETTINGS}"]


def test_linked_settings_that_do_not_parse_are_one_finding(repo, home):
    home.write({DEPLOYED_SETTINGS: Link(str(repo.commit({SETTINGS: "{"}).root / SETTINGS))})
    assert audit(repo, home).found == [f"FAIL deploy-config-invalid {SETTINGS}"]
    assert audit(repo, home, "--changed").found == [f"FAIL deploy-config-invalid ~/{DEPLOYED_SETTINGS}"]


def test_a_tool_that_is_not_deployed_is_not_applicable(repo, home):
    for folder in (".codex", ".agents"):
        shutil.rmtree(home.root / folder)
    run = audit(repo, home)
    assert (run.found, run.states["deploy-addendum"], run.states["deploy-config-invalid"]) == ([], "n/a", "n/a")


def test_a_linked_worktree_accepts_links_to_the_main_checkout(repo, home):
    repo.git("worktree", "add", "-q", "../second")
    assert audit(Repo(repo.root.parent / "second", git=False), home).found == []


@contextmanager
def bound_by_permissions():
    """Root may read anything, so it stands back for a while."""
    if os.geteuid() != 0:
        yield
        return
    os.setresuid(NOBODY, NOBODY, 0)
    try:
        yield
    finally:
        os.setresuid(0, 0, 0)


def test_a_closed_folder_is_named_and_its_files_are_not_called_missing(monkeypatch):
    with tempfile.TemporaryDirectory() as top:  # not tmp_path, which is closed to other users
        os.chmod(top, 0o755)
        repo = Repo(f"{top}/repo", git=False).write({"ai/AGENTS.manifest": ""})
        home = Repo(f"{top}/home", git=False).write({INDEX: f"{HEADER}- [a](memory/a.md)\n", ".claude/memory/a.md": ""})
        monkeypatch.chdir(top)
        assert audit(repo, home).found == []  # which also imports all that the run needs
        (home.root / ".claude/memory").chmod(0)
        with bound_by_permissions():
            run = repo.check(f"deploy-check --home {home.root}")
        assert run.found == ["WARN input-refused ~/.claude/memory"]


def test_no_home_is_read_unasked(repo, home, monkeypatch):
    monkeypatch.setenv("HOME", str(home.write({CONFIG: "= broken"}).root))
    run = repo.check("deploy-check")
    assert (run.found, run.states["deploy-config-invalid"]) == ([], "skipped")
