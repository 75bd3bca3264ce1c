"""A cache under the git directory. Whatever goes wrong with it, the answer is "not cached"."""

from __future__ import annotations

import zlib
from contextlib import suppress

from driftgate import __version__
from driftgate.repo.repository import Repository
from driftgate.repo.writer import WriteRefused, private_path, save_private

_STAMP = f"driftgate {__version__}\n".encode()


def load(repository: Repository, name: str) -> bytes | None:
    """What `store` was given, unless it is absent, damaged or from another version."""
    if repository.git_dir is None:
        return None
    try:
        with open(private_path(repository.git_dir, f"cache/{name}"), "rb") as file:
            content = zlib.decompress(file.read())  # verifies a checksum
    except (OSError, zlib.error):
        return None
    return content[len(_STAMP) :] if content.startswith(_STAMP) else None


def store(repository: Repository, name: str, content: bytes) -> None:
    with suppress(WriteRefused):
        save_private(repository, f"cache/{name}", zlib.compress(_STAMP + content, 1))
