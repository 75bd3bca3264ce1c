"""The settings in a tier, which name its scripts as they are deployed."""

from __future__ import annotations

import re

from driftgate.base.wording import quote
from driftgate.fixes import edits
from driftgate.fixes.files import with_plain_syntax
from driftgate.fixes.renames import for_shell, successor
from driftgate.formats import jsonc
from driftgate.model.finding import Finding
from driftgate.project import Project
from driftgate.repo.changeset import Changeset


def deploy_hook_dangling(project: Project, finding: Finding, deployed: str, name: str, former: str) -> Changeset | None:
    """`name` is the end that the deployed path shares with the one in the tier. A template need not parse."""
    moved, tier = successor(project, former), former.removesuffix(name)
    if not (moved and moved.path.startswith(f"{tier}{name.partition('/')[0]}/")):
        return None
    new = deployed.removesuffix(name) + moved.path.removeprefix(tier)
    if for_shell("", new) != new:
        return None
    text = re.sub(rf"(?<=/){re.escape(deployed)}(?![\w/-]|\.\w)", lambda _: new, edits.text(project, finding.path))
    return Changeset(f"Wrote {quote(new)}.", edits.values_changed(project, finding.path, text), moved.is_sure)


def deploy_config_invalid(project: Project, finding: Finding) -> Changeset:
    text, titles = with_plain_syntax(edits.text(project, finding.path), allows_bom=True)
    jsonc.parse(text, bom=True)
    return Changeset(" ".join(titles), edits.rewritten(project, finding.path, text), is_safe=False)
