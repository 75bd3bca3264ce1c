"""Files as people save them give the real tool's result, or a message that names the cause."""

from unicodedata import normalize

import pytest

from driftgate.base.errors import ParseError
from driftgate.formats import frontmatter, jsonc, toml
from tests.support import layout

SEEDS = layout("every-key") | {"web/AGENTS.md": "See [gone](gone.md), and run `make gone` or `npm run gone`.\n"}
FORMS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "no final newline": lambda text: text.rstrip("\n"),
    "blank lines at the end": lambda text: text + "\n\n",
    "spaces at line ends": lambda text: text.replace("\n", " \n"),
    "tabs at line ends": lambda text: text.replace("\n", "\t\n"),
}


def places(run):
    return [(finding["level"], finding["rule"], finding["path"], finding["line"]) for finding in run.findings]


@pytest.mark.parametrize("form", FORMS)
def test_line_ends_change_no_finding(repo, form):
    before = places(repo.commit(SEEDS).check())
    own = {path: text for path, text in SEEDS.items() if isinstance(text, str) and not path.startswith("vendor/")}
    assert places(repo.write({path: FORMS[form](text) for path, text in own.items()}).check()) == before


@pytest.mark.parametrize("path", ["AGENTS.md", ".mcp.json", ".codex/config.toml", ".gemini/agents/auditor.md"])
@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be"])
def test_utf16_is_named_in_one_finding(repo, path, encoding):
    shop = layout("three-tools")
    run = repo.stage(shop | {path: shop[path].encode(encoding)}).check()
    [finding] = [finding for finding in run.findings if finding["level"] != "INFO"]
    assert finding["path"] == path
    assert "UTF-16" in finding["message"]


@pytest.mark.parametrize(
    ("parse", "text", "cause", "line"),
    [
        (jsonc.parse, "{\n“a”: 1}", "curly quote", 2),
        (jsonc.parse, '{"a":\u00a01}', "no-break space", 1),
        (jsonc.parse, "```json\n{}\n```", "code fence", 1),
        (jsonc.parse, "{}\n\ufeff{}", "invisible character", 2),
        (toml.parse, "a = 1\r\nb = 2\r\nc = “d”\r\n", "curly quote", 3),
        (toml.parse, "\ufeffa =\u00a01", "no-break space", 1),
        (toml.parse, "a = 1\rb = 2\r", "CR without LF", 1),
        (toml.parse, "a = 1\n<<<<<<< HEAD\n", "merge conflict marker", 2),
    ],
)
def test_what_an_editor_or_a_paste_left_is_named(parse, text, cause, line):
    with pytest.raises(ParseError, match=cause) as caught:
        parse(text)
    assert caught.value.line == line


@pytest.mark.parametrize(
    ("text", "cause", "line"),
    [
        ("---\rname: a\r---\r", "CR without LF", 1),
        ("---\nname: a\n<<<<<<< HEAD\nb: 1\n=======\nb: 2\n>>>>>>> other\n---\n", "merge conflict marker", 3),
    ],
)
def test_so_it_is_in_frontmatter(text, cause, line):
    problem = frontmatter.parse(text).problem
    assert cause in problem.reason
    assert problem.line == line


def named(name, written):
    return {
        "AGENTS.md": f"See [the menu](<docs/{written}.md>) and `docs/{written}.md`.\n",
        "CLAUDE.md": "@AGENTS.md\n@docs/" + written.replace(" ", "\\ ") + ".md\n",
        ".claude/rules/menu.md": f'---\npaths: ["docs/{written}.md"]\n---\nList prices.\n',
        f"docs/{name}.md": "Tea.\n",
    }


@pytest.mark.parametrize("name", ["café", normalize("NFD", "café"), "le menu", "菜单"])
def test_any_name_can_be_referred_to_and_is_missed_when_it_goes(repo, name):
    assert repo.commit(named(name, name)).check().alarms == []
    alarms = repo.stage({f"docs/{name}.md": None}).check("context-check --changed").alarms
    assert {"FAIL link-broken AGENTS.md", "FAIL import-broken CLAUDE.md"} <= set(alarms)
