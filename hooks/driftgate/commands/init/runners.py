"""The programs that can run the hook at a commit, and which of them a repository uses."""

from __future__ import annotations

import os
from collections.abc import Callable

from driftgate.commands.init import lefthook, pre_commit_config, scripts, shell_line
from driftgate.commands.init.request import Advice, Request
from driftgate.commands.init.site import STAGES, Site

RUNNERS: dict[str, Callable[[Site, Request], Advice]] = {
    "pre-commit": pre_commit_config.set_up,
    "prek": pre_commit_config.set_up,
    "husky": scripts.set_up_husky,
    "lefthook": lefthook.set_up,
    "git": scripts.set_up_git,
}


def detect(site: Site) -> str:
    """The runner that git calls today; else one whose files are there; else pre-commit."""
    has = site.work_tree.has
    configured = {
        "husky": bool(site.husky_folder) or os.path.isdir(os.path.join(site.root, scripts.HUSKY_FOLDER)),
        "lefthook": any(map(has, lefthook.CONFIGS)),
        "prek": has(pre_commit_config.PREK_CONFIG),
    }
    installed = site.installer(STAGES[0])
    if installed and (installed != "lefthook" or configured[installed]):
        return installed
    if shell_line.calls(site.hook(STAGES[0])):
        return "git"
    return next(filter(configured.get, configured), None) or pre_commit_config.usual_runner()
