"""The size of what the manifest concatenates."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.analysis.tiers import SHARED, Layout
from driftgate.analysis.tiers.files import text_of, tier_file
from driftgate.analysis.tiers.manifest import Manifest, manifests, target_of
from driftgate.analysis.tiers.template import CAP_KEY, template_cap
from driftgate.analysis.tiers.tokens import expand
from driftgate.base.record import NamedTuple
from driftgate.model.finding import FAIL, WARN, Finding, Span
from driftgate.project import Project
from driftgate.rules.rule import rule


class _Part(NamedTuple):
    path: str
    body: bytes
    first_line: int
    is_private: bool = False
    listed_at: int | None = None


@rule(FAIL)
def manifest_oversize(project: Project) -> Iterator[Finding]:
    """The AGENTS.md that the manifest builds would pass the size at which Codex stops reading.

    The size is that of the listed files and then `codex/DEVGUARD.md`, without their frontmatter and with their tokens
    expanded. The cap is `project_doc_max_bytes` in `codex/config.toml.template`, or 32768. Headers that the
    bootstrap script adds are not counted. It is a WARN where only private files take the text over the cap.

    Example: the listed files come to 40,000 bytes, and the template sets no cap.

    Remedy: shorten the files, move a part into a skill, or raise `project_doc_max_bytes`.
    """
    for layout, manifest in manifests(project):
        targets = (target_of(layout, entry.name) for entry in manifest.entries)
        inputs = (layout.manifest, layout.template, layout.addendum, *targets)
        if not project.scope.has(*inputs):
            continue
        cap, parts = template_cap(project, layout), list(_parts(project, layout, manifest))
        public = [part for part in parts if not part.is_private]
        counted = public if _size(public) > cap else parts
        if cut := _cut(counted, cap):
            part, line = cut
            yield Finding(
                part.path,
                f"Codex stops reading here: AGENTS.md comes to at least {_size(counted):,} bytes"
                f"{'' if counted is public else ' with the private files'}, and its cap is {cap:,}",
                f"Cut {_size(counted) - cap:,} bytes or more, or raise `{CAP_KEY}` in {layout.template}.",
                line,
                related=(Span(layout.manifest, part.listed_at),),
                covers=inputs,
                level=None if counted is public else WARN,
                subject="cap",
            )


def _parts(project: Project, layout: Layout, manifest: Manifest) -> Iterator[_Part]:
    for name, line in manifest.entries:
        file = tier_file(project, layout, SHARED, name)
        yield _Part(file.path, *_body(project, text_of(project, file)), file.is_private, line)
    yield _Part(project.snapshot.real(layout.addendum), *_body(project, project.text(layout.addendum)))


def _body(project: Project, text: str | None) -> tuple[bytes, int]:
    """What Codex gets of a file, and the line at which that starts."""
    from driftgate.formats.markdown import Markdown

    document = Markdown(text or "")
    skipped = document.text[: document.body_start].count("\n")
    return expand((text or "").split("\n", skipped)[-1], project.config.tiers, "codex").encode(), skipped + 1


def _size(parts: list[_Part]) -> int:
    return sum(len(part.body) for part in parts)


def _cut(parts: list[_Part], room: int) -> tuple[_Part, int] | None:
    """The file and line of the first byte that does not fit."""
    for part in parts:
        if len(part.body) > room:
            return part, part.first_line + part.body.count(b"\n", 0, max(room, 0))
        room -= len(part.body)
    return None
