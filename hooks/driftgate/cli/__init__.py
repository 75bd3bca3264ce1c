"""The console scripts."""

from __future__ import annotations

import gc
import sys

from driftgate.cli.shortcut import is_open_to, is_unrelated_commit
from driftgate.repo import early_git
from driftgate.repo.early_git import INDEX, STAGED, UNTRACKED, WHEREABOUTS


def _script(program: str) -> int:
    # A run is short and makes next to no cycles, so collecting them, now or at exit, only costs time.
    gc.disable()
    arguments = sys.argv[1:]
    if program != "driftgate" or arguments[:1] == ["check"]:
        flags = arguments[1:] if program == "driftgate" else arguments
        early_git.ask(WHEREABOUTS, STAGED)
        if is_open_to(flags) and is_unrelated_commit(program):
            return 0
        early_git.ask(INDEX, *(() if "--changed" in flags else (UNTRACKED,)))
    from driftgate.cli.main import main

    code = main(program, arguments)
    gc.freeze()
    return code


def driftgate() -> int:
    return _script("driftgate")


def manifest_sync() -> int:
    return _script("manifest-sync")


def token_check() -> int:
    return _script("token-check")


def prefix_check() -> int:
    return _script("prefix-check")


def parity_check() -> int:
    return _script("parity-check")


def dropin_fix() -> int:
    return _script("dropin-fix")


def context_check() -> int:
    return _script("context-check")


def deploy_check() -> int:
    return _script("deploy-check")
