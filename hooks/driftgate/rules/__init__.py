"""The catalogue of rules. A rule's module is imported only when the rule runs.

Each package below has `RULES`, which gives the module of each rule id. It may also have `applies(project)`,
a cheap test without which all its rules are n/a.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from importlib import import_module
from typing import TYPE_CHECKING, cast

from driftgate.base.record import NamedTuple

if TYPE_CHECKING:
    from driftgate.project import Project
    from driftgate.rules.rule import Rule

PACKAGES = {
    "manifest-sync": ("manifest",),
    "token-check": ("tokens",),
    "prefix-check": ("prefix",),
    "parity-check": ("parity.loading", "parity.agreement"),
    "dropin-fix": ("dropins",),
    "context-check": ("context.references", "context.instructions", "context.plugins"),
    "deploy-check": ("deploy",),
}
HOOKS = tuple(PACKAGES)
ALL_IN_ONE = "driftgate"


class Entry(NamedTuple):
    id: str
    hook: str
    package: str
    module: str

    def load(self) -> Rule:
        return cast("Rule", getattr(import_module(f"{self.package}.{self.module}"), self.id.replace("-", "_")))

    def applies(self, project: Project) -> bool:
        test = getattr(import_module(self.package), "applies", None)
        return test is None or bool(test(project))


def entries(hooks: Iterable[str] = HOOKS) -> list[Entry]:
    """The rules of these hooks, in the order in which they run."""
    return [entry for hook in hooks for package in PACKAGES[hook] for entry in _listed(hook, package)]


def catalogue() -> dict[str, Entry]:
    """Every rule by id, with those that the engine itself reports."""
    return {entry.id: entry for entry in (*entries(), *_listed(ALL_IN_ONE, "general"))}


def _listed(hook: str, name: str) -> Iterator[Entry]:
    package = f"{__name__}.{name}"
    return (Entry(rule_id, hook, package, module) for rule_id, module in import_module(package).RULES.items())
