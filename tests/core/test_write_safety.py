"""What holds for every write, whichever command makes it."""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from driftgate.repo import lock, writer
from driftgate.repo.changeset import Changeset, Create, Delete, Link, Move, Plan, rewrite
from tests.support import Executable, Repo
from tests.support import Link as Symlink
from tests.support.agents import CODEX_CONFIG, page

OURS, THEIRS = ".claude/skills/audit", ".agents/skills/audit"
ONE_SKILL = {CODEX_CONFIG: "", f"{OURS}/SKILL.md": page()}


def apply(repo, *edits):
    with repo.project() as project:
        return writer.apply_or_raise(project.snapshot, Changeset("Done.", edits, is_safe=True))


def saved(repo, output):
    return [(repo.root / place).read_bytes() for place in re.findall(r"(?m)is saved as (.+)\.$", output)]


@pytest.mark.parametrize("is_staged", [False, True])
@pytest.mark.parametrize("edit", [rewrite("a", b"mine\n", b"new\n"), Delete("a", b"mine\n")], ids=["rewrite", "delete"])
def test_what_no_commit_holds_is_saved_first(repo, edit, is_staged):
    repo.commit({"a": "old\n"}).write({"a": "mine\n"})
    if is_staged:
        repo.stage()
    assert saved(repo, *apply(repo, edit)) == [b"mine\n"]


def test_no_backup_is_made_where_nothing_is_lost(repo):
    repo.commit({"a": "old\n", "b": "moved\n"}).stage({"a": "mine\n", "b": None, "c": "moved\r\n"})
    assert apply(repo, rewrite("a", b"mine\n", b"first\nmine\nlast\n"), rewrite("c", b"moved\r\n", b"new")) == []


def test_outside_git_the_backup_goes_to_a_private_temporary_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    folder = Repo(tmp_path / "plain", git=False).write({"a": "mine\n"})
    assert saved(folder, *apply(folder, rewrite("a", b"mine\n", b"new\n"))) == [b"mine\n"]
    assert list(folder.contents()) == ["a"]


def test_port_names_the_backup_of_a_staged_edit(repo):
    edited = page() + "A step of mine.\n"
    repo.commit({**ONE_SKILL, f"{THEIRS}/SKILL.md": page()}).stage({f"{THEIRS}/SKILL.md": edited})
    assert saved(repo, repo.run("driftgate port skill audit --from claude --write").out) == [edited.encode()]


def test_two_runs_at_once_both_get_their_write(repo):
    names = "abcd"
    servers = {name: {"command": name} for name in names}
    repo.commit({".mcp.json": json.dumps({"mcpServers": servers}), CODEX_CONFIG: "# ours\n"})
    port = [sys.executable, "-m", "driftgate", "port", "--write", "mcp"]
    runs = [subprocess.Popen([*port, name], cwd=repo.root, stdout=subprocess.DEVNULL) for name in names]
    assert [run.wait() for run in runs] == [0] * len(names)
    assert repo.read(CODEX_CONFIG).count(b"[mcp_servers.") == len(names)


def test_a_run_that_waits_in_vain_writes_nothing(repo, monkeypatch):
    monkeypatch.setattr(lock, "PATIENCE_SECONDS", 0)
    before = repo.commit(ONE_SKILL).contents()
    with repo.project(to_write=True):
        run = repo.run("driftgate port --all --write")
    assert (run.code, "another driftgate" in run.err, repo.contents()) == (2, True, before)


def test_an_edit_made_during_the_write_is_not_overwritten(repo, monkeypatch):
    repo.commit({"a": "old"})
    monkeypatch.setattr(os, "fsync", lambda _: repo.write({"a": "saved just now"}))
    with pytest.raises(writer.WriteRefused):
        apply(repo, rewrite("a", b"old", b"new"))
    assert repo.read("a") == b"saved just now"


def test_a_plan_can_be_written_again_from_any_point(repo):
    files = {"a": "a", "b": "b", "link": Symlink("a")}
    edits = (Delete("link", b"a"), Link("link", "c"), Move("a", "c"), rewrite("b", b"b", b"2"), Create("d", b"d"))
    with repo.commit(files).project() as project:
        plan = Plan(project.snapshot, [Changeset("", edits, is_safe=True)])
        for count in range(1, len(plan.writes) + 1):
            outcomes = writer.apply(project.repository, plan)
            assert [next(outcomes)[1] for _ in range(count)] == [""] * count
            outcomes.close()
            assert repo.read("link") == b"a"
    assert {name: content for name, (_, content) in repo.contents().items()} == {
        "b": b"2",
        "c": b"a",
        "d": b"d",
        "link": b"c",
    }


def test_port_finishes_a_half_written_skill(repo):
    repo.commit({**ONE_SKILL, f"{OURS}/a.md": "a\n", f"{OURS}/b.md": "b\n"}).write({f"{THEIRS}/a.md": "a\n"})
    repo.run("driftgate port --all --write")
    assert sorted(os.listdir(repo.root / THEIRS)) == ["SKILL.md", "a.md", "b.md"]


def test_a_private_file_stays_private_when_it_is_copied_or_moved(repo):
    (repo.commit({**ONE_SKILL, f"{OURS}/.env": "A=b\n"}).root / OURS / ".env").chmod(0o600)
    repo.run("driftgate port --all --write")
    apply(repo, Move(f"{OURS}/.env", "moved"))
    assert [(repo.root / name).stat().st_mode & 0o777 for name in (f"{THEIRS}/.env", "moved")] == [0o600, 0o600]


def test_the_baseline_keeps_its_line_ends(repo):
    repo.commit({"AGENTS.md": "[a](a/b.md)\n"}).run("driftgate baseline")
    name = ".driftgate-baseline.json"
    repo.write({name: repo.read(name).replace(b"\n", b"\r\n"), "AGENTS.md": "[a](a/b.md) [c](a/c.md)\n"})
    repo.run("driftgate baseline")
    assert b"a/c.md" in repo.read(name)
    assert repo.read(name).count(b"\n") == repo.read(name).count(b"\r\n")


def test_where_git_ignores_modes_port_gives_the_command_that_records_them(repo):
    repo.commit({**ONE_SKILL, f"{OURS}/run.sh": Executable()}).git("config", "core.fileMode", "false")
    [command] = re.findall(r"`git (add --chmod.*)`", repo.run("driftgate port --all --write").out)
    repo.stage().git(*command.split())
    assert repo.check("driftgate check --changed").alarms == []


def test_a_name_is_respelled_where_the_file_system_ignores_case(repo, monkeypatch):
    """There, both names lead to the one file, so writing the new and removing the old would leave none."""
    repo.commit({"skill.md": "mine"})

    def folded(function):
        def call(path, *rest, **named):
            same = [one for one in repo.root.iterdir() if str(one).lower() == str(Path(path)).lower()]
            return function(same[0] if same else path, *rest, **named)

        return call

    with repo.project() as project, monkeypatch.context() as patch:
        for name in ("lstat", "unlink"):
            patch.setattr(os, name, folded(getattr(os, name)))
        writer.apply_or_raise(project.snapshot, Changeset("", (Move("skill.md", "SKILL.md"),), is_safe=True))
    assert {name: content for name, (_, content) in repo.contents().items()} == {"SKILL.md": b"mine"}
