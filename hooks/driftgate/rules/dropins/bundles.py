"""Bundles that cannot be trusted."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.analysis.dropins.selection import may_have_changed
from driftgate.analysis.dropins.sources import sources
from driftgate.base.errors import NotApplicable, Skipped
from driftgate.base.paths import parent
from driftgate.model.finding import WARN, Finding, Span
from driftgate.project import Project
from driftgate.rules.rule import rule


@rule(WARN)
def dropin_bundle_invalid(project: Project) -> Iterator[Finding]:
    """A bundle's manifest is malformed, or asks for something that a bundle may not do.

    A bundled file fails its hash or lacks its marker or version, `bundle` leaves the package, or `dest` leaves the
    repository or is no place for an agent's rules and skills. Nothing from such a bundle is written.

    Example: `"dest": ".github/workflows/release.yml"`.

    Remedy: reinstall the package; if the finding stays, tell its maintainers.
    """
    found = sources(project)
    if not found:
        raise NotApplicable
    for source in found:
        if source.fault:
            is_package = source.bundle.manifest is None
            yield Finding(
                source.manifest,
                f"nothing from this bundle is used: {source.fault}",
                "Reinstall the package; if that does not help, tell its maintainers."
                if is_package
                else f"Correct the bundle, or its entry in {source.asked_by}.",
                source.fault.line,
                related=(Span(source.asked_by),) if is_package else (),
                covers=(parent(source.manifest),),
                always_in_scope=may_have_changed(project, source),
                subject="bundle",
            )
    if absence := next((source.absence for source in found if source.absence), None):
        raise Skipped(absence)
