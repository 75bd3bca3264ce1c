"""The shortcut for unrelated commits must never hide what the full check would say."""

import os
import random
import subprocess
import sys

import pytest

from driftgate.cli import shortcut
from driftgate.repo import early_git
from driftgate.repo.early_git import STAGED, WHEREABOUTS
from tests.support import Executable, Link, layout
from tests.support.agents import CLAUDE_SETTINGS, hook, page
from tests.support.repos import PROJECT, inside

HOOK = "driftgate check --fix --changed"
IN_FRONTMATTER = "hooks: {Stop: [{hooks: [{type: command, command: ./tools/agent.sh}]}]}"
INDIRECT = {
    "CLAUDE.md": "@AGENTS.md\nSee @docs/one.md\u00a0now, ~~@p/@acme/a.md~~ and @docs/linked.txt\n",
    "docs/one.md": "@deep/two\\ words.md#top\n",
    "docs/deep/two words.md": "Two.\n",
    "docs/linked.txt": Link("../notes/real.txt"),
    "notes/real.txt": "Notes.\n",
    "p/@acme/a.md": "@b.md\n",
    "p/@acme/b.md": "B.\n",
    "web/GEMINI.md": "@notes.txt\n",
    "web/notes.txt": "Notes.\n",
    "web/CLAUDE.md": Link("../guides/web.md"),
    "guides/web.md": "Web.\n",
    ".claude/commands": Link("../prompts"),
    "prompts/go.md": "Go.\n",
    ".claude/skills/tidy": Link("../../library/tidy"),
    "library/tidy/SKILL.md": page(name="tidy"),
    "library/tidy/scripts/run.py": "",
    ".claude/agents/audit.md": page(IN_FRONTMATTER),
    "tools/agent.sh": Executable(),
    CLAUDE_SETTINGS: hook("Stop", "./scripts/link.sh; ./scripts/pr\u00fcfen.sh; ./scripts/my\\ hook.sh"),
    "scripts/link.sh": Link("../tools/real.sh"),
    **dict.fromkeys(("tools/real.sh", "scripts/pr\u00fcfen.sh", "scripts/my hook.sh"), Executable()),
    ".gemini/settings.json": '{"context": {"fileName": ["AGENTS.md", "rules.txt"]}}',
    "rules.txt": "@./docs/rules.md\n",
    "docs/rules.md": "Rules.\n",
    "AGENTS.md": "Run `npm run lint` and `make test`.\n",
    "package.json": '{"scripts": {"lint": "eslint"}}',
    "Makefile": "include build/rules.mk\n",
    "build/rules.mk": "test:\n\ttrue\n",
    "pyproject.toml": "[project]\n",
}
UNRELATED = {"docs/plain.md": "Plain.\n", "src/app.py": "", ".github/workflows/ci.yml": ""}
LAYOUTS = {"indirect": INDIRECT, **{path.stem: layout(path.stem) for path in sorted(PROJECT.glob("testdata/*.toml"))}}


def takes_shortcut(repo):
    with inside(repo.root):
        early_git.ask(WHEREABOUTS, STAGED)
        try:
            return shortcut.is_open_to(HOOK.split()[2:]) and shortcut.is_unrelated_commit("driftgate")
        finally:
            early_git.take(WHEREABOUTS), early_git.take(STAGED)


def with_footprint(repo, files):
    repo.commit({**files, **UNRELATED}).stage({"src/app.py": "# one\n"}).run(f"{HOOK} --check")
    return repo.commit()


def test_only_files_that_no_configuration_leads_to_take_the_shortcut(repo):
    with_footprint(repo, INDIRECT)
    unrelated = []
    for path, content in {**INDIRECT, **UNRELATED, "src/new.py": ""}.items():
        if not isinstance(content, Link):
            repo.stage({path: Executable("#!/bin/bash\n") if isinstance(content, Executable) else content + "\n"})
            unrelated += [path] * takes_shortcut(repo)
            repo.git("reset", "-q", "--hard")
            repo.stage({"src/app.py": "# two\n"}).run(HOOK)
            repo.git("reset", "-q", "--hard")
    # Of a script that works, only its place and its mode are looked at.
    scripts = [path for path, content in INDIRECT.items() if isinstance(content, Executable)]
    assert {*UNRELATED, "src/new.py"} <= {*unrelated} <= {*UNRELATED, "src/new.py", *scripts}


@pytest.mark.parametrize(
    "change",
    [
        {"docs/plain.md": None},
        {"new": Link("src")},
        {"src/app.py": Executable()},
        {"lib/AGENTS.md": "New.\n"},
        {"lib/.claude/rules/a.md": "New.\n"},
        {"package.json": "{}"},
        {"pyproject.toml": "[tool.driftgate]\nregressions = 'warn'\n"},
        {".driftgate.toml": ""},
        {},
    ],
    ids=lambda change: next(iter(change), "nothing"),
)
def test_other_changes_get_the_full_check(repo, change):
    assert not takes_shortcut(with_footprint(repo, INDIRECT).stage(change))


def test_a_footprint_does_not_outlive_what_it_rests_on(repo):
    with_footprint(repo, INDIRECT).stage({"docs/plain.md": "@gone.md\n"})
    assert takes_shortcut(repo)
    repo.commit({"CLAUDE.md": "@AGENTS.md\n@docs/plain.md\n"}).stage({"docs/plain.md": "@lost.md\n"})
    assert not takes_shortcut(repo)
    assert repo.check(HOOK).alarms == ["FAIL import-broken docs/plain.md"]


def test_settings_that_are_not_added_yet_count(repo):
    with_footprint(repo, INDIRECT).stage({"src/app.py": "# two\n"}).write({".driftgate.toml": "nonsense"})
    assert not takes_shortcut(repo)


def test_a_range_is_never_judged_by_the_staged_change(repo, monkeypatch):
    assert takes_shortcut(with_footprint(repo, INDIRECT).stage({"src/app.py": "# two\n"}))
    monkeypatch.setenv("PRE_COMMIT_FROM_REF", "HEAD~1")
    assert not takes_shortcut(repo)


@pytest.mark.parametrize("flags", [[], ["--changed", "-v"], ["--changed", "AGENTS.md"], ["--changed", "--home=x"]])
def test_flags_that_ask_for_more(flags):
    assert not shortcut.is_open_to(flags)


def test_a_damaged_footprint_is_none(repo):
    with_footprint(repo, INDIRECT).stage({"src/app.py": "# two\n"})
    stored = repo.root / ".git/driftgate/cache/footprint-driftgate"
    stored.write_bytes(stored.read_bytes()[:-1])
    assert not takes_shortcut(repo)


def test_without_posix_spawn_every_commit_gets_the_full_check(repo, monkeypatch):
    with_footprint(repo, INDIRECT).stage({"src/app.py": "# two\n"})
    monkeypatch.delattr(os, "posix_spawnp")
    assert not takes_shortcut(repo)


def random_change(chance, files):
    path = chance.choice([name for name, content in files.items() if not isinstance(content, Link)])
    text = files[path].text if isinstance(files[path], Executable) else files[path]
    folder = chance.choice([path.rpartition("/")[0], "src", "docs", "lib/.claude/skills/new", ".cursor/rules"])
    new = f"{folder or 'top'}/{chance.choice(('a.py', 'a.md', 'SKILL.md', 'AGENTS.md', 'a.json', 'a.toml', 'a.mdc'))}"
    damage = chance.choice(("\n", "\n@./gone.md\n", "\n[a](gone.md)\n", "{,", "\n{{NO_SUCH}}\n"))
    same_mode = type(files[path]) if isinstance(files[path], Executable) else str
    other_mode = str if isinstance(files[path], Executable) else Executable
    edits = [{path: same_mode(text + damage)}, {path: same_mode(damage)}, {new: damage}]
    return chance.choice([*edits * 3, {path: other_mode(text)}, {new: Link(os.path.relpath(path, folder or "top"))}])


@pytest.mark.parametrize("name", LAYOUTS)
def test_whenever_the_shortcut_is_silent_the_full_check_is_too(repo, name):
    chance, files = random.Random(name), {**LAYOUTS[name], **UNRELATED}
    with_footprint(repo, files)
    taken = 0
    for step in range(60):
        change = random_change(chance, chance.choice([files, files, UNRELATED]))
        is_silent = takes_shortcut(repo.stage(change))
        run = repo.run(f"{HOOK} --check")
        assert not is_silent or (run.code, run.out) == (0, ""), change
        taken += is_silent
        # Faults pile up, and a footprint has to hold over several commits.
        repo.commit() if step % 3 == 0 and run.code != 2 else repo.git("reset", "-q", "--hard")
    assert taken or name in ("every-key", "kerf", "tiers"), (
        "only drop-ins and private tiers, which lie outside git, rule it out"
    )


def test_an_unrelated_commit_imports_no_parser_and_no_rule(repo):
    with_footprint(repo, INDIRECT).stage({"src/app.py": "# two\n"})
    program = "import sys; from driftgate.cli import driftgate; print(driftgate(), *sys.modules)"
    command = [sys.executable, "-c", program, "check", "--fix", "--changed"]
    code, *modules = subprocess.run(command, cwd=repo.root, capture_output=True, text=True).stdout.split()
    ours = {name.removeprefix("driftgate.") for name in modules if name.startswith("driftgate.")}
    assert (code, ours) == ("0", {"cli", "cli.shortcut", "repo", "repo.cache", "repo.early_git", "repo.footprint"})
    assert {"yaml", "ruamel.yaml", "identify", "tomli", "json", "subprocess"}.isdisjoint(modules)
