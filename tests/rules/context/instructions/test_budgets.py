import pytest

from tests.support import Link

CODEX = {".codex/config.toml": ""}


def lines(count, word="Rule"):
    return "".join(f"- {word} number {n} holds.\n" for n in range(count))


def kilobytes(count):
    return ("x" * 1023 + "\n") * count


def cuts(check):
    found = [one for one in check().findings if one["rule"] == "agents-md-truncated"]
    return [(one["level"], one["path"], one["line"]) for one in found]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"AGENTS.md": kilobytes(32), **CODEX}, []),
        ({"AGENTS.md": kilobytes(34), "web/AGENTS.md": "Web.\n", **CODEX}, [("FAIL", "AGENTS.md", 33)]),
        ({"AGENTS.md": kilobytes(34)}, [("WARN", "AGENTS.md", 33)]),
        ({"AGENTS.md": "\u00e9" * 17000, **CODEX}, [("FAIL", "AGENTS.md", 1)]),
        ({"AGENTS.md": kilobytes(30), "a/b/AGENTS.md": kilobytes(4), **CODEX}, [("FAIL", "a/b/AGENTS.md", 3)]),
        ({"a/AGENTS.md": kilobytes(20), "b/AGENTS.md": kilobytes(20), **CODEX}, []),
        ({"AGENTS.md": kilobytes(34), "AGENTS.override.md": "Short.\n", **CODEX}, []),
        ({"AGENTS.md": kilobytes(34), ".codex/config.toml": "project_doc_max_bytes = 65536"}, []),
        ({"AGENTS.md": kilobytes(34), ".codex/config.toml": "project_doc_max_bytes = = 65536"}, []),
        (
            {"TEAM.md": kilobytes(34), ".codex/config.toml": 'project_doc_fallback_filenames = ["TEAM.md"]'},
            [("FAIL", "TEAM.md", 33)],
        ),
        ({".agents/skills/a/SKILL.md": "A.\n", ".agents/skills/a/AGENTS.md": kilobytes(34), **CODEX}, []),
    ],
)
def test_codex_cuts_the_chain_at_its_cap(repo, check, files, expected):
    repo.commit(files)
    assert cuts(check) == expected


def test_growing_the_root_file_answers_for_the_cut_below(repo, check):
    repo.commit({"AGENTS.md": "Short.\n", "web/AGENTS.md": kilobytes(4), **CODEX}).stage({"AGENTS.md": kilobytes(30)})
    assert check("--changed").only("agents-md-truncated")["path"] == "web/AGENTS.md"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"AGENTS.md": lines(120)}, []),
        ({"AGENTS.md": lines(160)}, ["INFO line-budget AGENTS.md"]),
        ({"web/CLAUDE.md": lines(161)}, ["WARN line-budget web/CLAUDE.md"]),
        ({"CLAUDE.md": lines(161), "AGENTS.md": Link("CLAUDE.md")}, ["WARN line-budget CLAUDE.md"]),
        ({"AGENTS.md": lines(161), "CLAUDE.md": lines(161)}, ["WARN line-budget AGENTS.md"]),
        ({"AGENTS.md": "See CLAUDE.md.\n", "CLAUDE.md": lines(100)}, []),
        ({"AGENTS.md": lines(9), "CLAUDE.md": "@AGENTS.md\n" + lines(79, "Own")}, []),
        ({"AGENTS.md": lines(9), "CLAUDE.md": "@AGENTS.md\n" + lines(80, "Own")}, ["WARN line-budget CLAUDE.md"]),
        ({"AGENTS.md": lines(9), "GEMINI.md": "@AGENTS.md\n" + lines(60, "Own")}, ["WARN line-budget GEMINI.md"]),
        (
            {"AGENTS.md": lines(40), "CLAUDE.md": "@AGENTS.md\n" + lines(18, "Own") + lines(6)},
            ["INFO line-budget CLAUDE.md"],
        ),
        ({"AGENTS.md": lines(11), ".driftgate.toml": "budgets.canonical-lines = 10"}, ["WARN line-budget AGENTS.md"]),
    ],
)
def test_each_role_has_its_line_budget(repo, check, files, expected):
    repo.commit(files)
    assert check().found == expected


@pytest.mark.parametrize(
    ("size", "expected"),
    [(19, []), (21, ["INFO context-load big.md"]), (41, ["WARN context-load big.md"])],
)
def test_the_load_counts_imports(repo, check, size, expected):
    repo.commit({"CLAUDE.md": "@big.md\n", "big.md": kilobytes(size), "code.py": ""})
    assert check().found == check("CLAUDE.md").found == check("big.md").found == expected
    assert check("code.py").found == []


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("```\nsrc/\n\u251c\u2500\u2500 a.py\n\u2514\u2500\u2500 b.py\n```\n", "lines 1 to 5 are a file tree"),
        ("```text\nsrc/\n  a.py\n  b.py  # the other\nlib/\n```\n", "file tree"),
        ("## Project Structure\n\n- `src/`: code\n- `lib/`: helpers\n", "lines 1 to 4 are a project structure"),
        ("## Architecture\n\n- `src/`: code\n- `lib/`: helpers\n- `bin/`: scripts\n", "folder list"),
        ("## Stack\n\n- React 19\n- `zod`\n- vite: the bundler\n", "lines 3 to 5 are a dependency list"),
        ("## Project Structure\n\nThe core never imports the UI.\n", None),
        ("## Architecture\n\n- Data flows one way\n- The core is pure\n- The UI is thin\n", None),
        ("```\nmain\n\u251c\u2500\u2500 parse\n\u2514\u2500\u2500 render\n```\n", None),
        ("```\nruns/<id>/\n\u251c\u2500\u2500 log.txt\n\u2514\u2500\u2500 out.json\n```\n", None),
        ("- test the code\n- build the site\n- lint the rest\n", None),
    ],
)
def test_discoverable_content(repo, check, text, kind):
    manifest = (
        '{"scripts": {"test": "", "build": "", "lint": ""}, "dependencies": {"react": "", "zod": "", "vite": ""}}'
    )
    repo.commit({"AGENTS.md": text, "package.json": manifest})
    assert [kind in finding["message"] for finding in check().findings] == ([True] if kind else [])
