"""Which paths are worth a note although git has never seen them."""

from __future__ import annotations

from driftgate.analysis.references.targets import ending_in, placed
from driftgate.base.paths import parent
from driftgate.base.pattern import lazy_regex
from driftgate.project import Project
from driftgate.tools import TOOL_FOLDERS

_PLACEHOLDER = lazy_regex(
    r"(?i:(?<![a-z])(?:foo|bar|baz|xxx+|xyz|my|your|some|example|new|(?:file)?name|path/to|yyyy|nnn+)(?![a-z]))"
    r"|(?<![A-Za-z])(?:[XN]|(?:[Mm]y|[Ss]ome|your)(?=[A-Z])|Foo|Xxx|Your|New)(?![a-z])|[\[\]()$ ]"
)
_NOT_CHECKED_IN = frozenset(
    {
        ".cache",
        "bin",
        "build",
        "coverage",
        "dist",
        "generated",
        "logs",
        "node_modules",
        "out",
        "reports",
        "target",
        "tmp",
    }
)
_MAX_CANDIDATES = 100
_EXTENSION = lazy_regex(r"\.[a-z0-9]{1,10}$")


def is_placeholder(path: str) -> bool:
    return bool(_PLACEHOLDER.search(path))


def expected_place(project: Project, bases: list[str], path: str) -> str | None:
    """Where the path would be, if it is plainly meant as one and its first folder is real."""
    parts = path.rstrip("/").split("/")
    first = next(index for index, part in enumerate(parts) if part.strip("."))
    named = parts[first:]
    if len(named) < 2 or is_placeholder(path) or not _NOT_CHECKED_IN.isdisjoint(named[1:]):
        return None
    if len(named) == 2 and named[0].startswith(".") and (named[0] != ".github" or named[1] in TOOL_FOLDERS[".github"]):
        return None  # a place that some tool offers, such as `.cursor/mcp.json`
    real_part = "/".join(parts[: first + 1])
    if not (path.endswith("/") or _EXTENSION.search(path)):
        if len(named) == 2 or "." in named[-1]:
            return None  # `owner/repo`, a branch, a lint rule, `pkg/http.Client`
        real_part = parent(path)
    place = next((placed(base, path) for base in bases if project.snapshot.is_folder(placed(base, real_part))), None)
    return None if place is None or _is_abbreviation(project, named) else place


def _is_abbreviation(project: Project, parts: list[str]) -> bool:
    """`parser/lexer.rs` for `crates/parser/src/lexer.rs`."""
    for candidate in ending_in(project, parts[-1])[:_MAX_CANDIDATES] if "src" not in parts else ():
        remaining = iter(candidate.split("/"))
        if "/src/" in candidate and all(part in remaining for part in parts):
            return True
    return False
