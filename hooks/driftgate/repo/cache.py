"""A cache under the git directory. Whatever goes wrong with it, the answer is "not cached"."""

from __future__ import annotations

import os
import zlib

from driftgate import __version__

MOST_FILES = 1000


def private_path(git_dir: str, name: str) -> str:
    return os.path.join(git_dir, "driftgate", name)


def load(git_dir: str | None, name: str) -> bytes | None:
    """What was stored, unless it is absent, damaged, misnamed or from another version."""
    if git_dir is None:
        return None
    try:
        with open(private_path(git_dir, f"cache/{name}"), "rb") as file:
            content = zlib.decompress(file.read())  # verifies a checksum
    except (OSError, zlib.error):
        return None
    return content[len(stamp) :] if content.startswith(stamp := _stamp(name)) else None


def _stamp(name: str) -> bytes:
    return f"driftgate {__version__} {name}\n".encode()


def packed(name: str, content: bytes) -> bytes:
    """What `writer.save_in_cache` stores."""
    return zlib.compress(_stamp(name) + content, 1)


def surplus(git_dir: str | None) -> list[str]:
    """The files to delete, so that the cache stays bounded: once there are too many, the older half."""
    try:
        folder = private_path(git_dir or "", "cache")
        places = [os.path.join(folder, name) for name in os.listdir(folder)] if git_dir else []
        is_too_full = len(places) > MOST_FILES and os.path.realpath(folder) == folder  # a link's target is not ours
        return sorted(places, key=os.path.getmtime)[: len(places) // 2] if is_too_full else []
    except OSError:
        return []
