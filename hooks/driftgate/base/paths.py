"""Paths relative to the repository's top, with `/`; the top itself is ""."""

from __future__ import annotations

from collections.abc import Iterator


def join(folder: str, name: str) -> str:
    """`folder/name`, where the root is ""."""
    return f"{folder}/{name}" if folder else name


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def ancestors(path: str) -> Iterator[str]:
    """The folders above a path, nearest first, ending with the root."""
    while path:
        path = parent(path)
        yield path


def is_outside(path: str) -> bool:
    return path.startswith(("/", "~/", "\\\\")) or path == "~" or path[1:3] in (":/", ":\\")


def file_name(path: str) -> str:
    return path.rpartition("/")[2]


def stem(path: str) -> str:
    """The file's name without its extension."""
    return file_name(path).rpartition(".")[0]


def extension(path: str) -> str:
    """In lower case. A dotfile has none."""
    stem, _, ending = path.rpartition("/")[2].rpartition(".")
    return ending.lower() if stem else ""
