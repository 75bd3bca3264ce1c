"""Picks the command, and turns whatever happens in it into an exit code.

A command is a module of this package with `configure(parser)` and `run(args) -> int`.
"""

from __future__ import annotations

import argparse
import errno
import io
import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from driftgate import __version__
from driftgate.base.errors import UsageError
from driftgate.output.terminal import COLOR_CHOICES, inert, notify
from driftgate.rules import ALL_IN_ONE

USAGE, BUG, INTERRUPTED, BROKEN_PIPE = 2, 3, 130, 141

_OUTPUT_FAILURES = (errno.EPIPE, errno.ENOSPC, errno.EFBIG, errno.EBADF, errno.EIO, getattr(errno, "EDQUOT", -1))
COMMANDS = {
    "check": "report what is broken; writes nothing without --fix",
    "fix": "repair what `check` reports; only the safe fixes without --unsafe",
    "parity": "show which tool has which skill, subagent, hook, command and MCP server",
    "score": "grade the instruction files, from 0 to 100",
    "port": "copy a skill, subagent, hook, command or MCP server to other tools",
    "init": "add the hook to the repository's hook runner, or to a coding agent",
    "agent-hook": "tell a coding agent what its uncommitted edits broke; `init --agent` registers it",
    "allow": "accept a finding as intended, and record why",
    "baseline": "record today's findings, so that only new ones are reported",
    "explain": "show one rule's page, or list the rules",
}


def main(program: str, arguments: list[str]) -> int:
    sys.stderr = sys.stderr or io.StringIO()
    if sys.stdout is None:
        notify("standard output is closed; send it to /dev/null to discard the report")
        return USAGE
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # the terminal may not be UTF-8
    try:
        code = _dispatch(program, arguments)
        sys.stdout.flush()
        return code
    except UsageError as error:
        notify(str(error))
        return USAGE
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        if isinstance(error, OSError) and error.errno in _OUTPUT_FAILURES and error.filename is None:
            return _give_up_output(error)
        _report_bug(error)
        return BUG


def _give_up_output(error: OSError) -> int:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains at exit
    if isinstance(error, BrokenPipeError):
        return BROKEN_PIPE
    with suppress(OSError):
        notify(f"the report cannot be written to standard output: {error.strerror}")
    return USAGE


class _Parser(argparse.ArgumentParser):
    def __init__(self, program: str, description: str, epilog: str | None = None) -> None:
        super().__init__(program, None, description, epilog, formatter_class=_formatter, allow_abbrev=False)
        self.add_argument("--version", action="version", version=f"driftgate {__version__}")

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see `{self.prog} --help`")


def _formatter(prog: str) -> argparse.HelpFormatter:
    # Without a width argparse imports shutil to measure the terminal, on every run.
    return argparse.RawDescriptionHelpFormatter(prog, width=100)


def _dispatch(program: str, arguments: list[str]) -> int:
    try:
        if program == ALL_IN_ONE:
            command, arguments = _command(arguments), arguments[1:]
            parser = _Parser(f"{program} {command}", f"{COMMANDS[command][0].upper()}{COMMANDS[command][1:]}.")
        else:
            command, parser = "check", _Parser(program, f"Run the rules of {program}; `driftgate explain` lists them.")
        parser.set_defaults(program=program, words=arguments)
        parser.add_argument("--check", action="store_true", help="write nothing, whatever the other flags say")
        module = import_module(f"driftgate.cli.{command.replace('-', '_')}")
        module.configure(parser)
        args = _parse(parser, arguments)
    except SystemExit:  # after --help or --version
        return 0
    return int(module.run(args))


def _parse(parser: _Parser, arguments: list[str]) -> argparse.Namespace:
    arguments = [_unambiguous(*pair) for pair in zip(arguments, [*arguments[1:], ""], strict=False)]
    args, rest = parser.parse_known_args(arguments)
    return parser.parse_intermixed_args(arguments) if rest else args  # slower, and needed for a name after a flag


def _unambiguous(word: str, following: str) -> str:
    """The runners put file names straight after the flags, with no `--` between."""
    if word == "--color" and following not in COLOR_CHOICES:
        return "--color=always"
    return f"./{word}" if word[:1] == "-" and "/" in word and os.path.lexists(word) else word


def _command(arguments: list[str]) -> str:
    if arguments and arguments[0] in COMMANDS:
        return arguments[0]
    listing = "commands:\n" + "\n".join(f"  {name:12}{summary}" for name, summary in COMMANDS.items())
    parser = _Parser(ALL_IN_ONE, "Pre-commit hooks for the configuration of coding agents.", listing)
    parser.add_argument("command", choices=COMMANDS, metavar="COMMAND", help="one of those below; each has --help")
    return str(parser.parse_args(arguments[:1]).command)


def _report_bug(error: Exception) -> None:
    import traceback

    from driftgate.base.secrets import redact

    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if "driftgate" in frame.filename]
    trail = " < ".join(f"{os.path.basename(frame.filename)}:{frame.lineno}" for frame in frames[:-4:-1])
    print(
        f"driftgate {__version__} hit a bug of its own: {type(error).__name__}: {inert(redact(str(error))[:200])}",
        f"  at {trail}, on Python {sys.version.split()[0]} ({sys.platform})",
        "Please report these lines and your command in the issue tracker of the repository that driftgate came from.",
        "To commit meanwhile, set SKIP to the hook's id: SKIP=driftgate git commit",
        sep="\n",
        file=sys.stderr,
    )
