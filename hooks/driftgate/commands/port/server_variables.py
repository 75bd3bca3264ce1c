"""The variables that a local server takes from the user's environment, which not every tool passes on."""

from __future__ import annotations

from itertools import pairwise

from driftgate.base.pattern import lazy_regex
from driftgate.model.items import Server
from driftgate.project import Project
from driftgate.project.documents import glance

_NAME = lazy_regex(r"[A-Z][A-Z\d_]+")
_READ = lazy_regex(
    r"""(?:\$\{?|\benv\.|\b(?:env|environ)\[["']|\b(?:[Gg]etenv|env(?:iron)?\.get)\(["'])([A-Z][A-Z\d_]+)"""
)
_ASSIGNED = lazy_regex(r"(?m)(?:^|[\s;])([A-Z][A-Z\d_]+)=(?!\"?\$\{?\1\b)")
_OF_THE_SHELL = ("BASH", "PWD", "OSTYPE", "RANDOM", "LINENO", "IFS")


def inherited(project: Project, server: Server) -> list[str]:
    """As far as its command line and its scripts show."""
    words = [part for word in server.arguments for part in (word.split("=", 1) if word[:6] == "--env=" else [word])]
    found = [name for flag, name in pairwise(words) if flag in ("-e", "--env") and _NAME.fullmatch(name)]
    lines = [line for flag, line in pairwise(words) if flag in ("-c", "-lc")]
    for text in (*lines, *(glance(project, run.path) for run in server.runs)):
        assigned = set(_ASSIGNED.findall(text))
        found += (name for name in _READ.findall(text) if name not in assigned and not name.startswith(_OF_THE_SHELL))
    return [name for name in dict.fromkeys(found) if name not in server.environment]
