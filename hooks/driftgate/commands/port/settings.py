"""Opens a tool's JSON or TOML file in a draft."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from driftgate.commands.port.draft import Draft
from driftgate.formats.document import Keys
from driftgate.formats.editor import Editor
from driftgate.formats.json_editor import JsonEditor
from driftgate.formats.text import decode
from driftgate.formats.toml_editor import TomlEditor


@contextmanager
def editing(
    draft: Draft, path: str, replacing: Iterable[Keys] = (), seed: Mapping[str, object] = {}
) -> Iterator[Editor]:
    """`replacing` names the values that will be overwritten; git must hold those, whatever else is new in the file.

    `seed` has the keys that the file must have.
    """
    text = decode(draft.read(path) or b"")
    if path.endswith(".toml"):
        editor: Editor = TomlEditor(path, text)
    else:
        editor = JsonEditor(path, text if text.strip(" \t\r\n\ufeff") else text + "{}\n")
    for keys in replacing:
        for part in editor.written(keys):
            draft.require_held(path, part)
    for key, value in seed.items():
        if editor.get((key,)) is None:
            editor.assign((key,), value)
    yield editor
    draft.write(path, editor.text.encode())
