"""The console scripts."""

from __future__ import annotations

import sys


def _script(program: str) -> int:
    from driftgate.cli.main import main

    return main(program, sys.argv[1:])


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
