"""Codex's own files in the home."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from driftgate.analysis.tiers.deployment import each
from driftgate.analysis.tiers.home import SETTINGS, Home, home_of, shown
from driftgate.base.errors import NotApplicable
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import quote
from driftgate.formats.text import Positions
from driftgate.model.finding import WARN, Finding
from driftgate.project import Project
from driftgate.rules.rule import rule

_LEGACY = ".agents/.codex"
_OPEN_PLAN = lazy_regex(r"""(?m)^\ufeff?status:[ \t]*["']?(draft|active)["']?[ \t]*(?:#.*|\r)?$""")


@rule(WARN)
def deploy_mcp_incomplete(project: Project) -> Iterator[Finding]:
    """A server in `~/.codex/config.toml` has neither `command` nor `url`. Only with `--home`.

    Codex will refuse it. This is a WARN because the file is personal, and no commit can repair it.

    Example: `[mcp_servers.docs.env]` stayed behind when the server was removed.

    Remedy: give the server a `command` or a `url`, or remove its tables.
    """
    config = home_of(project).settings("codex")
    servers = config and config.value.get("mcp_servers")
    if config is None or not isinstance(servers, dict):
        raise NotApplicable
    for name, server in servers.items():
        if not (isinstance(server, dict) and (server.get("command") or server.get("url"))):
            message = f"Codex will refuse the server {quote(name)}: it has neither `command` nor `url`"
            line = config.line("mcp_servers", name)
            yield Finding(shown(SETTINGS["codex"]), message, "Give it one of them, or remove it.", line, name=name)


@rule(WARN)
def deploy_legacy_state(project: Project) -> Iterator[Finding]:
    """Unfinished work lies in `~/.agents/.codex/`, where no tool looks any more. Only with `--home`.

    That means a `state/current.txt` that is not empty, or a plan in `plans/` with `status: draft` or `active`.

    Example: `~/.agents/.codex/plans/migration.md` has `status: active`.

    Remedy: finish or close the plan, or move it to its project's `.agents/plans/`.
    """
    home = home_of(project)
    home.require(".codex", ".agents")
    plans = (f"{_LEGACY}/plans/{name}" for name in home.children(f"{_LEGACY}/plans") if not name.startswith("."))
    return each((partial(_current_task, home), *(partial(_open_plan, home, name) for name in plans)))


def _current_task(home: Home) -> Iterator[Finding]:
    name = f"{_LEGACY}/state/current.txt"
    if (home.text(name) or "").strip():
        yield Finding(
            shown(name), "this names a current task where no tool looks", "Close that task, and empty the file."
        )


def _open_plan(home: Home, name: str) -> Iterator[Finding]:
    from driftgate.formats import frontmatter

    text = home.text(name) or ""
    parts = frontmatter.split(text)
    end = len(text) if parts.block is None else len(text) - len(parts.body)
    if found := _OPEN_PLAN.search(text, 0, end):
        message = f"this plan is still `{found[1]}`, and lies where no tool looks"
        remedy = "Close it, or move it to its project's `.agents/plans/`."
        yield Finding(shown(name), message, remedy, Positions(text).at(found.start(1))[0], subject="plan")
