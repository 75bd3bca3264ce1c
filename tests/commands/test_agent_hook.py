"""`init --agent`, and the line that it registers, run by a real shell as the tools run it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.commands.init_support import INIT, everything
from tests.support import Executable, Repo
from tests.support.agents import CLAUDE_SETTINGS, CODEX_CONFIG, CODEX_HOOKS, GEMINI_SETTINGS, hook

FILES = {"AGENTS.md": "Read [the guide](guide.md).\n", "guide.md": "Be kind.\n", "web/a.txt": "a\n"}
PLACES = {
    "claude": (CLAUDE_SETTINGS, "Stop"),
    "codex": (CODEX_HOOKS, "Stop"),
    "gemini": (GEMINI_SETTINGS, "AfterAgent"),
}
BARE_PATH = os.pathsep.join(one for one in os.environ["PATH"].split(os.pathsep) if not Path(one, "driftgate").exists())
WITH_DRIFTGATE = f"{Path(sys.executable).parent}{os.pathsep}{BARE_PATH}"
FIRST_STOP = {"session_id": "one", "stop_hook_active": False}


def end_turn(repo, event=FIRST_STOP, *, tool="claude", folder="", path=WITH_DRIFTGATE):
    """What the agent is told."""
    file, name = PLACES[tool]
    line = json.loads(repo.read(file))["hooks"][name][-1]["hooks"][0]["command"]
    sent = event if isinstance(event, bytes) else json.dumps(event).encode()
    place, variables = repo.root / folder, {**os.environ, "PATH": path}
    done = subprocess.run(line, shell=True, cwd=place, env=variables, input=sent, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    if not done.stdout:
        return ""
    answer = json.loads(done.stdout)
    assert (list(answer), answer["decision"]) == (["decision", "reason"], "block")
    return answer["reason"]


@pytest.fixture
def hooked(repo):
    assert repo.commit(FILES).run("driftgate init --agent claude").code == 0
    return repo.commit()


@pytest.mark.parametrize("tool", PLACES)
def test_the_agent_hears_what_its_edits_broke(repo, tool):
    repo.commit(FILES)
    before = everything(repo)
    assert (repo.run(f"driftgate init --agent {tool} --check").code, everything(repo)) == (1, before)
    assert f"git add {PLACES[tool][0]}" in repo.run(f"driftgate init --agent {tool}").out
    assert repo.contents().keys() == {*FILES, PLACES[tool][0]}
    after = everything(repo)
    assert ("already" in repo.run(f"driftgate init --agent {tool}").out, everything(repo)) == (True, after)

    assert end_turn(repo.commit(), tool=tool) == ""
    repo.write({"guide.md": None})
    assert "FAIL link-broken" in end_turn(repo, tool=tool, folder="web")
    assert repo.git("status", "--short") == "D guide.md"


def test_a_file_that_was_never_added_counts(hooked):
    hooked.write({"AGENTS.md": "Read [it](new.md).\n", "new.md": "New.\n"})
    assert end_turn(hooked) == ""
    assert "config-unreadable" in end_turn(hooked.write({".mcp.json": "{,}"}))


def test_what_the_last_commit_had_is_no_news(hooked):
    hooked.commit({"AGENTS.md": "[a](a.md)\n", ".mcp.json": "{,}"})
    assert end_turn(hooked.write({"AGENTS.md": "Be brief.\n\n[a](a.md)\n", ".mcp.json": "\n{,}"})) == ""
    told = end_turn(hooked.write({"AGENTS.md": "[b](b.md) [a](a.md)\n"}))
    assert ("b.md" in told, "a.md" in told) == (True, False)


def test_it_sends_the_agent_back_once_a_turn(hooked):
    hooked.write({"guide.md": None})
    assert end_turn(hooked)
    assert end_turn(hooked, {**FIRST_STOP, "stop_hook_active": True}) == ""
    assert end_turn(hooked)


def test_a_warning_is_told_once_a_session(hooked):
    hooked.write({"AGENTS.md": "[a](a.md)\n"})
    assert ("WARN link-broken" in end_turn(hooked), end_turn(hooked)) == (True, "")
    assert "WARN link-broken" in end_turn(hooked, {**FIRST_STOP, "session_id": "two"})


@pytest.mark.parametrize("event", [{"loop_count": 0}, b"", b"\xff[", b"[]"])
def test_a_caller_that_does_not_say_whether_it_was_sent_back_is_told_once(hooked, event):
    hooked.write({"guide.md": None})
    assert (bool(end_turn(hooked, event)), end_turn(hooked, event)) == (True, "")


def test_a_teammate_with_no_driftgate_or_an_older_one_is_not_held_up(hooked, tmp_path):
    hooked.write({"guide.md": None})
    assert end_turn(hooked, path=BARE_PATH) == ""
    older = Repo(tmp_path / "bin", git=False).write({"driftgate": Executable("#!/bin/sh\nexit 2\n")})
    assert end_turn(hooked, path=f"{older.root}{os.pathsep}{BARE_PATH}") == ""


def test_broken_settings_of_ours_are_told_once(hooked):
    hooked.write({".driftgate.toml": "exclude = 3\n"})
    assert (".driftgate.toml" in end_turn(hooked), end_turn(hooked)) == (True, "")


def test_before_the_first_commit_all_is_new_and_outside_git_nothing(repo, tmp_path):
    repo.write({".mcp.json": "{,}"}).run("driftgate init --agent claude")
    assert "config-unreadable" in end_turn(repo)
    loose = Repo(tmp_path / "loose", git=False).write({".mcp.json": "{,}", CLAUDE_SETTINGS: repo.read(CLAUDE_SETTINGS)})
    assert end_turn(loose) == ""


def test_other_hooks_and_comments_stay_and_ours_is_missed_by_no_tool(repo):
    old = "// ours\r\n" + hook("AfterAgent").replace("\n", "\r\n")
    repo.commit({GEMINI_SETTINGS: old, CLAUDE_SETTINGS: hook("Stop")})
    assert repo.run("driftgate init --agent gemini").code == 0
    new = repo.read(GEMINI_SETTINGS).decode()
    rest = iter(new)
    assert all(char in rest for char in old)
    assert new.count("\n") == new.count("\r\n")
    assert repo.stage().check("driftgate check --changed").alarms == []


def test_codex_s_hooks_stay_in_one_file(repo):
    repo.commit({CODEX_CONFIG: '[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = "command"\ncommand = "true"\n'})
    assert "/hooks" in repo.run("driftgate init --agent codex").out
    assert (repo.contents().keys(), b"agent-hook" in repo.read(CODEX_CONFIG)) == ({CODEX_CONFIG}, True)


@pytest.mark.parametrize("text", ["{ // mine\n}", "[]", '{"hooks": {"Stop": 3}}'])
def test_a_file_that_cannot_take_the_hook_leaves_all_unwritten(repo, text):
    before = everything(repo.commit({CLAUDE_SETTINGS: text}))
    assert (repo.run("driftgate init --agent codex --agent claude").code, everything(repo)) == (2, before)


@pytest.mark.parametrize(
    ("files", "note"),
    [({".gitignore": ".claude\n"}, "only you"), ({CLAUDE_SETTINGS: '{"disableAllHooks": true}'}, "runs none")],
)
def test_init_says_what_stands_in_the_hook_s_way(repo, files, note):
    assert note in repo.commit(files).run("driftgate init --agent claude").out


def test_adding_an_agent_puts_no_newer_finding_on_record(repo):
    repo.commit({"AGENTS.md": "[a](a.md)\n"}).run(f"{INIT} --ci")
    repo.commit({"AGENTS.md": "[a](a.md) [b](b.md)\n"}).run(f"{INIT} --ci --agent codex")
    assert (repo.check().alarms, CODEX_HOOKS in repo.contents()) == (["WARN link-broken AGENTS.md"], True)
