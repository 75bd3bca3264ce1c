import json
import os
import subprocess
import sys

import pytest

from tests.support import Executable, Link, Repo

TREE = "```\na/\n\u251c\u2500\u2500 b.py\n\u2514\u2500\u2500 c.py\n```\n\n"


def lines(count):
    return "".join(f"- Rule number {n} holds.\n" for n in range(count))


def broken(count):
    return "".join(f"@gone{n}.md\n" for n in range(count))


def losses(repo):
    dimensions = repo.check("driftgate score").json["dimensions"]
    return {name: one["max"] - one["score"] for name, one in dimensions.items() if one["score"] < one["max"]}


@pytest.mark.parametrize(
    ("files", "lost"),
    [
        ({"AGENTS.md": "Be kind.\n", "CLAUDE.md": "@AGENTS.md\n"}, {}),
        ({"AGENTS.md": lines(121), "a/AGENTS.md": lines(161)}, {"line_budget": 7}),
        ({f"{n}/AGENTS.md": lines(161) for n in range(5)}, {"line_budget": 20}),
        ({"AGENTS.md": TREE * 7}, {"signal_quality": 5}),
        ({"AGENTS.md": "# Project Structure\n" + TREE}, {"signal_quality": 4}),
        (
            {".claude/agent-memory-local/a/MEMORY.md": "A.\n", ".claude/settings.local.json": "{}"},
            {"signal_quality": 3},
        ),
        ({"CLAUDE.md": broken(7)}, {"path_accuracy": 10}),
        (
            {
                "CLAUDE.md": "See [a](a.md).\n",
                ".claude/rules/a.md": Link("gone.md"),
                ".claude/rules/b.md": "---\npaths: src/**\n---\nB.\n",
                ".mcp.json": '{"mcpServers": {"a": {}}}',
            },
            {"path_accuracy": 8},
        ),
        ({"AGENTS.md": "Run `pnpm test`.\n", "CLAUDE.md": "Run `npm test`.\n"}, {"consistency": 5}),
        ({".claude-plugin/plugin.json": "{}"}, {"consistency": 6}),
        ({"MEMORY.md": "Never guess.\n", ".cursorrules": "A.\n", ".clinerules": "B.\n"}, {"freshness": 6}),
        ({"CLAUDE.md": "x" * 21_000, "GEMINI.md": "y" * 41_000}, {"context_load": 8}),
    ],
)
def test_deductions(repo, files, lost):
    assert losses(repo.commit(files)) == lost


def test_the_report_says_what_cost_the_points(repo):
    out = repo.commit({"CLAUDE.md": broken(7), ".cursorrules": "A.\n"}).run("driftgate score").out.splitlines()
    assert out[0] == "Context health: 88/100, grade B (largest loss: 10 points for broken references)"
    assert [line.partition("  -")[2] for line in out[2:8] if "  -" in line] == [
        "10 for broken references",
        "2 for a legacy Cursor layout",
    ]


def test_a_suppression_costs_nothing_and_a_baseline_gains_nothing(repo):
    repo.commit({"CLAUDE.md": "@a.md\n\n<!-- driftgate: ignore import-broken -->\n@b.md\n"})
    assert losses(repo) == {"path_accuracy": 2}
    repo.run("driftgate baseline")
    assert repo.check("context-check").alarms == []
    assert losses(repo) == {"path_accuracy": 2}


def test_a_raised_level_moves_no_points(repo):
    repo.commit({"AGENTS.md": lines(121), ".driftgate.toml": 'levels.line-budget = "fail"'})
    assert losses(repo) == {"line_budget": 2}


def test_age_is_measured_against_head(repo, monkeypatch):
    def commit(day, files):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"{1_000_000_000 + day * 86_400} +0000")
        return repo.commit(files)

    commit(0, {"AGENTS.md": "Old.\n", "caf\u00e9 [1]/AGENTS.md": "Old.\n"})
    assert losses(commit(89, {"caf\u00e9 [1]/AGENTS.md": "New.\n"})) == {}
    commit(90, {"a.py": ""}).stage({"new/AGENTS.md": "Newer.\n"})
    assert [one["path"] for one in repo.check("driftgate score").json["deductions"]] == ["AGENTS.md"]
    assert losses(repo) == {"freshness": 3}


def test_without_git_ages_are_said_to_be_unchecked(tmp_path):
    report = Repo(tmp_path / "plain", git=False).write({"AGENTS.md": "Be kind.\n"}).check("driftgate score").json
    assert (report["score"], "file ages" in report["skipped"]) == (100, True)


def test_the_actions_gain_what_they_promise_past_a_cap(repo):
    files = {"CLAUDE.md": broken(7), **{f"{n}/GEMINI.md": lines(161) for n in range(5)}}
    report = repo.commit(files).check("driftgate score").json
    assert (report["score"], report["grade"]) == (70, "C")
    score = report["score"]
    for action in report["actions"]:
        repo.write({one["path"]: "Short.\n" for one in action["mend"]})
        score += action["points"]
        assert repo.check("driftgate score").json["score"] == score
    assert score == 90


@pytest.mark.parametrize(("flags", "code"), [("", 0), ("--min-score 65", 0), ("--min-score 66", 1), ("--ci", 1)])
def test_only_the_minimum_fails(repo, flags, code):
    repo.commit({"CLAUDE.md": broken(5) + TREE * 5, **{f"{n}/GEMINI.md": lines(161) for n in range(4)}})
    assert repo.run(f"driftgate score {flags}").code == code


def test_ci_means_json_and_yields_to_a_given_minimum(repo):
    run = repo.commit({"CLAUDE.md": broken(1)}).run("driftgate score --ci --min-score 99")
    assert (run.code, run.json["score"], run.json["min_score"], "findings" in run.json) == (1, 98, 99, False)
    assert repo.run("driftgate score --min-score 101").code == 2


def test_the_report_shows_load_and_guards(repo):
    hooks = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": ".claude/hooks/context-a.sh"}]}]}}
    guards = {".claude/hooks/context-a.sh": Executable(), ".cursor/hooks/context-b.sh": Executable()}
    repo.commit({"CLAUDE.md": "@a.md\n", "a.md": "x" * 7992, ".claude/settings.json": json.dumps(hooks), **guards})
    report = repo.check("driftgate score").json
    assert {tool: one["status"] for tool, one in report["guards"].items()} == {
        "claude": "registered",
        "cursor": "unregistered",
    }
    assert (report["load"]["claude"]["tokens"], report["load"]["claude"]["top"]) == (2000, "a.md")
    assert "about 2,000 tokens, 1.0% of a 200K window; top: a.md (100%)" in repo.run("driftgate score").out


def test_an_ascii_terminal_gets_plain_bars_and_inert_names(repo):
    repo.commit({".claude/rules/\x1b[31m.md": "Red.\n"})
    command = [sys.executable, "-m", "driftgate", "score"]
    done = subprocess.run(command, cwd=repo.root, capture_output=True, env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert (done.returncode, b"#" * 20 in done.stdout, b"\x1b" in done.stdout) == (0, True, False)
