import random
import subprocess
import sys

import pytest

from driftgate.base.errors import Refused
from driftgate.formats import frontmatter, yaml_dialects, yaml_full, yaml_simple
from driftgate.formats.frontmatter import FORGIVING as CLAUDE
from driftgate.formats.frontmatter import LOOSE as CURSOR
from driftgate.formats.frontmatter import STRICT
from driftgate.tools.codex.skills import DIALECT as CODEX_SKILL
from driftgate.tools.gemini.agents import DIALECT as GEMINI_AGENT
from driftgate.tools.gemini.skills import DIALECT as GEMINI_SKILL


def read(block, dialect=STRICT):
    return frontmatter.parse(f"---\n{block}\n---\nBody\n", dialect)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_fields_lines_and_body(newline):
    parsed = frontmatter.parse("\ufeff---\nname: a\n\ntools:\n  - b\n---\nBody\n".replace("\n", newline))
    assert parsed.fields == {"name": "a", "tools": ["b"]}
    assert parsed.lines == {"name": 2, "tools": 4}
    assert (parsed.body, parsed.body_line, parsed.present, parsed.problem) == (f"Body{newline}", 7, True, None)


def test_absent_frontmatter_is_no_problem():
    parsed = frontmatter.parse("# Title\n---\na: b\n---\n")
    assert (parsed.present, parsed.problem, parsed.body_line) == (False, None, 1)


@pytest.mark.parametrize(
    ("text", "dialect", "cause", "line"),
    [
        ("\n---\na: b\n---\n", CLAUDE, "before the opening", 1),
        ("---\na: b\n", CLAUDE, "closing", 1),
        ("\ufeff---\na: b\n---\n", CODEX_SKILL, "BOM", 1),
        ("---\na: b\nc: hunter2: d\n---\n", GEMINI_AGENT, "holds `: `", 3),
        ('---\na: "hunter2\nb: c\n---\n', CLAUDE, "not closed", 2),
        ("---\n- hunter2\n---\n", STRICT, "key: value", 2),
        ("---\na: *hunter2\n---\n", STRICT, "starts with `*`", 2),
        ("---\na: \x01\n---\n", STRICT, "control character", 2),
    ],
)
def test_lost_frontmatter_names_its_cause(text, dialect, cause, line):
    parsed = frontmatter.parse(text, dialect)
    assert (parsed.present, parsed.fields, parsed.problem.line) == (True, {}, line)
    assert cause in parsed.problem.reason
    assert "hunter2" not in parsed.problem.reason


@pytest.mark.parametrize(
    ("block", "readers"),
    [
        ("description: Use when: asked", {CLAUDE, CODEX_SKILL, GEMINI_SKILL}),
        ("description: `code` first", {CLAUDE, CODEX_SKILL, GEMINI_SKILL}),
        ("description: d\nargument-hint: [a] [b]", {CLAUDE, CODEX_SKILL, GEMINI_SKILL}),
        ("description: d\ndescription: e", {CLAUDE, GEMINI_SKILL}),
        ("description: d\npaths:\n\t- a", {CLAUDE, GEMINI_SKILL}),
        ("description: d\npaths: **/*.ts", {CLAUDE, GEMINI_SKILL}),
        ("description: d\npaths:\n  - *.ts", {GEMINI_SKILL}),
        ('description: "a" and "b"', {GEMINI_SKILL}),
        ("description: d\n<example>\nuser: hi", {GEMINI_SKILL}),
        ("description: a\u2028b\x85c", {CLAUDE, GEMINI_SKILL, GEMINI_AGENT}),
    ],
)
def test_each_tool_has_its_own_leniency(block, readers):
    dialects = (CLAUDE, CODEX_SKILL, GEMINI_SKILL, GEMINI_AGENT)
    assert {dialect for dialect in dialects if read(f"name: n\n{block}", dialect).text("description")} == readers


def test_a_repeated_key_does_not_continue_the_list_before_it():
    assert read("skills: [a]\nmodel: x\nmodel: y", CLAUDE).fields == {"skills": ["a"], "model": "y"}


def test_gemini_joins_the_lines_of_a_description_that_is_not_yaml():
    assert read("name: 12\ndescription: a: b\n  c: d", GEMINI_SKILL).fields == {
        "name": "12",
        "description": "a: b c: d",
    }


def test_a_list_of_remote_agents_is_read_as_its_first():
    block = "- name: a\n  agent_card_url: https://a.invalid\n- name: b\n  agent_card_url: https://b.invalid"
    assert read(block, GEMINI_AGENT).fields == {"name": "a", "agent_card_url": "https://a.invalid"}


def test_cursor_takes_bare_globs():
    assert read("globs: **/*.a, *.b\nalwaysApply: false", CURSOR).fields == {
        "globs": "**/*.a, *.b",
        "alwaysApply": False,
    }
    assert read("globs:\n  - *.a", CURSOR).fields == {"globs": ["*.a"]}
    assert read('description: "a" or "b"\nglobs: *.a', CURSOR).fields["globs"] == "*.a"


@pytest.mark.parametrize("tail", ["", " # not simple"])
def test_scalars_mean_what_they_mean_in_yaml_12(tail):
    parsed = read(f"a: no\nb: 1.10\nc: 2026-13-45\nd: 010\ne: True\nf:\ng: '1'{tail}")
    assert parsed.fields == {"a": "no", "b": 1.1, "c": "2026-13-45", "d": 10, "e": True, "f": None, "g": "1"}
    assert (parsed.text("b"), parsed.text("f")) == ("1.10", None)


def test_aliases_and_merge_keys():
    assert read("a: &x {k: 1, m: 2}\nb: {<<: *x, m: 3}").fields["b"] == {"k": 1, "m": 3}


@pytest.mark.parametrize(
    "block",
    [
        "a: " + "[" * 5000,
        "a:\n" + "- " * 5000 + "x",
        "k0: &k0 [x]\n" + "\n".join(f"k{n + 1}: &k{n + 1} [{f'*k{n},' * 9}]" for n in range(9)),
        "k0: &k0 [x]\n" + "\n".join(f"k{n + 1}: &k{n + 1} [*k{n}]" for n in range(300)),
    ],
    ids=["flow", "block", "wide aliases", "deep aliases"],
)
def test_blow_ups_are_refused(block):
    with pytest.raises(Refused):
        read(block, GEMINI_SKILL)


def test_simple_frontmatter_does_not_import_yaml():
    text = "---\nname: a\ndescription: >\n  b\n  c\ntools: [d, 'e']\nskills:\n- f\nmetadata:\n  g: \"h\"\n---\n"
    code = (
        f"import sys, driftgate.formats.frontmatter as f; print(len(f.parse({text!r}).fields), 'yaml' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["5", "False"]


def test_the_fast_path_agrees_with_the_yaml_parser():
    chance = random.Random(1)
    starts = [
        "a: ",
        "b: ",
        "c-d: ",
        "e:",
        "f: ",
        "  g: ",
        "  - ",
        "- ",
        "  ",
        "    ",
        "",
        "# ",
        "h: |",
        "i: >-",
        "j: >",
    ]
    words = [
        "x",
        "y z",
        "é",
        "1.10",
        "null",
        '"q"',
        "'r'",
        "''",
        "[s, t]",
        "[]",
        "",
        "",
        "",
        "",
        *" :#-,'\"[]\\*|?\t\xa0",
    ]
    taken = 0
    for _ in range(20_000):
        lines = [chance.choice(starts) + "".join(chance.choices(words, k=chance.randrange(3))) for _ in range(4)]
        text = "\n".join(lines[: chance.randint(1, 4)]) + "\n"
        if (simple := yaml_simple.load(text)) is not None:
            taken += 1
            assert simple == yaml_full.load(text), text
    assert taken > 2000


@pytest.mark.parametrize("line", ["tools: [a?b, c]", "model: &a.b x"])
def test_strict_yaml_is_version_1_2(line):
    assert read(f"name: a\n{line}", STRICT).fields["name"] == "a"
    assert read(f"name: a\n{line}\nname: b", STRICT).problem.reason == "a key is set twice"


def test_what_one_dialect_adds_does_not_reach_the_next():
    yaml_dialects.load_yaml("a: [b]\n").fields["a"] = "text"
    assert yaml_dialects.load_yaml("a: [b]\n").fields == {"a": ["b"]}
