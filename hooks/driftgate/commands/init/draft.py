"""All that `init` will write. Nothing is written before every edit has been worked out and found possible."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from driftgate.base.errors import Refused, Unwritable
from driftgate.formats.editor import Editor
from driftgate.formats.json_editor import JsonEditor
from driftgate.formats.text import BOM, decode
from driftgate.formats.toml_editor import TomlEditor
from driftgate.formats.yaml_editor import YamlEditor
from driftgate.repo import writer
from driftgate.repo.changeset import Changeset, Create, Delete, Edit, Plan, rewrite
from driftgate.repo.snapshot import Snapshot

AnyEditor = Editor | YamlEditor


class Draft:
    """The edits under one folder. It reads the disk, so ignored files count too."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.plan = Plan(snapshot)
        self.changesets: list[Changeset] = []

    def has(self, path: str) -> bool:
        return self.snapshot.is_file(path) or self._content(path) is not None

    def read(self, path: str) -> str:
        with _refusals(path):
            return decode(self._content(path) or b"")

    def write(self, path: str, text: str, title: str, *, is_script: bool = False) -> None:
        """A file that is left with no text goes."""
        real, seen, content = self.snapshot.real(path), self._content(path), text.encode()
        if content == seen:
            return
        if real not in self.plan:
            is_new = seen is None and not self.snapshot.mode(real)
            writer.check_writable(self.snapshot.repository, real, is_new=is_new)
        edit: Edit = Create(real, content, is_script) if seen is None else rewrite(real, seen, content)
        changeset = Changeset(title, (Delete(real, seen) if seen and not text.strip() else edit,), is_safe=True)
        self.plan.lay(changeset)
        self.changesets.append(changeset)

    @contextmanager
    def editing(self, path: str, title: str) -> Iterator[AnyEditor]:
        """The title is reported only if the file changes."""
        text = self.read(path)
        with _refusals(path):
            if path.endswith((".yaml", ".yml")):
                editor: AnyEditor = YamlEditor(path, text)
            elif path.endswith(".toml"):
                editor = TomlEditor(path, text)
            else:
                editor = JsonEditor(path, text if text.removeprefix(BOM).strip() else text + "{}\n")
                if not isinstance(editor.get(()), dict):
                    raise Unwritable(f"{path} must be a JSON object")
            before = editor.text
            yield editor
        if editor.text != before:
            self.write(path, editor.text, title)

    def apply(self) -> list[str]:
        return writer.apply_or_raise(self.snapshot, *self.changesets) if self.changesets else []

    def _content(self, path: str) -> bytes | None:
        if (real := self.snapshot.real(path)) in self.plan:
            file = self.plan.file(real)
            return file and file.content
        with _refusals(path):
            return self.snapshot.repository.read(real)


@contextmanager
def _refusals(path: str) -> Iterator[None]:
    try:
        yield
    except Refused as error:
        raise Unwritable(f"{path} {error.reason}") from None
