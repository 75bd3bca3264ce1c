"""What a command's prompt has filled in: its arguments, a command's output, and files."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from typing import Literal

from driftgate.base.pattern import lazy_regex
from driftgate.base.record import NamedTuple
from driftgate.base.wording import quote
from driftgate.commands.port import Unportable
from driftgate.model.items import Command
from driftgate.project import Project

_CLAUDE_ARGUMENTS = lazy_regex(r"\$ARGUMENTS\b")
_CLAUDE_SHELL = lazy_regex(r"(?<!\S)!`([^`]{1,5000})`")
_CLAUDE_INSERTION = lazy_regex(r"(?<!\S)!`([^`]{1,5000})`|(?<!\S)@([\w./-]*\w)")
_CLAUDE_ONLY = lazy_regex(r"\$(?:ARGUMENTS\[\d+\]|\d(?![\d.,]\d|\w))|\$\{CLAUDE_\w+\}|(?m:^```!)")
_GEMINI_ARGUMENTS = "{{args}}"
_GEMINI_OPENER = lazy_regex(r"[!@]\{")
_BRACE = lazy_regex(r"[{}]")
_SKILL_ARGUMENTS = "<arguments>"


class _Piece(NamedTuple):
    kind: Literal["text", "shell", "file"]
    text: str


def translate(project: Project, command: Command, target: str) -> Generator[str, None, str]:
    """Gives the prompt in the target's syntax, or for Codex in words."""
    is_claudes = command.platform == "claude"
    pieces = list(_claude_pieces(project, command.body) if is_claudes else _gemini_pieces(command.body))
    if is_claudes and (own := _CLAUDE_ONLY.search(command.body)):
        yield f"{quote(own[0])} stays plain text: only Claude Code fills it in"
    prompt = yield from {"claude": _for_claude, "codex": _for_codex, "gemini": _for_gemini}[target](pieces)
    placeholder = {"claude": "$ARGUMENTS", "codex": _SKILL_ARGUMENTS, "gemini": _GEMINI_ARGUMENTS}[target]
    if placeholder in prompt and target != "codex":
        yield f"the text {quote(placeholder)} is replaced by the arguments there"
    filled = (
        _CLAUDE_ARGUMENTS.sub(placeholder, prompt) if is_claudes else prompt.replace(_GEMINI_ARGUMENTS, placeholder)
    )
    if target == "codex" and filled != prompt:
        yield "Codex fills in no arguments, so the skill says in words where they go"
        return f"{filled.rstrip()}\n\n`{placeholder}` stands for what the user wrote after this skill's name.\n"
    if any(kind == "shell" and ("$ARGUMENTS" in text or _GEMINI_ARGUMENTS in text) for kind, text in pieces):
        yield "inside a shell command Gemini CLI quotes the arguments as one word, and Claude Code does not"
    return filled


def _claude_pieces(project: Project, body: str) -> Iterator[_Piece]:
    end = 0
    for match in _CLAUDE_INSERTION.finditer(body):
        if match[1] or project.snapshot.is_file(match[2]):
            yield _Piece("text", body[end : match.start()])
            yield _Piece("shell", match[1]) if match[1] else _Piece("file", match[2])
            end = match.end()
    yield _Piece("text", body[end:])


def _gemini_pieces(body: str) -> Iterator[_Piece]:
    end = 0
    while opener := _GEMINI_OPENER.search(body, end):
        closer = _closer(body, opener.end())
        if closer is None:
            raise Unportable(f"{quote(opener[0])} in its prompt is never closed")
        yield _Piece("text", body[end : opener.start()])
        yield _Piece("shell" if opener[0] == "!{" else "file", body[opener.end() : closer])
        end = closer + 1
    yield _Piece("text", body[end:])


def _closer(text: str, start: int) -> int | None:
    depth = 1
    for brace in _BRACE.finditer(text, start):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return brace.start()
    return None


def _for_gemini(pieces: list[_Piece]) -> Generator[str, None, str]:
    for kind, text in pieces:
        if kind == "text" and "!{" in text:
            raise Unportable("Gemini CLI would run the text after `!{` as a shell command")
        if kind == "shell" and _closer(f"{text}}}", 0) != len(text):
            raise Unportable("Gemini CLI cannot inline a shell command whose braces do not balance")
    if any(kind != "file" and "@{" in text for kind, text in pieces):
        yield "Gemini CLI takes the text after `@{` for a file to inline"
    return "".join({"text": text, "shell": f"!{{{text}}}", "file": f"@{{{text}}}"}[kind] for kind, text in pieces)


def _for_claude(pieces: list[_Piece]) -> Generator[str, None, str]:
    for kind, text in pieces:
        if kind == "text" and (_CLAUDE_SHELL.search(text) or "```!" in text):
            raise Unportable("Claude Code would run the code after `!` in its text as a shell command")
        if kind == "shell" and ("`" in text or "\n" in text):
            raise Unportable("Claude Code cannot inline a shell command that holds a backtick or a line break")
    if any(kind == "shell" for kind, _ in pieces):
        yield "Claude Code runs an inlined command only after white space, and only with permission"
    return "".join({"text": text, "shell": f"!`{text}`", "file": f"@{text}"}[kind] for kind, text in pieces)


def _for_codex(pieces: list[_Piece]) -> Generator[str, None, str]:
    if any(kind != "text" for kind, _ in pieces):
        yield "Codex inlines no output and no file, so the skill names them and the model fetches them"
    words = {"text": "{}", "shell": "the output of `{}`", "file": "`{}`"}
    return "".join(words[kind].format(text) for kind, text in pieces)
