"""Repositories with any number of one thing, to see how time grows with it."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from typing import NamedTuple

from benchmarks.repositories import File, skill, usual


class Growing(NamedTuple):
    what: str
    size: int
    """The larger of the two."""
    files: Callable[[int], Iterator[File]]
    arguments: tuple[str, ...] = ("check",)
    moves: tuple[str, ...] = ()
    """A `git mv` that is staged."""


def _packages(count: int) -> Iterator[File]:
    yield File("package.json", '{"workspaces": ["parts/*"]}')
    for number in range(count):
        yield File(f"parts/p{number}/AGENTS.md", f"Run `pnpm run job{number}:all`.\n")
        yield File(f"parts/p{number}/package.json", '{"scripts": {"test": "true"}}')


def _plugins(count: int) -> Iterator[File]:
    entries = [{"name": f"kit{number}", "source": f"./plugins/kit{number}"} for number in range(count)]
    yield File(
        ".claude-plugin/marketplace.json", json.dumps({"name": "kits", "owner": {"name": "A"}, "plugins": entries})
    )
    for number in range(count):
        manifest = {"name": f"kit{number}", "version": "1.0.0", "description": "A kit."}
        yield File(f"plugins/kit{number}/.claude-plugin/plugin.json", json.dumps(manifest))
        yield skill(f"plugins/kit{number}", number)


def _roots(count: int) -> Iterator[File]:
    return (skill(f"parts/p{number}/{home}", number) for number in range(count) for home in (".claude", ".agents"))


def _hooks(count: int) -> Iterator[File]:
    groups = [{"hooks": [{"type": "command", "command": f"prog{number}"}]} for number in range(count)]
    yield File(".claude/settings.json", json.dumps({"hooks": {"SessionStart": groups}}, indent=1))
    yield File(".gemini/settings.json", "{}\n")


def _references(count: int) -> Iterator[File]:
    for number in range(count):
        yield File(f"notes/page{number}.md", f"Page {number}.\n")
    for part in range(count // 10):
        lines = (f"Read `notes/page{number}.md`.\n\n" for number in range(10 * part, 10 * part + 10))
        yield File(f"parts/p{part}/AGENTS.md", "".join(lines))


def _allowed(count: int) -> Iterator[File]:
    yield File(".codex/config.toml", "")
    yield from (skill(".claude", number) for number in range(count))
    targets = (f'name = "job{n}"' if n % 2 else f'path = "/.claude/skills/job{n}/"' for n in range(count))
    yield File(
        ".driftgate.toml", "".join(f'[[allow]]\nrule = "skill-missing"\n{one}\nreason = "a"\n' for one in targets)
    )


GROWING = (
    Growing("skills", 10_000, lambda count: usual(files=1_000, skills=count)),
    Growing("files", 100_000, lambda count: usual(files=count, skills=40)),
    Growing("packages of a workspace", 2_000, _packages),
    Growing("plugins", 1_000, _plugins),
    Growing("packages with skills of their own", 1_000, _roots),
    Growing("hooks to port", 1_000, _hooks, ("port", "--all")),
    Growing("references to fix", 2_000, _references, ("fix", "--changed", "--diff"), ("notes", "pages")),
    Growing("[[allow]] entries", 2_000, _allowed),
)
