"""What `init` writes for husky, lefthook and plain hooks. tests/runners/test_init.py makes commits through them."""

import pytest
import tomli
import yaml

from driftgate.commands.init import lefthook, shell_line
from driftgate.formats import jsonc
from tests.commands.init_support import INIT, only_gains_lines, refusal, set_up
from tests.support import Executable, Link, Repo

LINE, STRICT_LINE = shell_line.line(is_strict=False), shell_line.line(is_strict=True)
HUSKY_8 = '#!/usr/bin/env sh\n. "$(dirname -- "$0")/_/husky.sh"\n'


@pytest.mark.parametrize(
    ("head", "rest"),
    [("", "npm test"), ("", ""), ("#!/bin/sh\n", "# driftgate check\nexec lint\n"), (HUSKY_8, "\nnpm test\n")],
)
def test_a_husky_script_gains_one_line_at_its_top(repo, head, rest):
    set_up(repo.commit({".husky/pre-commit": head + rest}))
    assert repo.read(".husky/pre-commit").decode() == f"{head}{LINE}\n{rest}"
    assert repo.contents().keys() == {".husky/pre-commit", ".husky/pre-merge-commit"}


def test_the_runner_that_git_calls_wins_over_files_that_lie_around(repo):
    repo.commit({"lefthook.yml": "", ".pre-commit-config.yaml": "", "web/.husky/pre-commit": "npm test\n"})
    repo.git("config", "core.hooksPath", "web/.husky/_")
    assert "Added the hook to web/.husky/pre-commit." in set_up(repo).out


@pytest.mark.parametrize("path", [".husky/pre-commit", "lefthook.yml", "lefthook.toml", "lefthook.json"])
def test_ci_adds_one_word_to_the_line_that_init_wrote(repo, path):
    set_up(repo.commit({path: ""}))
    before = repo.read(path).decode()
    set_up(repo, "--ci")
    assert repo.read(path).decode() == before.replace(LINE, STRICT_LINE) != before


def test_a_call_of_the_user_s_own_is_neither_doubled_nor_edited(repo):
    set_up(repo.commit({".husky/pre-commit": "uvx driftgate check --changed\n"}))
    assert repo.read(".husky/pre-commit") == b"uvx driftgate check --changed\n"
    assert "add --strict there" in refusal(repo, "--ci")


@pytest.mark.parametrize(
    ("path", "old"),
    [
        ("lefthook.yml", "# only examples\n"),
        ("lefthook.yml", "pre-commit:\n  parallel: true\n  commands:\n    lint:\n      run: lint # ours"),
        ("lefthook.yml", "pre-commit:\r\n    jobs:\r\n        - run: lint\r\n\r\n# next\r\npre-push: {}\r\n"),
        (
            "lefthook.yml",
            "pre-commit:\n  commands:\n    lint:\n      run: |\n        a\n        # b\n\ncolors: false\n",
        ),
        ("lefthook.yml", "pre-commit:\n  commands:\npre-merge-commit:\n"),
        ("lefthook.yml", "x: &x\n  piped: true\npre-commit:\n  <<: *x\n"),
        ("lefthook.toml", '[pre-commit]\nparallel = true\n\n[pre-commit.commands.lint]\nrun = "lint"\n'),
        ("lefthook.toml", '[pre-commit.commands.lint]\nrun = "lint"\n\n[pre-push]\npiped = true\n'),
        ("lefthook.toml", '[[pre-commit.jobs]]\nrun = "lint"\n'),
        ("lefthook.toml", '[pre-commit.commands]\nlint.run = "lint"\n'),
        ("lefthook.toml", '[pre-commit]\r\ncommands.lint.run = "lint"\r\n'),
        ("lefthook.jsonc", '{\n  // ours\n  "pre-commit": {\n    "jobs": [{"run": "lint"}]\n  }\n}\n'),
    ],
)
def test_a_lefthook_file_only_gains_lines(repo, path, old):
    def load(text):
        if path.endswith("jsonc"):
            return jsonc.parse(text, comments=True).value
        return tomli.loads(text) if path.endswith("toml") else yaml.safe_load(text) or {}

    set_up(repo.commit({path: old}))
    new, expected = repo.read(path).decode(), load(old)
    for stage in ("pre-commit", "pre-merge-commit"):
        hook = expected.get(stage) or {}
        expected[stage] = {**hook, "commands": {**(hook.get("commands") or {}), "driftgate": {"run": LINE}}}
    assert (load(new), only_gains_lines(old, new)) == (expected, True)


@pytest.mark.parametrize("path", lefthook.CONFIGS)
def test_each_of_lefthook_s_names(repo, path):
    repo.commit({path: ""}).run("driftgate init")
    assert [(name, content.count(LINE.encode())) for name, (_, content) in repo.contents().items()] == [(path, 2)]


def test_brackets_in_lefthook_s_file_keep_all_that_they_hold(repo):
    set_up(repo.commit({"lefthook.yml": "pre-commit: {commands: {lint: {run: 'lint'}}} # ours\n"}))
    text = repo.read("lefthook.yml").decode()
    assert yaml.safe_load(text)["pre-commit"]["commands"] == {"lint": {"run": "lint"}, "driftgate": {"run": LINE}}
    assert ("'lint'" in text, "# ours" in text) == (True, True)


@pytest.mark.parametrize(
    ("old", "cause"),
    [
        ("pre-commit: &all\n  commands:\n    a:\n      run: a\npre-push: *all\n", "give `pre-commit.commands"),
        ("pre-commit:\n  commands: [a]\n", "cannot be extended safely"),
        ("pre-commit: yes\n", "cannot be extended safely"),
        ("pre-commit:\n  commands:\n    driftgate:\n      run: make\n", "rename it"),
        ("pre-commit:\n\tcommands:\n", "lefthook.yml:2 is not valid YAML"),
    ],
)
def test_a_lefthook_file_that_cannot_be_extended_is_left_whole(repo, old, cause):
    assert cause in refusal(repo.commit({"lefthook.yml": old}))


def test_a_plain_hook_is_found_again_without_the_flag(repo):
    assert "git add" not in set_up(repo, "--runner git").out
    assert ("already" in repo.run(INIT).out, repo.contents()) == (True, {})


def test_a_plain_hook_goes_to_core_hookspath_and_through_a_link(repo):
    repo.commit({"tools/gate": Executable("#!/bin/bash\nlint\n"), "hooks/pre-commit": Link("../tools/gate")})
    repo.git("config", "core.hooksPath", "hooks")
    assert "git add tools/gate hooks/pre-merge-commit" in set_up(repo, "--runner git").out
    assert repo.read("tools/gate").decode() == f"#!/bin/bash\n{LINE}\nlint\n"
    assert (repo.root / "hooks/pre-commit").is_symlink()


def test_a_linked_work_tree_shares_the_hooks(repo, tmp_path):
    repo.commit().git("worktree", "add", str(tmp_path / "linked"))
    assert Repo(tmp_path / "linked", git=False).run("driftgate init --runner git").code == 0
    assert LINE in repo.read(".git/hooks/pre-commit").decode()


@pytest.mark.parametrize(
    ("hook", "cause"),
    [
        (Executable("#!/usr/bin/env python3\n"), "not a shell script"),
        (Executable("\x7fELF\0"), "not a shell script"),
        ("#!/bin/sh\nexit 1\n", "not executable"),
        (Executable("#!/bin/sh\n# File generated by pre-commit\n"), "--runner pre-commit"),
    ],
)
def test_a_hook_that_cannot_take_a_line_is_left_whole_and_so_is_the_other(repo, hook, cause):
    assert cause in refusal(repo.write({".git/hooks/pre-merge-commit": hook}), "--runner git")


def test_hooks_outside_the_repository_are_not_written(repo, tmp_path):
    repo.git("config", "core.hooksPath", str(tmp_path / "shared"))
    assert "outside the repository" in refusal(repo, "--runner git")
    assert not (tmp_path / "shared").exists()
