"""The repository and revision that this copy of driftgate was installed from."""

from __future__ import annotations

import json
import re
from importlib import metadata
from urllib.parse import urlsplit
from urllib.request import url2pathname

from driftgate.base.record import NamedTuple
from driftgate.repo.repository import head_of_checkout


class Origin(NamedTuple):
    url: str | None = None
    revision: str | None = None


def installed_from() -> Origin:
    """From the installer's own record (PEP 610). An install from a wheel or an index has none."""
    try:
        record = json.loads(metadata.distribution("driftgate").read_text("direct_url.json") or "{}")
    except (metadata.PackageNotFoundError, ValueError):
        return Origin()
    source = record.get("vcs_info", {})
    if source.get("vcs") == "git":
        requested = source.get("requested_revision", "")
        # pre-commit wants a revision that cannot move: a release tag or else the commit, never a branch.
        return Origin(record["url"], requested if re.fullmatch(r"v?\d+\.\d+\.\d+", requested) else source["commit_id"])
    if "dir_info" in record:
        folder = url2pathname(urlsplit(record["url"]).path)
        if head := head_of_checkout(folder):
            return Origin(folder, head)
    return Origin()
