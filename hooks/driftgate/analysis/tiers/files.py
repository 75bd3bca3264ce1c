"""The files of a tier, with those of the private folders, which git usually ignores."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import suppress

from driftgate.analysis.tiers import SHARED, Layout
from driftgate.base.errors import Refused
from driftgate.base.paths import ancestors
from driftgate.base.record import NamedTuple
from driftgate.formats.text import decode
from driftgate.model.finding import WARN, Level, Span
from driftgate.project import Project, per_project
from driftgate.repo import disk

PRIVATE_FOLDERS = ("skills/private/", "memory/private/")
DEPLOYING_FOLDERS = ("scripts/", "lib/")
SCRIPT_FOLDERS = (*DEPLOYING_FOLDERS, "hooks/")
MARKDOWN = (".md", ".mdc", ".mdx", ".markdown")

# What .pre-commit-hooks.yaml passes by name, besides each SKILL.md.
PASSED_FOLDERS = ("hooks/", "memory/", "rules/", "scripts/")
PASSED_SUFFIXES = (".md", ".txt", ".toml", ".template")


class TierFile(NamedTuple):
    name: str
    """From its tier's folder."""
    path: str
    """The real name, from the repository's root."""
    is_private: bool
    """In a private folder and not tracked, so that no other machine sees it."""
    related: tuple[Span, ...]
    """The file that brings this one into scope, where a hook runner does not pass its own name."""

    @property
    def level(self) -> Level | None:
        return WARN if self.is_private else None

    @property
    def is_markdown(self) -> bool:
        return self.name.lower().endswith(MARKDOWN)

    @property
    def is_prose(self) -> bool:
        return self.is_markdown or self.name.lower().endswith(".txt")

    @property
    def is_hidden(self) -> bool:
        return "/." in f"/{self.name}"


@per_project
def tier_files(project: Project, layout: Layout, tier: str) -> tuple[TierFile, ...]:
    """By name: a file that is reached through a link as well comes twice."""
    folder = layout.path(tier)
    names = {path[len(folder) + 1 :] for path in project.snapshot.walk(folder)}
    if tier == SHARED:
        names.update(name for private in PRIVATE_FOLDERS for name in _on_disk(project, folder, private))
    return tuple(tier_file(project, layout, tier, name) for name in sorted(names))


def tier_file(project: Project, layout: Layout, tier: str, name: str) -> TierFile:
    snapshot, seen_as = project.snapshot, layout.path(tier, name)
    path = snapshot.real(seen_as) if snapshot.is_file(seen_as) else seen_as
    is_private = tier == SHARED and name.startswith(PRIVATE_FOLDERS) and not snapshot.is_tracked(path)
    anchor = layout.manifest if is_private else _anchor(project, layout, tier, name)
    return TierFile(name, path, is_private, (Span(anchor),) if anchor and anchor != seen_as else ())


def _anchor(project: Project, layout: Layout, tier: str, name: str) -> str | None:
    if name.startswith("skills/") and name.count("/") > 1:
        skills = (layout.path(tier, folder, "SKILL.md") for folder in ancestors(name) if "/" in folder)
        return next(filter(project.snapshot.is_file, skills), layout.manifest)
    return None if name.startswith(PASSED_FOLDERS) or name.endswith(PASSED_SUFFIXES) else layout.manifest


def _on_disk(project: Project, folder: str, private: str) -> Iterator[str]:
    top = project.repository.on_disk(f"{folder}/{private}")
    for name in disk.walk(top):
        place = os.path.join(top, name)
        if os.path.isfile(place):
            yield private + name
        elif "/" not in name:  # a skill that is linked in from another checkout
            yield from (f"{private}{name}/{inner}" for inner in disk.walk(place))


def is_in_scope(project: Project, file: TierFile) -> bool:
    return project.scope.has(file.path, *(place.path for place in file.related))


@per_project
def text_of(project: Project, file: TierFile) -> str | None:
    """None for a binary file. Only prose is reported when it cannot be read: a skill may bundle anything."""
    via = file.related[0].path if file.related else None
    if file.is_prose and project.snapshot.is_file(file.path):
        return project.text(file.path, via)
    with project.reading(file.path, via) if file.is_prose else suppress(Refused):
        content = project.snapshot.read(file.path)
        if content is None and file.is_private:
            content = disk.read(project.repository.on_disk(file.path))
        return None if content is None else decode(content)
    return None


def shared_texts(project: Project, layout: Layout) -> Iterator[tuple[TierFile, str]]:
    """The text files in scope that are deployed from `ai/`."""
    for file in tier_files(project, layout, SHARED):
        is_deployed = not file.name.startswith(DEPLOYING_FOLDERS)
        if is_deployed and is_in_scope(project, file) and (text := text_of(project, file)):
            yield file, text


def first_memory(project: Project) -> str:
    """Its name from `ai/`."""
    return "memory/" + project.config.tiers.first_memory.removeprefix("ai/").removeprefix("memory/")


def is_exempt(project: Project, file: TierFile) -> bool:
    """Whether the file's job is to describe the layout, so that it may name one tool or its home."""
    if file.name in ("README.md", "skills/config-audit/SKILL.md", first_memory(project)):
        return True
    return bool(project.config.tiers.exempt) and any(map(_exemptions(project), (file.path, f"{SHARED}/{file.name}")))


@per_project
def _exemptions(project: Project) -> Callable[[str], bool]:
    from driftgate.formats.globs import gitignore_matcher

    return gitignore_matcher(project.config.tiers.exempt)
