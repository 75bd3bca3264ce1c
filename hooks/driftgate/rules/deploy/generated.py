"""The two files that the bootstrap script generates in the home."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from driftgate.analysis.tiers.deployment import REDEPLOY, each
from driftgate.analysis.tiers.home import SETTINGS, Home, home_of, shown
from driftgate.analysis.tiers.template import CAP_KEY, byte_cap, template_cap
from driftgate.base.errors import NotApplicable, Skipped
from driftgate.model.finding import FAIL, Finding, Span
from driftgate.project import Project
from driftgate.rules.rule import rule
from driftgate.tools.codex.instructions import DEFAULT_CAP

_AGENTS = ".codex/AGENTS.md"
_HEADER = "AUTO-GENERATED"
_HEADER_LINES = 10
_ADDENDUM = "<!-- codex/DEVGUARD.md -->"


@rule(FAIL)
def deploy_header(project: Project) -> Iterator[Finding]:
    """`~/.claude/MEMORY.md` or `~/.codex/AGENTS.md` lacks its `AUTO-GENERATED` header. Only with `--home`.

    Something other than the bootstrap script wrote the file, so the tool is not reading what the repository says,
    and the next deployment will replace it. A file that is missing from a deployed home is reported too.

    Example: an agent rewrote `~/.claude/MEMORY.md`.

    Remedy: move what you want to keep into the tiers, then run the bootstrap script again.
    """
    home = home_of(project)
    claude = partial(_header, home, ".claude/MEMORY.md", (".claude/memory", ".claude/memory/private"))
    return each((claude, partial(_header, home, _AGENTS, (".codex", ".agents/skills"))))


@rule(FAIL)
def deploy_addendum(project: Project) -> Iterator[Finding]:
    """`codex/DEVGUARD.md` exists, and the deployed `~/.codex/AGENTS.md` does not hold it. Only with `--home`.

    Codex then runs without the rules that only it needs. The sign of the addendum is `<!-- codex/DEVGUARD.md -->`.

    Example: `codex/DEVGUARD.md` was added after the last deployment.

    Remedy: run the bootstrap script again.
    """
    home = home_of(project)
    text = home.text(_AGENTS) if project.snapshot.is_file(home.layout.addendum) else None
    if text is None:
        raise NotApplicable
    if _ADDENDUM not in text:
        message = f"Codex runs without {home.layout.addendum}: this file has no `{_ADDENDUM}`"
        yield Finding(shown(_AGENTS), message, f"{REDEPLOY}.", related=(Span(home.layout.addendum),))


@rule(FAIL)
def deploy_oversize(project: Project) -> Iterator[Finding]:
    """The deployed `~/.codex/AGENTS.md` is larger than Codex reads. Only with `--home`.

    It must fit `project_doc_max_bytes` both in the template and in `~/.codex/config.toml`; a file that does not set it
    means 32768. Codex cuts off the end, where the addendum is.

    Example: the template raises the cap to 65536, and the deployed `config.toml` predates that.

    Remedy: shorten the shared tier, or raise the cap and deploy it.
    """
    home = home_of(project)
    home.require(".codex")
    if not os.path.isfile(home.place(_AGENTS)):
        raise NotApplicable
    size, caps = os.path.getsize(home.place(_AGENTS)), _caps(project, home)
    if not caps:
        raise Skipped(f"no readable `{CAP_KEY}`")
    cap, source = min(caps)
    if size > cap:
        yield Finding(
            shown(_AGENTS),
            f"Codex cuts off the end of this file: it has {size:,} bytes, and the cap in {source} is {cap:,}",
            f"Shorten the shared tier, or raise `{CAP_KEY}` there.",
            related=(Span(source),),
            subject="cap",
        )


def _header(home: Home, name: str, linked_folders: tuple[str, ...]) -> Iterator[Finding]:
    home.require(name.partition("/")[0])
    text = home.text(name)
    if text is None and not (home.has(name) or home.links_into_tiers(*linked_folders)):
        raise NotApplicable
    if text is None:
        yield Finding(shown(name), "this generated file is missing, so the tool does not get it", f"{REDEPLOY}.")
    elif not any(_HEADER in line for line in text.lstrip().split("\n", _HEADER_LINES)[:_HEADER_LINES]):
        message = f"this file has no `{_HEADER}` header, so it is not what the repository says"
        yield Finding(
            shown(name), message, "Move what you want to keep into the tiers, then run the bootstrap script.", 1
        )


def _caps(project: Project, home: Home) -> list[tuple[int, str]]:
    caps = []
    with suppress(Skipped):
        if project.snapshot.is_file(home.layout.template):
            caps.append((template_cap(project, home.layout), home.layout.template))
    with suppress(Skipped):
        config = home.settings("codex")
        if (cap := byte_cap(config.value) if config else DEFAULT_CAP) is not None:
            caps.append((cap, shown(SETTINGS["codex"])))
    return caps
