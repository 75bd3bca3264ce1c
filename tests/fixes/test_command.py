"""What `driftgate fix` writes, says and returns, whatever the fix."""

import json
import os
import re
from pathlib import Path

import pytest

from driftgate import fixes
from driftgate.fixes import FIXERS
from driftgate.output.fix import PRESENT_TENSE
from driftgate.repo.changeset import Changeset, rewrite
from driftgate.rules import catalogue
from tests.support import Repo, layout
from tests.support.agents import CLAUDE_SETTINGS, GEMINI_SETTINGS, hook, page
from tests.support.fixes import assert_fixes, assert_left

TEXT = "A line that is long enough for git to follow.\n"
NAMELESS = page().replace("name: audit\n", "")
AGENT = ".claude/agents/audit.md"
NESTED = {
    ".claude/skills/team/audit/SKILL.md": page(),
    ".claude/skills/team/audit/a.md": "[b](../../../../b.md)\n",
    "b.md": "See .claude/skills/team/audit.\n",
}


@pytest.fixture
def moved(repo):
    repo.commit({"AGENTS.md": "`docs/a.md`\n", "web/AGENTS.md": "`docs/a.md`\n", "docs/a.md": TEXT})
    repo.git("mv", "docs", "guide")
    return repo


def test_every_fixer_is_for_a_rule():
    assert FIXERS.keys() <= catalogue().keys()


def test_the_report_has_a_line_for_each_repair_and_counts_what_is_left(moved):
    moved.stage({AGENT: NAMELESS})
    check = moved.run("driftgate check --changed").out.splitlines()
    assert check[-2] == "`driftgate fix --changed` can fix 2 findings, and with --unsafe 1 more."
    run = moved.run("driftgate fix --changed")
    lines = run.out.splitlines()
    assert lines[0] == "AGENTS.md:1:2: fixed path-stale Wrote `guide/a.md`."
    assert lines[-3:-1] == [
        "`driftgate fix --changed --unsafe` can fix 1 finding; --diff shows how.",
        "Fixed 2 findings in 2 files. Review and `git add` them.",
    ]
    assert (run.code, lines[-1].partition(",")[0], moved.read(AGENT)) == (1, "1 FAIL", NAMELESS.encode())


@pytest.mark.parametrize("command", ["driftgate check --fix --changed", "context-check --fix", "driftgate fix --diff"])
def test_nothing_else_writes_these(moved, command):
    assert_left(moved, command, "path-stale")


def test_the_diff_is_what_would_be_written(moved):
    out = moved.run("driftgate fix --diff web").out
    assert "--- a/web/AGENTS.md\n+++ b/web/AGENTS.md\n@@ -1 +1 @@\n-`docs/a.md`\n+`guide/a.md`\n" in out
    assert "Would fix 1 finding in 1 file" in out


def test_only_what_is_in_scope_and_selected_is_fixed(moved):
    before = moved.contents()
    moved.run("driftgate fix --ignore path-stale")
    assert moved.contents() == before
    assert_fixes(moved, "driftgate fix web", "path-stale", {"web/AGENTS.md": "`guide/a.md`\n"})


def test_it_fixes_manifests_too(repo):
    manifest, tiers = "ai/AGENTS.manifest", layout("tiers")
    repo.commit({**tiers, manifest: tiers[manifest] + "rules/git.md\n"})
    assert_fixes(repo, "driftgate fix", "manifest-duplicate", {manifest: tiers[manifest]})


def test_a_warning_that_is_left_blocks_only_under_strict(repo):
    repo.commit({GEMINI_SETTINGS: hook("AfterAgent", timeout=30)})
    assert [repo.run(f"driftgate fix {flags}").code for flags in ("", "--strict", "--strict --unsafe")] == [0, 1, 0]


def test_the_exit_code_foresees_an_old_fault_that_the_fix_brings_into_scope(repo):
    repo.commit({"CLAUDE.md": "`docs/a.md`\n\n@never.md\n", "docs/a.md": TEXT}).git("mv", "docs", "guide")
    assert repo.run("driftgate fix --changed").code == 1
    assert repo.stage().check("driftgate check --changed").alarms == ["FAIL import-broken CLAUDE.md"]


def test_an_edit_that_is_not_staged_is_left_and_the_other_files_are_fixed(moved):
    run = moved.write({"AGENTS.md": "Mine: `docs/a.md`\n"}).check("driftgate fix --changed")
    [left] = (finding for finding in run.findings if not finding["fixed"])
    assert (run.code, "AGENTS.md has edits that are not staged" in left["remedy"]) == (1, True)
    assert (moved.read("AGENTS.md"), moved.read("web/AGENTS.md")) == (b"Mine: `docs/a.md`\n", b"`guide/a.md`\n")


def test_a_move_is_not_begun_where_a_file_that_must_follow_cannot(repo):
    repo.commit({"b.md": NESTED["b.md"]}).stage(NESTED).write({"b.md": "Mine.\n"})
    assert_left(repo, "driftgate fix --unsafe --changed", "skill-not-loaded", "b.md has edits that are not staged")


@pytest.mark.parametrize("output", ["text", "json"])
def test_the_backup_of_an_uncommitted_file_is_named(moved, output):
    out = moved.write({"AGENTS.md": "`docs/a.md` and `docs/a.md`\n"}).run(f"driftgate fix --format {output}").out
    [place] = re.findall(r"is saved as (\S+\.md)\.", out)
    assert moved.read(place) == b"`docs/a.md` and `docs/a.md`\n"


@pytest.mark.parametrize("flags", ["", "--changed"])
@pytest.mark.parametrize("writes", range(1, 5))
def test_an_interrupted_run_is_finished_by_the_next(repo, tmp_path, monkeypatch, flags, writes):
    whole = Repo(tmp_path / "whole").commit().stage(NESTED)
    whole.run("driftgate fix --unsafe")
    repo.commit().stage(NESTED)
    calls = iter(range(writes))

    def interrupting(function):
        def call(*names):
            is_in_work_tree = str(names[-1]).startswith(str(repo.root)) and "/.git/" not in str(names[-1])
            if is_in_work_tree and next(calls, None) is None:
                raise KeyboardInterrupt
            return function(*names)

        return call

    with monkeypatch.context() as patch:
        for name in ("link", "replace", "unlink"):
            patch.setattr(os, name, interrupting(getattr(os, name)))
        assert repo.run(f"driftgate fix --unsafe {flags}").code == 130
    assert (repo.run(f"driftgate fix --unsafe {flags}").code, repo.contents()) == (0, whole.contents())


def test_a_file_that_cannot_be_written_is_reported(repo):
    (repo.commit({AGENT: NAMELESS}).root / AGENT).chmod(0o444)
    assert_left(repo, "driftgate fix --unsafe", "agent-not-loaded", "is read-only")


def test_where_git_ignores_modes_the_command_that_records_one_is_given(repo):
    repo.commit({CLAUDE_SETTINGS: hook("Stop", "$CLAUDE_PROJECT_DIR/a.sh"), "a.sh": "#!/bin/sh\n"})
    repo.git("config", "core.fileMode", "false")
    assert "`git add --chmod=+x a.sh`" in repo.run("driftgate fix").out


@pytest.mark.parametrize(
    ("files", "source"),
    [
        ({AGENT: NAMELESS.replace("Read it", "<!-- Generated from roles/audit.md -->\nRead it")}, "roles/audit.md"),
        ({AGENT: NAMELESS.replace("---\n", "---\n# DO NOT EDIT: see sync.sh\n", 1)}, "sync.sh"),
        ({".rulesync/subagents/audit.md": page()}, ".rulesync/subagents/audit.md"),
        ({".gitattributes": ".claude/agents/** linguist-generated\n"}, "linguist-generated"),
    ],
)
def test_a_generated_file_is_left_and_its_source_named(repo, files, source):
    repo.commit({AGENT: NAMELESS, **files})
    assert repo.check().only("agent-not-loaded")["fix"] is None
    assert_left(repo, "driftgate fix --unsafe", "agent-not-loaded", source)


@pytest.mark.parametrize("heading", ["# Reviewing code generated by a model", "# Do not edit generated files"])
def test_a_heading_about_generated_code_is_no_notice(repo, heading):
    old, new = (text.replace("Read it", f"{heading}\nRead it") for text in (NAMELESS, page()))
    assert_fixes(repo.commit({AGENT: old}), "driftgate fix --unsafe", "agent-not-loaded", {AGENT: new})


def test_a_locked_skill_is_left_and_its_source_named(repo):
    lock = json.dumps({"version": 1, "skills": {"audit": {"source": "acme/skills", "sourceType": "github"}}})
    repo.commit({"skills-lock.json": lock, ".agents/skills/audit/SKILL.md": NAMELESS, GEMINI_SETTINGS: "{}"})
    assert_left(repo, "driftgate fix --unsafe", "skill-not-loaded", "acme/skills")


def test_it_works_outside_git(tmp_path):
    folder = Repo(tmp_path, git=False).write({AGENT: NAMELESS})
    assert (folder.run("driftgate fix --unsafe").code, folder.read(AGENT)) == (0, page().encode())


def test_an_event_that_another_tool_of_the_plugin_needs_is_not_renamed(repo):
    hooks = '{"hooks": {"Stop": [{"hooks": [{"type": {}, "command": "true"}]}]}}'
    repo.commit(layout("plugins") | {"plugins/kit/hooks/hooks.json": hooks})
    run = repo.run("driftgate fix --unsafe --select hook-never-fires -v")
    assert "Claude Code reads this file too" in run.out
    assert '"Stop"' in repo.read("plugins/kit/hooks/hooks.json").decode()


def test_repairs_that_undo_each_other_are_not_made(repo, monkeypatch):
    def other_case(project, finding, *evidence):
        seen = project.snapshot.read("AGENTS.md")
        return Changeset("Swapped.", (rewrite("AGENTS.md", seen, seen.swapcase()),), is_safe=True)

    monkeypatch.setattr("driftgate.fixes.references.link_broken", other_case)
    before = repo.commit({"AGENTS.md": "[a](gone/a.md)\n"}).contents()
    assert "want different things" in repo.run("driftgate fix").out
    assert repo.contents() == before


def test_a_plugin_s_hook_does_not_follow_its_script_out_of_the_plugin(repo):
    files, script = layout("plugins"), "plugins/kit/hooks/done.sh"
    repo.commit(files).stage({script: None, "shared/done.sh": files[script]})
    before = repo.contents()
    assert "lies outside plugins/kit" in repo.run("driftgate fix --changed --unsafe").out
    assert repo.contents() == before


def test_a_fix_in_a_generator_s_source_says_to_run_it(repo):
    files = layout("plugins")
    repo.commit(files).stage({"web/status.sh": None, "web/ready.sh": files["web/status.sh"]})
    assert "Run the generator again." in repo.run("driftgate fix --changed").out
    assert (b"ready.sh" in repo.read(".ruler/AGENTS.md"), b"ready.sh" in repo.read("AGENTS.md")) == (True, False)


def test_a_preview_does_not_say_that_it_wrote(moved):
    assert "AGENTS.md:1:2: would fix path-stale Write `guide/a.md`.\n" in moved.run("driftgate fix --diff").out


def test_a_preview_puts_each_sentence_in_the_present(repo):
    out = repo.commit(NESTED).run("driftgate fix --unsafe --diff").out
    assert " Move it to .claude/skills/audit. Update 1 other file.\n" in out


def test_a_preview_knows_the_verb_of_every_title():
    sources = "".join(path.read_text() for path in Path(fixes.__file__).parent.glob("*.py"))
    verbs = set(re.findall(r'(?<!")" ?([A-Z][a-z]+) ', sources))
    assert verbs - PRESENT_TENSE.keys() == {"Put", "It"}


def test_a_preview_ends_with_what_its_exit_code_is_for(repo):
    run = repo.commit({AGENT: NAMELESS}).run("driftgate fix --unsafe --diff")
    assert (run.code, run.out.splitlines()[-1]) == (1, "1 FAIL, 0 WARN now; these fixes would leave 0 FAIL, 0 WARN")


@pytest.mark.parametrize(
    ("before", "change", "written"),
    [
        ({"AGENTS.md": "`docs/a.md`\n", "docs/a.md": TEXT}, {"docs/a.md": None, "docs/b.md": TEXT}, "AGENTS.md"),
        ({"CLAUDE.md": "Be brief.\n"}, {"web/AGENTS.md": TEXT}, "web/CLAUDE.md"),
        ({"a.sh": "#!/bin/sh\n"}, {CLAUDE_SETTINGS: hook("Stop", command='"$CLAUDE_PROJECT_DIR"/a.sh')}, "a.sh"),
    ],
)
def test_a_fix_that_only_waits_for_git_add_is_not_offered_again(repo, before, change, written):
    assert "can fix 1 finding" in repo.commit(before).stage(change).run("driftgate check --changed").out
    repo.run("driftgate fix --changed --unsafe")
    out = repo.run("driftgate check --changed").out
    assert "can fix" not in out
    assert re.search(rf"`git add .*{written}`", out)


def test_the_baseline_is_named_only_for_what_no_fix_repairs(repo):
    assert "driftgate baseline" not in repo.commit({AGENT: NAMELESS}).run("driftgate check").out
    assert "driftgate baseline" in repo.commit({"AGENTS.md": "[a](never.md)\n"}).run("driftgate check").out


@pytest.mark.parametrize(("command", "count"), [("check", 3), ("fix", 0), ("parity", 0)])
def test_the_help_says_report_only_where_that_is_what_happens(repo, command, count):
    assert " ".join(repo.run(f"driftgate {command} --help").out.split()).count("report only") == count


def test_a_fix_in_an_ignored_file_says_how_to_make_it_count(repo):
    repo.commit({"AGENTS.md": "a" * 40000, ".codex/prompts/a.md": "A\n", ".gitignore": "config.toml\n"})
    assert "git add -f" in repo.check().only("agents-md-truncated")["remedy"]
    remedy = repo.check("driftgate fix --unsafe").only("agents-md-truncated")["remedy"]
    assert remedy.startswith("Not fixed: git ignores .codex/config.toml.")


def test_a_lagging_copy_is_not_told_to_load_its_lines_twice(repo):
    lines = [f"Keep the module number {number} small and tested.\n" for number in range(40)]
    repo.commit({"AGENTS.md": "".join(lines), "CLAUDE.md": "".join(lines[:-6])})
    assert "delete the lines that repeat it" in repo.check().only("bridge-missing-reference")["remedy"]
