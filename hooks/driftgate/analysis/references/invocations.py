"""The package scripts, Make targets and just recipes that a piece of shell code runs."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from driftgate.analysis.references.runners import RECIPE, SCRIPT, TARGET
from driftgate.base.pattern import lazy_regex
from driftgate.base.record import NamedTuple

_COMMAND = lazy_regex(r"(?:npm|yarn|bun|make|just) (?:\\\n|(?!(?:p?npm|yarn|bun|make|just) )[^`\n;&|#→]){1,300}")
_WORD = lazy_regex(
    r"""(?:"[^"\n]*"|'[^'\n]*'|\\\n|[^\s;&|()#`→])(?:"[^"\n]*"|'[^'\n]*'|[^\s;&|()`])*|[#→].*|[;&|()`\n]"""
)
_NAME = lazy_regex(r"[A-Za-z_][\w:.+-]*(?<![:.-])$")
_ASSIGNMENT = lazy_regex(r"\w+=")
_PREFIXES = frozenset({"$", "sudo", "time", "env", "corepack", "then", "do", "if", "!", "\\\n"})
_FOLDER_FLAGS = frozenset({"--prefix", "-C", "--dir", "--cwd", "--directory"})
_PACKAGE_FLAGS = frozenset({"--filter", "-F", "--workspace", "-w"})
_PLAIN_FLAGS = frozenset(
    {"-s", "--silent", "-r", "--recursive", "--parallel", "--stream", "--workspaces", "-ws", "--workspace-root"}
    | {"--bun", "--watch", "-B", "-k", "-n", "-j", "--dry-run", "--quiet", "-q", "--no-print-directory"}
)
_COMMON_COMMANDS = (
    "add audit bin create exec help info init install link list outdated pack patch publish remove update why"
)
_OWN_COMMANDS = {
    "pnpm": f"{_COMMON_COMMANDS} ci clean config dedupe deploy dlx docs doctor env fetch i import licenses ls prune "
    "rebuild root search setup store unlink up upgrade version view",
    "yarn": f"{_COMMON_COMMANDS} cache check config constraints dedupe dlx global import licenses login node npm "
    "rebuild set tag unlink up upgrade version workspaces",
    "bun": f"{_COMMON_COMMANDS} build ci i pm repl test unlink upgrade x",
}
USUAL_SCRIPTS = frozenset(
    {"build", "check", "clean", "coverage", "deploy", "dev", "e2e", "fix", "fmt", "format", "generate", "lint"}
    | {"preview", "release", "start", "test", "type-check", "typecheck", "check-types", "verify", "watch"}
)
_ENGLISH = frozenset({"a", "an", "the", "sure", "it", "this", "that", "them", "your", "to", "use", "one", "no", "is"})
_STAND_INS = frozenset({"script", "target", "recipe", "command", "name", "foo", "bar", "xxx", "x", "task", "cmd"})


class Invocation(NamedTuple):
    kind: str
    name: str
    offset: int
    runner: str
    folder: str | None
    """Where an earlier `cd` or a flag says that it runs."""
    package: str | None
    """The workspace that a flag selects."""
    is_certain: bool
    """Otherwise the name could also be an installed program, as in `pnpm vitest`."""


class _Word(NamedTuple):
    text: str
    offset: int


def invocations(code: str) -> Iterator[Invocation]:
    folder = None
    for words in _simple_commands(code):
        program = words[0].text
        if program in ("cd", "pushd") and len(words) > 1:
            folder = words[1].text
        elif program in ("npm", "pnpm", "yarn", "bun") or (program in ("make", "just") and not _is_prose(code, words)):
            for found in _read(program, words[1:], folder):
                if _NAME.match(found.name) and found.name.lower() not in _STAND_INS:
                    yield found


def possible_invocations(text: str) -> Iterator[Invocation]:
    """What a document's lines would run if all of them were code."""
    pieces = []
    for match in _COMMAND.finditer(text):
        start = match.start() - text.startswith("pnpm", match.start() - 1)
        previous = text[max(start - 20, 0) : start].rpartition("\n")[2].rstrip().rpartition(" ")[2]
        if not previous.isalpha() or previous in _PREFIXES:
            pieces.append(text[start : match.end()])
    return (one for piece in dict.fromkeys(pieces) for one in _on_one_line(piece))


@lru_cache(maxsize=4096)
def _on_one_line(code: str) -> tuple[Invocation, ...]:
    return tuple(invocations(code))


def _is_prose(code: str, words: list[_Word]) -> bool:
    """`make sure that ...` and `(just once)` in a block without a language."""
    return code[words[0].offset - 1] == "(" or any(word.text in _ENGLISH for word in words[1:4])


def _simple_commands(code: str) -> Iterator[list[_Word]]:
    words: list[_Word] = []
    for match in _WORD.finditer(code + "\n"):
        text = match[0]
        if text[0] in ";&|()`\n#":
            if words:
                yield words
            words = []
        elif text != "\\\n" and (words or not (text in _PREFIXES or _ASSIGNMENT.match(text))):
            words.append(_Word(text.replace('"', "").replace("'", ""), match.start()))


def _read(runner: str, words: list[_Word], folder: str | None) -> Iterator[Invocation]:
    package = None
    operands: list[_Word] = []
    waiting = words[::-1]
    while waiting and (word := waiting.pop()).text != "--":
        flag, equals, value = word.text.partition("=")
        is_named = len(operands) > (bool(operands) and operands[0].text in ("run", "run-script"))
        if is_named and runner not in ("npm", "make"):
            break  # the rest goes to the script
        if flag in _FOLDER_FLAGS or (flag in _PACKAGE_FLAGS and (runner, flag) != ("pnpm", "-w")):
            value = value if equals or not waiting else waiting.pop().text
            folder, package = (value, package) if flag in _FOLDER_FLAGS else (folder, value)
        elif (runner, flag, operands) == ("yarn", "workspace", []) and waiting:
            package = waiting.pop().text
        elif flag.startswith("-"):
            is_harmless = flag.rstrip("0123456789") in _PLAIN_FLAGS or flag == "-w" or (is_named and runner == "npm")
            if flag == "--if-present" or not is_harmless:
                return  # it may take a value, or name another file
        elif flag.startswith((">", "2>")):
            break
        elif not equals:
            operands.append(word)
    for kind, word, is_certain in _names(runner, operands):
        yield Invocation(kind, word.text, word.offset, runner, folder, package, is_certain)


def _names(runner: str, operands: list[_Word]) -> list[tuple[str, _Word, bool]]:
    if not operands:
        return []
    first = operands[0].text
    if runner in ("make", "just"):
        return [(TARGET if runner == "make" else RECIPE, word, True) for word in operands]
    if first in ("run", "run-script"):
        return [(SCRIPT, word, runner in ("npm", "pnpm") or _is_script_like(word.text)) for word in operands[1:2]]
    if runner == "npm":
        return [(SCRIPT, operands[0], True)] if first in ("test", "start") else []
    return [] if first in _OWN_COMMANDS[runner].split() else [(SCRIPT, operands[0], _is_script_like(first))]


def _is_script_like(name: str) -> bool:
    return ":" in name or name in USUAL_SCRIPTS
