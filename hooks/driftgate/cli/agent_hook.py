"""`driftgate agent-hook`: a hook for the end of a coding agent's turn. The event comes as JSON on standard input."""

from __future__ import annotations

import argparse
import json
import os
import sys
from contextlib import closing
from typing import Any

from driftgate.base.errors import UsageError
from driftgate.cli.session import open_project
from driftgate.commands.agent_hook import Session, broken_by_edits
from driftgate.formats import shapes
from driftgate.output import text
from driftgate.output.terminal import Palette, inert, notify
from driftgate.repo.repository import Repository, discover

_SENT_BACK = "stop_hook_active"
_OPENING = (
    "driftgate checked the uncommitted edits against this repository's agent configuration. They cause the findings "
    "below; paths are from the top of the repository. Fix those that your work caused, and tell the user of any "
    "that you leave. `driftgate explain RULE` says more."
)


def configure(parser: argparse.ArgumentParser) -> None:
    """It has no flags of its own."""


def run(args: argparse.Namespace) -> int:
    """Always 0: the tools take 2, which is ours for wrong usage, as an order to go on."""
    event = _event()
    if event.get(_SENT_BACK):
        return 0
    try:
        with closing(discover(os.getcwd())) as repository:
            reason = _reason(repository, event, may_write=not args.check) if repository.git else ""
    except (UsageError, FileNotFoundError) as error:  # the agent may have removed the folder that it stands in
        notify(str(error))
        return 0
    if reason:
        print(json.dumps({"decision": "block", "reason": reason}))
    return 0


def _event() -> dict[str, Any]:
    try:
        return {} if sys.stdin is None or sys.stdin.isatty() else shapes.table(json.loads(sys.stdin.buffer.read()))
    except (OSError, ValueError, RecursionError):
        return {}


def _reason(repository: Repository, event: dict[str, Any], *, may_write: bool) -> str:
    session = Session(repository, shapes.text(event.get("session_id")), may_write=may_write)
    try:
        with open_project(base=repository.head, with_new_files=True) as project:
            if repository.head and not project.change:
                return ""
            report = broken_by_edits(project)
    except UsageError as error:
        if session.knows(str(error)):
            return ""
        session.remember([(str(error),)])
        return f"driftgate cannot check this repository, and will stop the next commit: {inert(str(error))}"
    # A caller that does not say whether it was sent back could be sent back for ever.
    news = session.news(report.results, with_old_failures=_SENT_BACK in event)
    *lines, _totals = text.render(report._replace(results=news), Palette(), verbose=False)
    return "\n".join((_OPENING, "", *lines)).rstrip() if news else ""
