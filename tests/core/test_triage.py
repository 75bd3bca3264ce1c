"""The shortcut for unrelated commits must never hide what the full check would say."""

import os
import subprocess
import sys

import pytest

from driftgate import tools as registry
from driftgate.cli import shortcut as triage
from driftgate.repo import early_git
from driftgate.repo.early_git import INDEX, STAGED
from tests.support import Executable, Link, layout

FILES = {
    **layout("three-tools"),
    "CLAUDE.md": "@AGENTS.md\nSee @docs/one.md, and **@src/orders.py**.\n",
    "docs/one.md": "@deep/two\\ words.md#top\n",
    "docs/deep/two words.md": "Two.\n",
    "docs/plain.md": "Plain.\n",
    "web/GEMINI.md": "@notes.txt\n",
    "web/notes.txt": "Notes.\n",
    "web/CLAUDE.md": Link("../guides/web.md"),
    "guides/web.md": "Web.\n",
    ".claude/commands": Link("../prompts"),
    "prompts/go.md": "Go.\n",
    "library/tidy/SKILL.md": "---\nname: tidy\ndescription: Tidies.\n---\n",
    "library/tidy/scripts/run.py": "",
    "build/rules.mk": "",
    ".github/hooks/audit.json": '{"hooks": {"sessionStart": [{"bash": "sh tools/audit.sh"}]}}',
    "tools/audit.sh": "",
}


def is_unrelated(repo, monkeypatch, flags=("--fix", "--changed")):
    monkeypatch.chdir(repo.root)
    early_git.ask(INDEX, STAGED)
    try:
        return triage.is_unrelated_commit(list(flags))
    finally:
        early_git.take(INDEX), early_git.take(STAGED)


def test_only_files_that_no_configuration_leads_to_take_the_shortcut(repo, monkeypatch):
    repo.commit(FILES)
    unrelated = []
    for path, content in FILES.items():
        if not isinstance(content, Link):
            repo.stage({path: Executable("#!/bin/sh\n") if isinstance(content, Executable) else content + "\n"})
            unrelated += [path] * is_unrelated(repo, monkeypatch)
            repo.write({path: content})
    assert sorted(unrelated) == ["docs/plain.md", "src/pricing.py"]


@pytest.mark.parametrize(
    "change",
    [{"docs/plain.md": None}, {"new": Link("src")}, {"guides/web.md": "x", "src/new.py": ""}, {".gitignore": ""}, {}],
)
def test_other_changes_get_the_full_check(repo, monkeypatch, change):
    assert not is_unrelated(repo.commit(FILES).stage(change), monkeypatch)


@pytest.mark.parametrize(
    "files",
    [
        layout("kerf"),
        {"ai/AGENTS.manifest": ""},
        {".driftgate.toml": "[[dropins.bundles]]"},
        {".gemini/settings.json": '{"context": {"fileName": "TEAM.md"}}', "a/TEAM.md": "@../src/new.py"},
    ],
)
def test_some_repositories_have_rules_for_any_path(repo, monkeypatch, files):
    assert not is_unrelated(repo.commit(files).stage({"src/new.py": ""}), monkeypatch)


@pytest.mark.parametrize("flags", [[], ["--changed", "-v"], ["--changed", "AGENTS.md"], ["--changed", "--home=x"]])
def test_flags_that_ask_for_more(repo, monkeypatch, flags):
    assert not is_unrelated(repo.stage({"a.py": ""}), monkeypatch, flags)


def test_without_posix_spawn_every_commit_gets_the_full_check(repo, monkeypatch):
    repo.commit(FILES).stage({"src/new.py": ""})
    monkeypatch.delattr(os, "posix_spawnp")
    assert not is_unrelated(repo, monkeypatch)


def test_it_knows_every_file_that_can_name_a_script():
    forms = {form.path for name in (*registry.NAMES, *registry.OTHERS) for form in registry.facts(name).files}
    assert forms - {".github/hooks/*.json"} <= set(map(bytes.decode, triage._SCRIPT_HOLDERS))


def test_an_unrelated_commit_imports_no_parser_and_no_rule(repo):
    repo.commit(FILES).stage({"src/pricing.py": "VAT = 0\n"})
    program = "import sys; from driftgate.cli import driftgate; print(driftgate(), *sys.modules)"
    command = [sys.executable, "-c", program, "check", "--fix", "--changed"]
    code, *modules = subprocess.run(command, cwd=repo.root, capture_output=True, text=True).stdout.split()
    ours = {name.removeprefix("driftgate.") for name in modules if name.startswith("driftgate.")}
    assert (code, ours) == ("0", {"cli", "cli.shortcut", "repo", "repo.early_git"})
    assert {"yaml", "tomli", "json", "subprocess"}.isdisjoint(modules)
