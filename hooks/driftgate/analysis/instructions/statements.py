"""The sentences and shell lines of an instruction file, each with what limits it."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.base.pattern import lazy_regex
from driftgate.base.record import NamedTuple
from driftgate.formats.markdown import Markdown
from driftgate.formats.markdown_blocks import FENCED_CODE, HEADING, PARAGRAPH, TABLE_ROW, Block
from driftgate.formats.markdown_inline import CODE, COMMENT
from driftgate.project import Project, per_project
from driftgate.project.documents import document

_SPAN = "\0"  # stands for a code span; no text that is read holds it
_SENTENCE = lazy_regex(r"(?:[^.;!?\u2014]+|[.!?](?=[^\s*_]))+")
_TOKEN = lazy_regex(r"\0|\.?\w+(?:[-'./+#]\w+)*/?|[,:\u274c\U0001f6ab]")
_IMPORT_LINE = lazy_regex(r"(?m)^@\S+[ \r]*$")
# A short line before a capital is not wrapped prose: it ends without a full stop.
_SHORT_LINE = lazy_regex(r"(?m)^(.{0,50}[^\s,:][ \r]{0,60})\n(?=\*{0,2}[A-Z])")
_LONGEST_SENTENCE = 400

NEGATIONS = frozenset(
    ("never", "not", "no", "don't", "dont", "avoid", "cannot", "can't", "mustn't", "shouldn't", "doesn't", "won't")
)
_WARNING_WORDS = NEGATIONS | {
    *("don'ts", "donts", "forbidden", "prohibited", "banned", "disallowed", "anti-pattern", "anti-patterns", "bad"),
    *("wrong", "incorrect", "mistakes", "pitfalls", "deprecated", "legacy", "old", "previously", "formerly"),
    *("\u274c", "\U0001f6ab"),
}
AREAS = frozenset(
    """python javascript typescript js ts go golang rust java kotlin swift ruby php c cpp csharp dart shell bash sql
    yaml json toml markdown html css makefile makefiles frontend front-end backend back-end client server web website
    mobile ios android desktop docs documentation api cli sdk extension infra e2e windows linux macos docker ci
    production staging unit integration smoke acceptance benchmark benchmarks release debug""".split()  # noqa: SIM905
)
_PLAIN_HEADINGS = frozenset(("test", "tests", "testing", "build", "lint", "scripts", "commands", "rules", "tools"))


class Statement(NamedTuple):
    line: int
    text: str
    """As written."""
    words: tuple[str, ...]
    """In lower case, with commas and colons. A code span is one word that starts with a backtick."""
    area: frozenset[str]
    """The languages and parts of the project that the headings and the lead-in above it name."""
    is_counterexample: bool
    """It stands under "Don't:" or the like, so it may mean the opposite of what it says."""
    is_shell: bool = False


@per_project
def statements(project: Project, path: str, folder: str) -> tuple[Statement, ...]:
    markdown = document(project, path)
    if markdown is None:
        return ()
    parts = {name.lower() for name in project.snapshot.children(folder)} - _PLAIN_HEADINGS
    found: list[Statement] = []
    for block, above in _with_surroundings(markdown):
        area = frozenset(word for word in above if word in AREAS or word in parts or "/" in word)
        is_counterexample = not _WARNING_WORDS.isdisjoint(above)
        if block.kind == FENCED_CODE and block.may_be_shell:
            found += _shell_lines(block, area, is_counterexample)
        elif block.kind in (PARAGRAPH, TABLE_ROW):
            for line, text, words in _sentences(markdown, block):
                is_marked = not {"\u274c", "\U0001f6ab"}.isdisjoint(words)
                found.append(Statement(line, text, words, area, is_counterexample or is_marked))
    return tuple(found)


def _with_surroundings(markdown: Markdown) -> Iterator[tuple[Block, frozenset[str]]]:
    """Each block with the words of the headings above it, and of the lines that lead into it."""
    headings: dict[int, frozenset[str]] = {}
    lead_ins: dict[int, frozenset[str]] = {}
    for block in markdown.blocks:
        if block.kind == HEADING:
            headings = {level: words for level, words in headings.items() if level < block.level}
            is_title = block.level == 1 and block is markdown.blocks[0]
            headings[block.level] = _words(block.text) - (AREAS if is_title else frozenset())
            lead_ins = {}
            continue
        if block.kind == PARAGRAPH:
            lead_ins = {level: words for level, words in lead_ins.items() if level < block.level}
        yield block, frozenset().union(*headings.values(), *lead_ins.values())
        if block.kind == PARAGRAPH and block.text.rstrip().endswith((":", "**")):
            lead_ins[block.level] = _words(block.text[-_LONGEST_SENTENCE:])


def _words(text: str) -> frozenset[str]:
    return frozenset(_TOKEN.findall(text[:_LONGEST_SENTENCE].lower().replace("\u2019", "'")))


def _sentences(markdown: Markdown, block: Block) -> Iterator[tuple[int, str, tuple[str, ...]]]:
    masked, codes, position = [], {}, 0
    for span in markdown.spans(block):
        start, end = span.start - block.start, span.end - block.start
        if span.kind in (CODE, COMMENT) and start >= position:
            masked += [block.text[position:start], (_SPAN if span.kind == CODE else " ").ljust(end - start)]
            codes[start], position = "`" + " ".join(span.text.split()), end
    text = "".join([*masked, block.text[position:]]).replace("\u2019", "'")
    text = _SHORT_LINE.sub(r"\1;", _IMPORT_LINE.sub(lambda line: ";" * len(line[0]), text))
    for sentence in _SENTENCE.finditer(text):
        tokens = list(_TOKEN.finditer(text, *sentence.span())) if len(sentence[0]) <= _LONGEST_SENTENCE else []
        if tokens and not text.startswith("?", sentence.end()):
            words = tuple(codes[token.start()] if token[0] == _SPAN else token[0].lower() for token in tokens)
            line = markdown.position(block.start + tokens[0].start())[0]
            yield line, block.text[sentence.start() : sentence.end()].strip(), words


def _shell_lines(block: Block, area: frozenset[str], is_counterexample: bool) -> Iterator[Statement]:
    remark: frozenset[str] = frozenset()
    for number, line in enumerate(block.text.split("\n"), block.line + 1):
        command, _, comment = line.strip().removeprefix("$ ").partition("#")
        command = " ".join(command.split())
        if not command:
            remark = _words(comment)
        elif command.startswith(("cd ", "(cd ", "pushd ")):
            area |= {command.split()[1][:_LONGEST_SENTENCE]} if len(area) < _LONGEST_SENTENCE else set()
        else:
            said = remark | _words(comment)
            is_wrong = is_counterexample or not _WARNING_WORDS.isdisjoint(said)
            yield Statement(number, command, (f"`{command}",), area | (said & AREAS), is_wrong, True)
