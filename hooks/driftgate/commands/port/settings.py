"""Opens a tool's JSON or TOML file in a draft."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from driftgate.commands.port.draft import Draft, Listed
from driftgate.formats.document import Keys
from driftgate.formats.editor import Editor, editor_for
from driftgate.formats.text import decode
from driftgate.project import Project
from driftgate.repo.changeset import Changeset, Plan


@contextmanager
def editing(
    draft: Draft, path: str, replacing: Iterable[Keys] = (), seed: Mapping[str, object] = {}
) -> Iterator[Editor]:
    """`replacing` names the values that will be overwritten; git must hold those, whatever else is new in the file.

    `seed` has the keys that the file must have.
    """
    # Nothing is ported to a file that its tool drops, so a trailing comma here is one that the tool takes.
    editor = editor_for(path, decode(draft.read(path) or b""), trailing_commas=True)
    for keys in replacing:
        for part in editor.written(keys):
            draft.require_held(path, part)
    for key, value in seed.items():
        if editor.get((key,)) is None:
            editor.assign((key,), value)
    yield editor
    draft.write(path, editor.text.encode())


def append(draft: Draft, listed: Listed, values: Sequence[object], seed: Mapping[str, object]) -> None:
    if listed in draft.proven:
        draft.waiting += ((listed, value) for value in values)
        return
    with editing(draft, listed.path, seed=seed) as editor:
        for value in values:
            editor.append(listed.keys, value, must_be_last=listed.must_be_last)
    draft.opened.append(listed)


def add_waiting(project: Project, plan: Plan, waiting: Iterable[tuple[Listed, object]]) -> None:
    lists: dict[Listed, list[object]] = {}
    for listed, value in waiting:
        lists.setdefault(listed, []).append(value)
    for listed, values in lists.items():
        draft = Draft(project, plan)
        with editing(draft, listed.path) as editor:
            editor.extend(listed.keys, values, must_be_last=listed.must_be_last)
        plan.lay(Changeset("", tuple(draft.edits), is_safe=False))
