"""Opens a tool's JSON or TOML file in a draft."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from driftgate.commands.port.draft import Draft
from driftgate.formats.document import Keys
from driftgate.formats.editor import Editor, editor_for
from driftgate.formats.text import decode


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
