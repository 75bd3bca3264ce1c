"""Settings that do not parse, in the tiers or in the home."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from driftgate.analysis.tiers import TOOL_TITLES, Layout, layouts
from driftgate.analysis.tiers.deployment import each, tier_settings
from driftgate.analysis.tiers.home import SETTINGS, home_of, shown
from driftgate.analysis.tiers.syntax import Unparsed
from driftgate.analysis.tiers.template import may_be_filled_in
from driftgate.analysis.tiers.wiring import read_settings
from driftgate.base.errors import NotApplicable, ParseError
from driftgate.model.finding import FAIL, WARN, Finding
from driftgate.project import Project
from driftgate.rules.rule import rule


@rule(FAIL)
def deploy_config_invalid(project: Project) -> Iterator[Finding]:
    """A tier's `settings.json` or `config.toml.template` does not parse; with `--home`, the deployed one too.

    The tool then drops its settings, hooks included, or does not start. The finding gives the place and the kind of
    fault, and none of the file's text. It is a WARN where the fault may be a placeholder that the bootstrap script
    fills in.

    Example: a placeholder of the template was left unfilled in `~/.codex/config.toml`.

    Remedy: correct that line.
    """
    in_tiers = (partial(_in_tier, project, *settings) for settings in tier_settings(project))
    return each((*in_tiers, *(partial(_in_home, project, tool) for tool in layouts(project)[0].tools)))


def _in_tier(project: Project, layout: Layout, tool: str, path: str) -> Iterator[Finding]:
    try:
        if project.scope.has(path):
            read_settings(project, layout, tool, path)
    except Unparsed as fault:
        finding = _invalid(project.snapshot.real(path), tool, fault.error)
        if may_be_filled_in(project.text(path) or "", fault.error.line):
            message = f"not checked: this file does not parse as it stands: {fault.error.reason}"
            remedy = "Correct the syntax, or put the placeholder in a string."
            finding = finding._replace(message=message, remedy=remedy, level=WARN)
        yield finding._replace(evidence=() if path.endswith(".json") else None)
    else:
        raise NotApplicable  # a sound source is no PASS for the deployed file


def _in_home(project: Project, tool: str) -> Iterator[Finding]:
    home = home_of(project)
    try:
        if home.settings(tool) is None or tool != "codex":  # PASS speaks of Codex's file alone
            raise NotApplicable
    except Unparsed as fault:
        if not (home.links_settings(tool) and project.scope.has(home.layout.path(tool, "settings.json"))):
            yield _invalid(shown(SETTINGS[tool]), tool, fault.error)


def _invalid(path: str, tool: str, error: ParseError) -> Finding:
    message = f"{TOOL_TITLES[tool]} cannot use these settings: {error.reason}"
    return Finding(path, message, "Correct the syntax here.", error.line, error.column, subject="file")
