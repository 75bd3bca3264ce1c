import random

import pytest
from markdown_it import MarkdownIt

from driftgate.formats.markdown import Markdown
from driftgate.formats.markdown_blocks import FENCED_CODE, HEADING, HTML, INDENTED_CODE, PARAGRAPH, TABLE_ROW

KINDS = {
    "paragraph_open": PARAGRAPH,
    "heading_open": HEADING,
    "fence": FENCED_CODE,
    "code_block": INDENTED_CODE,
    "html_block": HTML,
}
PREFIXES = ["", "", "", "", "", " ", "  ", "   ", "- ", "* ", "1. ", "2) ", "> ", ">", "-   "]
LINES = ["", "", "", "text", "more `code`", "# Title", "```", "```sh", "~~~", "````", "---", "===", "* * *", "<div>"]
LINES += ["<b>", "<!-- c -->", "-"]
INLINE = ["`", "`", "``", " ", " ", "a", "b.md", "[", "[", "]", "](x)", "](", ")", "![", "\\", "<b>", "<!-- c -->"]
INLINE += ["](<a b>)", '](y "t")', "<i t='`'>", "\nz", "(", "<ab:`>"]


def reference_parser():
    parser = MarkdownIt("commonmark")
    parser.normalizeLink = lambda url: url
    parser.validateLink = lambda url: True
    return parser


def flatten(tokens):
    for token in tokens:
        yield token
        yield from flatten(token.children or [])


def assert_same_blocks(text):
    expected = [
        (KINDS[t.type], t.map[0] + 1, t.info.strip()) for t in reference_parser().parse(text) if t.type in KINDS
    ]
    assert [(block.kind, block.line, block.info) for block in Markdown(text).blocks] == expected, text


@pytest.mark.parametrize("seed", range(4))
def test_blocks_agree_with_markdown_it(seed):
    rng = random.Random(seed)
    for _ in range(300):
        lines = [rng.choice(PREFIXES) + rng.choice(PREFIXES[8:] + [""] * 20) + rng.choice(LINES) for _ in range(7)]
        lines.insert(rng.randrange(7), rng.choice(["\n    deep", "\n\ttab", "\n      deeper", "\n-\ttab"]))
        assert_same_blocks("\n" + "\n".join(lines) + "\n")


@pytest.mark.parametrize("seed", range(4))
def test_spans_agree_with_markdown_it(seed):
    rng = random.Random(seed)
    parser = reference_parser()
    for _ in range(500):
        text = "x" + "".join(rng.choices(INLINE, k=rng.randint(1, 12)))
        tokens = list(flatten(parser.parse(text)))
        document = Markdown(text)
        links = [t.attrs.get("href", t.attrs.get("src")) for t in tokens if t.attrs and t.markup != "autolink"]
        assert sorted(span.text for span in document.links) == sorted(links), text
        assert [span.text for span in document.code_spans] == [t.content for t in tokens if t.type == "code_inline"], (
            text
        )


def test_positions_skip_the_bom_and_frontmatter_and_survive_crlf():
    document = Markdown("\ufeff---\r\nx: `no`\r\n---\r\n\r\n> -\tsee `a.py`\r\n>   and [b](b.md)\r\n")
    spans = document.code_spans + document.links
    assert [(span.text, document.position(span.text_start)) for span in spans] == [("a.py", (5, 10)), ("b.md", (6, 13))]


def test_unclosed_frontmatter_is_text():
    assert [span.text for span in Markdown("---\nx: `a`\n").code_spans] == ["a"]


def test_headings():
    headings = Markdown("## One ##\n\nTwo\n===\n# C#\n").headings
    assert [(block.text, block.level, block.line) for block in headings] == [("One", 2, 1), ("Two", 1, 3), ("C#", 1, 5)]


def test_fence_text_leaves_out_fences_and_quote_marks():
    (block,) = Markdown("> ```sh x\n> make\n> ```\n").code_blocks
    assert (block.text, block.info, block.line, block.end_line) == ("  make", "sh x", 1, 3)


def test_definitions_are_links_and_footnotes_are_not():
    document = Markdown('[a]: docs/a.md "T"\n[b]:\n  <b c.md>\ntext\n\n[^1]: note\n')
    assert [(span.text, document.position(span.text_start)[0]) for span in document.links] == [
        ("docs/a.md", 1),
        ("b c.md", 3),
    ]
    assert [(block.text, block.line) for block in document.text_blocks] == [("text", 4), ("[^1]: note", 6)]


def test_a_stray_backtick_stays_in_its_table_row():
    document = Markdown("Intro\n| a | b |\n|---|:-:|\n| ` | x |\n| `y` | z |\n\nAfter\n")
    assert [block.kind for block in document.blocks] == [PARAGRAPH, TABLE_ROW, TABLE_ROW, TABLE_ROW, PARAGRAPH]
    assert [span.text for span in document.code_spans] == ["y"]


def test_prose_blanks_code_and_comments_in_place():
    document = Markdown("a `b` <!-- c\nd --> e\n\n<!--\n`f`\n")
    assert document.prose(document.blocks[0]) == "a           \n      e"
    assert [span.text for span in document.comments] == [" c\nd ", "\n`f`"]


@pytest.mark.parametrize("unit", ["[", "[a](", "> ", "- ", "x<!--", "<a b='", '[a](b "', "\\`", "![", "[a]: <"])
def test_long_runs_of_openers_yield_nothing(unit):
    document = Markdown(unit * 20_000 + "x")
    assert document.links == document.code_spans == document.comments == []
