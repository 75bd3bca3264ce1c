"""What a hook does, in terms that are the same for every tool."""

from __future__ import annotations

from itertools import dropwhile

from driftgate.analysis.parity.meaning import base_name, neutral, slug
from driftgate.base import wording
from driftgate.base.pattern import lazy_regex
from driftgate.base.record import NamedTuple
from driftgate.formats import file_types, shell_words
from driftgate.formats.launchers import LAUNCHERS, SHELLS, is_inline_flag
from driftgate.formats.shell import simple_commands
from driftgate.model.items import Hook
from driftgate.project import Project
from driftgate.tools import ANY_ROOT_VARIABLE, COMPARED

_PROJECT_ROOT = lazy_regex(
    rf"\$\{{?(?:{ANY_ROOT_VARIABLE})(?::-[^{{}}]{{0,80}})?\}}?|\$\(git rev-parse --show-toplevel[^()]{{0,80}}\)"
)
_NAME = lazy_regex(r"[\w.-]+")
_ASSIGNMENT = lazy_regex(r"\w+=")
_WRAPPER = lazy_regex(r"(?i)run|exec|dispatch|launch|wrap")
_CALLER_OPTION = lazy_regex(r"-\w|--(?:hook|event|tool|agent|tool|provider|client|host|source|runtime)[\w-]*")
_CALLERS = frozenset({"TOOL", *(folder.lstrip(".") for tool in COMPARED for folder in tool.folders)})
_RUNNERS = frozenset({"npm", "npx", "pnpm", "yarn", "bun", "bunx", "uvx", "make", "just", "cargo", "go", "git"})
_VERBS = frozenset({"run", "exec", "dlx", "x"})
_KEYWORDS = frozenset({"fi", "done", "esac", "exec"})
# What prepares, guards or answers for a hook's real work.
_SCAFFOLDING = frozenset({"cd", "[", "[[", "test", "command", "which", "exit", "true", ":", "set", "echo", "printf"})
_LEAD_INS = frozenset(wording.words("if then else elif do while ! { xargs env npx bunx uvx pnpm yarn"))
_PLUMBING = (
    _SCAFFOLDING | _LEAD_INS | {*wording.words("jq grep egrep cat read sed awk tr cut head tail case for in shell tee")}
)
_EMPTY_WORDS = frozenset(
    wording.words("tool hook hooks pre post before after on use run check script event the for sh py js cli")
    + wording.words("adapter wrapper shim")
)
_TOOL_ARGUMENT = lazy_regex(r"""(?<=[\w"'][ =])([a-z]+)(?:-code|-cli)?(?![^\s"';])""")
_NAMES_A_PLATFORM = lazy_regex(r"--(?:platform|harness)[ =][a-z-]+(?!\S)")
_WHO_CALLS = lazy_regex(r"--(?:platform|harness|agent|provider|client|host|runtime|event)")


class Behaviour(NamedTuple):
    label: str
    """A name for people: the script's file name, or the program."""
    program: str
    """The same for one script wherever it lives."""
    arguments: tuple[str, ...]
    written: str
    """The arguments as they are written."""

    @property
    def job(self) -> set[str]:
        """The words of its name that say what it does."""
        return set(self.program.split("-")) - _EMPTY_WORDS

    def is_named_like(self, other: Behaviour) -> bool:
        """Whether one name says all that the other does."""
        return bool(self.job and other.job) and (self.job <= other.job or other.job <= self.job)


def behaviour(project: Project, hook: Hook) -> Behaviour:
    key = (behaviour, hook.tool, hook.path, hook.keys, hook.event, hook.command)
    if key not in project.memo:
        project.memo[key] = _behaviour(project, hook)
    found: Behaviour = project.memo[key]
    return found


def _behaviour(project: Project, hook: Hook) -> Behaviour:
    if hook.handler != "command":
        details = [str(hook.fields[key]) for key in ("url", "server", "tool", "prompt") if key in hook.fields]
        return Behaviour(hook.handler, hook.handler, tuple(neutral(" ".join(details)).split()), "")
    if hook.script:
        label, words = base_name(project.snapshot.real(hook.script)), list(hook.arguments)
    else:
        label, words = _without_known_script(hook)
    if words and file_types.is_script(words[0]) and _WRAPPER.search(label):
        label, words = base_name(words[0]), words[1:]
    stem = label.rpartition(".")[0] if file_types.is_script(label) else label
    events = _event_names(hook)
    # Scripts that are named after their event, `pre_tool_use.py` and `before-tool.sh`, do one job.
    program = "EVENT" if _squeezed(stem) in events else slug(neutral(stem))
    return Behaviour(label, program, _arguments(words, events), " ".join(words))


def installer(project: Project, hook: Hook) -> str | None:
    """The program that wrote this hook for this tool, as in `tracker hooks cursor stop`. It knows what each needs."""
    found = behaviour(project, hook)
    words = neutral(found.written).split()
    is_addressed = not _CALLERS.isdisjoint(words[bool(hook.script) : -1])
    return found.program if is_addressed and not any(word.startswith("-") for word in words) else None


def names_caller(hook: Hook, line: str) -> bool:
    """Whether an argument tells the program which tool calls, so that the line cannot be copied to another."""
    return hook.tool.name in _TOOL_ARGUMENT.findall(line) or bool(_NAMES_A_PLATFORM.search(line))


def short_name(project: Project, hook: Hook) -> str:
    """For an inline command, the program that does the work, and not the one that reads the input for it."""
    label = behaviour(project, hook).label
    if label not in _PLUMBING and _NAME.fullmatch(label):
        return label
    starts = (dropwhile(lambda word: word in _LEAD_INS or word[:1] == "-", words) for words in _commands(hook.command))
    programs = (base_name(next(words, "")) for words in starts)
    return next((name for name in programs if _NAME.fullmatch(name) and name not in _PLUMBING), "inline")


def for_any_caller(arguments: tuple[str, ...]) -> tuple[str, ...]:
    """Without the options that say who calls, whatever name they have for it."""
    told = {at + step for at, word in enumerate(arguments) if _WHO_CALLS.fullmatch(word) for step in (0, 1)}
    return tuple(word for at, word in enumerate(arguments) if at not in told)


def _without_known_script(hook: Hook) -> tuple[str, list[str]]:
    arguments = hook.fields.get("args")
    commands = [[hook.command, *map(str, arguments)]] if isinstance(arguments, list) else _commands(hook.command)
    # A script in a home directory, or one that the command searches for, is still known by its name.
    for words in commands:
        for index, word in enumerate(words):
            if file_types.is_script(word) and base_name(word) != word and _NAME.fullmatch(base_name(word)):
                return base_name(word), words[index + 1 :]
    commands = [words for words in commands if not _ASSIGNMENT.match(words[0])] or [["shell"]]
    work = [words for words in commands if words[0] not in _SCAFFOLDING] or commands
    program, *words = (word for words in work for word in words)
    program = base_name(program)
    if program in _RUNNERS or program in LAUNCHERS:
        # `pnpm lint` and `pnpm test` are two hooks, not one with other arguments.
        operand = next((word for word in words if word not in _VERBS and not word.startswith("-")), "")
        if _NAME.fullmatch(operand):
            return f"{program}-{operand}", [word for word in words if word != operand and word not in _VERBS]
    return program, words


def _commands(line: str, *, unwrap: bool = True) -> list[list[str]]:
    """The words of each simple command, without its leading assignments."""
    commands: list[list[str]] = []
    for parts, _, _ in simple_commands(shell_words.tokens(_PROJECT_ROOT.sub(".", line))):
        words = [word.text for word in parts]
        # An assignment that stands alone stays: it may name the script.
        words = list(dropwhile(_is_preamble, words)) or list(filter(_ASSIGNMENT.match, words))
        if unwrap and words[2:] and words[0] in SHELLS and is_inline_flag(words[1]):
            commands += _commands(words[2], unwrap=False)
        elif words:
            commands.append(words)
    return commands


def _is_preamble(word: str) -> bool:
    return word in _KEYWORDS or bool(_ASSIGNMENT.match(word))


def _event_names(hook: Hook) -> set[str]:
    """Each tool's name for the hook's event, as `_squeezed` spells it."""
    names = (tool.event_for(hook.concept) for tool in COMPARED)
    return {_squeezed(name) for name in (hook.event, *names) if name}


def _squeezed(word: str) -> str:
    return slug(word).replace("-", "")


def _arguments(words: list[str], events: set[str]) -> tuple[str, ...]:
    """Without those that only tell the script which tool or event calls it, such as `--hook Stop`."""
    kept: list[str] = []
    for word in words:
        meaning = " ".join(neutral(_PROJECT_ROOT.sub(".", word).replace("./", "").replace('"', "")).split())
        value = meaning.rpartition("=")[2]
        if value not in _CALLERS and _squeezed(value.lstrip("-")) not in events:
            kept.append(meaning)
        elif word[0] != "-" and kept and _CALLER_OPTION.fullmatch(kept[-1]):
            kept.pop()
    return tuple(kept)
