"""How Gemini CLI's files are written."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from driftgate.base.errors import Unwritable
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import names, quote
from driftgate.formats.page_editor import MarkdownForm, TomlForm
from driftgate.model.items import Agent, Command, Server
from driftgate.project import Project
from driftgate.tools.gemini.agents import DIALECT
from driftgate.tools.gemini.servers import BLOCKED_VARIABLES
from driftgate.tools.writing import Noted, no_notes
from driftgate.tools.writing.agents import AgentWriter
from driftgate.tools.writing.commands import CommandWriter, Piece, joined
from driftgate.tools.writing.hooks import HookWriter
from driftgate.tools.writing.servers import ServerWriter

_OPENER = lazy_regex(r"[!@]\{")
_BRACE = lazy_regex(r"[{}]")
_WITHHELD = lazy_regex(r"(?i)TOKEN|SECRET|PASSW(?:OR)?D|KEY|AUTH|CREDENTIAL|CREDS|PRIVATE|CERT")
_TEMPLATE = lazy_regex(r"\$\{(?!(?:query|today|cliVersion|activeModel)\})[A-Za-z0-9_]+\}")


class Agents(AgentWriter):
    form = MarkdownForm(DIALECT)
    names = lazy_regex(r"[a-z0-9_-]+")

    def check(self, agent: Agent) -> None:
        if template := _TEMPLATE.search(agent.body):
            raise Unwritable(f"Gemini CLI takes {quote(template[0])} for an input and fails; write it without braces")

    def server_action(self, server: str, action: str) -> str | None:
        if server == "*":
            return "mcp_*"
        # It ends a server's name at its first `_`, and knows no pattern but a whole `*`.
        return None if ("_" in server if action == "*" else "*" in action) else f"mcp_{server}_{action}"


class Commands(CommandWriter):
    form = TomlForm("prompt")

    def pieces(self, project: Project, command: Command) -> Noted[list[Piece]]:
        return no_notes(list(_pieces(command.body)))

    def prompt(self, pieces: list[Piece]) -> Noted[str]:
        for kind, text in pieces:
            if kind == "text" and "!{" in text:
                raise Unwritable("Gemini CLI would run the text after `!{` as a shell command")
            if kind == "shell" and _closer(f"{text}}}", 0) != len(text):
                raise Unwritable("Gemini CLI cannot inline a shell command whose braces do not balance")
        if any(kind != "file" and "@{" in text for kind, text in pieces):
            yield "Gemini CLI takes the text after `@{` for a file to inline"
        return joined(pieces, shell="!{{{}}}", file="@{{{}}}")


def _pieces(body: str) -> Iterator[Piece]:
    end = 0
    while opener := _OPENER.search(body, end):
        closer = _closer(body, opener.end())
        if closer is None:
            raise Unwritable(f"{quote(opener[0])} in its prompt is never closed")
        yield Piece("text", body[end : opener.start()])
        yield Piece("shell" if opener[0] == "!{" else "file", body[opener.end() : closer])
        end = closer + 1
    yield Piece("text", body[end:])


def _closer(text: str, start: int) -> int | None:
    depth = 1
    for brace in _BRACE.finditer(text, start):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return brace.start()
    return None


class Hooks(HookWriter):
    has_exact_lists = False

    def root(self, *, is_quoted: bool, is_joined: bool) -> str:
        if is_quoted or is_joined:
            return super().root(is_quoted=is_quoted, is_joined=True)
        return "$GEMINI_PROJECT_DIR"  # it pastes a quoted path over this form, which is right only outside quotes

    def value_matchers(self, values: list[str]) -> list[str]:
        return values  # it compares one exact word

    def server_matcher(self, parts: list[str]) -> str:
        name = super().server_matcher(parts)
        return name if name[len("mcp_") :][:1].isalnum() else f"^{name}"  # or it would match `read_mcp_resource`


class Servers(ServerWriter):
    address_keys = ("type", "url", "httpUrl")
    filter_keys = ("includeTools", "excludeTools")

    def check(self, server: Server) -> None:
        if blocked := [name for name in server.environment if name.upper() in BLOCKED_VARIABLES]:
            raise Unwritable(f"Gemini CLI removes {quote(blocked[0])} from a server's `env`; set it in a script")

    def losses(self, server: Server, inherited: Sequence[str]) -> Iterator[str]:
        if lost := list(filter(_WITHHELD.search, inherited)):
            yield f"Gemini CLI does not pass on {names(lost)}, unless `env` has it; name it in each tool's entry"

    def entry(self, server: Server, copy: Server | None = None) -> Noted[dict[str, Any]]:
        if copy and "httpUrl" in copy.fields and server.transport == "http":
            return no_notes({"httpUrl": server.url})
        return super().entry(server)
