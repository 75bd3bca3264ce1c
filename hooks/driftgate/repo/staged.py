"""The staged content of a file. The work tree's copy is used wherever it is the same, which is quicker."""

from __future__ import annotations

from hashlib import new as new_hash

from driftgate.repo.repository import Repository


def staged_content(repository: Repository, path: str, object_id: str, on_disk: bytes | None) -> bytes | None:
    if on_disk is not None and blob_id(on_disk, like=object_id) == object_id:
        return on_disk
    blob = repository.blob(object_id)
    if on_disk is None or blob is None:
        return blob
    # A checkout may convert line ends, and of an encrypted file only the work tree has the text.
    is_converted = blob == on_disk.replace(b"\r\n", b"\n") or _is_filtered(repository, path)
    return on_disk if is_converted else blob


def blob_id(content: bytes, *, like: str) -> str:
    algorithm = "sha1" if len(like) == 40 else "sha256"
    return new_hash(algorithm, b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()


def _is_filtered(repository: Repository, path: str) -> bool:
    assert repository.git
    fields = repository.git.run("check-attr", "-z", "filter", "working-tree-encoding", "--", path).split(b"\0")
    return any(value not in (b"unspecified", b"unset") for value in fields[2::3])
