"""What the ports of skills, subagents and commands share."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from functools import partial
from typing import Any

from driftgate.analysis.parity.meaning import divergence, neutral
from driftgate.base.paths import join
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import names
from driftgate.commands.port import own_names
from driftgate.commands.port.draft import Draft
from driftgate.formats.page_editor import LINE, Form, tidy
from driftgate.formats.text import decode
from driftgate.model.items import Prompt
from driftgate.project import Project

_RELATIVE_LINK = lazy_regex(r"\]\(([^\s()#:]{1,300})[#)]")


def revise(
    project: Project,
    draft: Draft,
    form: Form,
    source: Prompt,
    copy: Prompt,
    fields: Mapping[str, Any],
    body: str | None,
) -> None:
    """Give a copy these keys, and perhaps another body."""
    draft.require_held(copy.path)
    text = decode(draft.read(copy.path) or b"")
    own = partial(own_names.as_in_copy, project, source, copy, text)
    fields = {key: own(value) if key == "description" else value for key, value in fields.items()}
    new = None if body is None else _merged(copy.body, own(body), form.newline(text))
    draft.write(copy.path, form.revise(copy.path, text, fields, new).encode())


def _merged(old: str, new: str, newline: str) -> str:
    """`new`, but with the old lines that differ from it only in a tool's own words."""
    margin = old[: len(old) - len(old.lstrip("\r\n"))]
    ours, theirs = LINE.findall(old[len(margin) :]), LINE.findall(tidy(new).replace("\n", newline))
    before, after = ([neutral(line).rstrip() for line in side] for side in (ours, theirs))
    for old_start, start, size in SequenceMatcher(None, before, after).get_matching_blocks():
        for offset in range(size):
            line = ours[old_start + offset]
            is_whole = line.endswith("\n") or start + offset == len(theirs) - 1
            theirs[start + offset] = line if is_whole else line + newline
    return margin + "".join(theirs)


def is_same_text(one: bytes, other: bytes) -> bool:
    try:
        return one == other or divergence(one.decode(), other.decode()) is None
    except UnicodeDecodeError:
        return False


def lost_links(project: Project, body: str, old_folder: str, new_folder: str, *, moves_along: bool) -> Iterator[str]:
    """The relative links that lead somewhere from the old folder only. With `moves_along`, its files are copied too."""
    snapshot = project.snapshot
    links = dict.fromkeys(map(posixpath.normpath, _RELATIVE_LINK.findall(body)))
    lost = [
        link
        for link in links
        if (link.startswith("..") or not moves_along)
        and snapshot.exists(join(old_folder, link))
        and not snapshot.exists(posixpath.normpath(join(new_folder, link)))
    ]
    if lost:
        yield f"the relative link to {names(lost)} leads nowhere from {new_folder}"
