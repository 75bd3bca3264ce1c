"""What each finding costs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from driftgate.analysis.instructions.discoverable import STRUCTURE
from driftgate.base.record import NamedTuple
from driftgate.base.wording import counted
from driftgate.model.finding import INFO, Finding, Result
from driftgate.tools import TOOLS

MAXIMA = {
    "line_budget": 20,
    "signal_quality": 20,
    "path_accuracy": 20,
    "consistency": 15,
    "freshness": 15,
    "context_load": 10,
}
_PERSONAL_MEMORY = {tool.instructions.personal_memory for tool in TOOLS} - {""}
_PATH_RULES = ("path-stale", "link-broken", "import-broken", "rule-scope-orphan", "symlink-broken", "mcp-invalid")
RULES = frozenset(
    (
        *_PATH_RULES,
        *("line-budget", "discoverable-content", "memory-tracked", "bridge-contradicts", "bridge-missing-reference"),
        *("plugin-manifest", "memory-unpromoted", "legacy-cursorrules", "legacy-clinerules", "context-load"),
    )
)


class Cost(NamedTuple):
    """The deductions of one kind. A kind that costs once, however often it occurs, has its points as its cap."""

    dimension: str
    kind: str
    cap: int


class Deduction(NamedTuple):
    cost: Cost
    points: int
    """Before any cap."""
    rule: str | None
    finding: Finding


_LONG_FILES = Cost("line_budget", "long files", 20)
_BLOCKS = Cost("signal_quality", "needless listings", 5)
_STRUCTURE = Cost("signal_quality", "a project structure section", 3)
_LOCAL_MEMORY = Cost("signal_quality", "tracked local memory", 3)
_BAD_PATHS = Cost("path_accuracy", "broken references", 10)
_PLUGIN_KEYS = Cost("consistency", "missing plugin keys", 15)
_OLD_FILES = Cost("freshness", "file age", 15)
_HEAVY_TOOLS = Cost("context_load", "heavy start-up loads", 10)
_ONCE = {
    "bridge-contradicts": Cost("consistency", "a contradiction", 3),
    "bridge-missing-reference": Cost("consistency", "an AGENTS.md that a tool does not get", 2),
    "memory-unpromoted": Cost("freshness", "rules that only MEMORY.md has", 2),
    "legacy-cursorrules": Cost("freshness", "a legacy Cursor layout", 2),
    "legacy-clinerules": Cost("freshness", "a legacy Cline layout", 2),
}


def deductions(results: Iterable[Result], stale: Iterable[str], stale_days: int) -> list[Deduction]:
    found = [
        Deduction(cost, points, result.rule, result.finding)
        for result in results
        for cost, points in _costs(result.rule, result.finding)
    ]
    message = f"its last commit is {counted(stale_days, 'day')} or more behind HEAD"
    remedy = "Check that it is still true, and update it."
    return [*found, *(Deduction(_OLD_FILES, 3, None, Finding(path, message, remedy)) for path in stale)]


def _costs(rule: str, finding: Finding) -> Iterator[tuple[Cost, int]]:
    # The finding's own level, so that the `levels` setting moves no points.
    is_mild = finding.level == INFO
    if rule == "line-budget":
        yield _LONG_FILES, 2 if is_mild else 5
    elif rule == "context-load":
        yield _HEAVY_TOOLS, 3 if is_mild else 5
    elif rule == "discoverable-content":
        yield _BLOCKS, 1
        if finding.subject.startswith(STRUCTURE):
            yield _STRUCTURE, 3
    elif rule == "memory-tracked" and finding.subject in _PERSONAL_MEMORY:
        yield _LOCAL_MEMORY, 3
    elif rule == "plugin-manifest" and finding.subject in ("syntax", "name", "version", "description"):
        yield _PLUGIN_KEYS, 2
    elif rule in _PATH_RULES and not is_mild and (rule != "mcp-invalid" or finding.path.endswith(".mcp.json")):
        yield _BAD_PATHS, 2
    elif rule in _ONCE and not is_mild:
        yield _ONCE[rule], _ONCE[rule].cap


def lost_points(found: Iterable[Deduction]) -> int:
    """What these cost together, under each kind's cap and each dimension's maximum."""
    by_kind: dict[Cost, int] = {}
    for one in found:
        by_kind[one.cost] = by_kind.get(one.cost, 0) + one.points
    by_dimension = dict.fromkeys(MAXIMA, 0)
    for cost, points in by_kind.items():
        by_dimension[cost.dimension] += min(points, cost.cap)
    return sum(min(points, MAXIMA[name]) for name, points in by_dimension.items())
