"""What the manifest rules share."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from driftgate.analysis.tiers import Layout, layouts
from driftgate.analysis.tiers.manifest import Manifest, manifest_of, rewriter
from driftgate.base.errors import NotApplicable, Skipped
from driftgate.base.pattern import lazy_regex
from driftgate.model.finding import Edit, Fix
from driftgate.project import Project, per_project

_WORD = lazy_regex(r"[^\s`'\"(),;:#]+")


def manifests(project: Project) -> Iterator[tuple[Layout, Manifest]]:
    present = [layout for layout in layouts(project) if project.snapshot.is_file(layout.manifest)]
    if not present:
        raise NotApplicable
    yield from ((layout, manifest) for layout in present if (manifest := manifest_of(project, layout)))
    for layout in present:
        if manifest_of(project, layout) is None:
            raise Skipped(f"{layout.manifest} is not readable")


def fix(project: Project, layout: Layout, manifest: Manifest, done: str, edit: Callable[[Manifest], None]) -> Fix:
    return Fix(done, (Edit(project.snapshot.real(layout.manifest), manifest.content, rewriter(edit)),))


def is_commented_out(project: Project, manifest: Manifest, name: str) -> bool:
    if not _WORD.fullmatch(name):
        return name in manifest.comments
    return name in _commented_words(project, manifest)


@per_project
def _commented_words(project: Project, manifest: Manifest) -> frozenset[str]:
    words = _WORD.findall(manifest.comments)
    return frozenset(word.rstrip(".").removeprefix("./").removeprefix("ai/") for word in words)
