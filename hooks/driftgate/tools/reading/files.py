"""Settings, hooks and MCP files, which a tool reads or drops whole."""

from __future__ import annotations

from typing import Any

from driftgate.base.errors import ParseError, Refused
from driftgate.base.paths import join
from driftgate.base.record import NamedTuple
from driftgate.formats.document import Document
from driftgate.formats.shapes import Fault
from driftgate.formats.text import NotUtf8, decode
from driftgate.model.problem import Problem
from driftgate.model.tool import FileForm, Kind, Tool
from driftgate.project import Project, per_project, read_log


class ConfigFile(NamedTuple):
    tool: Tool
    place: str
    """Where the tool looks for it."""
    path: str
    """Its real name."""
    form: FileForm
    document: Document | None
    """None unless it parses."""
    is_loaded: bool
    problems: tuple[Problem, ...] = ()

    @property
    def settings(self) -> dict[str, Any]:
        """What the tool gets from it."""
        return self.document.value if self.document and self.is_loaded else {}

    def dropped(self, problem: Problem) -> ConfigFile:
        return self._replace(problems=(problem,))

    def line(self, *keys: str | int) -> int | None:
        """The line of these keys, or of as many of them as exist."""
        lines = (self.document.line(*keys[:count]) for count in range(len(keys), 0, -1) if self.document)
        return next(filter(None, lines), None)


def find(project: Project, tool: Tool, kind: Kind | None = None) -> list[tuple[str, FileForm]]:
    """The files that exist, without reading them."""
    snapshot, found = project.snapshot, []
    for form in tool.files:
        if kind is None or kind in form.kinds:
            folder, is_pattern, suffix = form.path.partition("/*")
            names = snapshot.children(folder) if is_pattern else ()
            paths = [f"{folder}/{name}" for name in names if name.endswith(suffix)] if is_pattern else [form.path]
            found += [(path, form) for path in paths if snapshot.is_file(path) or snapshot.resolve(path).kind == "loop"]
    return found


def at(project: Project, tool: Tool, place: str) -> ConfigFile:
    """One of the tool's files, named from its root; an absent one has no settings."""
    form = next(form for form in tool.files if form.path == tool.root.place(place))
    if not project.snapshot.is_file(form.path):
        return ConfigFile(tool, form.path, form.path, form, None, is_loaded=True)
    return read(project, tool, form.path, form)


@per_project
def read(project: Project, tool: Tool, place: str, form: FileForm) -> ConfigFile:
    file = ConfigFile(tool, place, project.snapshot.real(place), form, None, is_loaded=False)
    if project.snapshot.resolve(place).kind == "loop":
        return file.dropped(Problem("it is a symlink that leads back to itself", "Point it at a real file."))
    if fault := _wrong_encoding(project, place, form):
        read_log(project).diagnosed.add(file.path)
        return file.dropped(Problem.of(fault, None))
    try:
        with project.reading(place):
            if (text := project.text(place)) is not None:
                file = file._replace(document=parse(text, form))
    except ParseError as error:
        remedy = f"Make it valid {'TOML' if place.endswith('.toml') else 'JSON'} there."
        return file.dropped(Problem(error.reason, _REMEDIES.get(error.reason, remedy), error.line, column=error.column))
    if file.document is None:
        return file
    if not isinstance(file.document.value, dict):
        if "*" in form.path:  # data that lies beside the tool's files
            return file
        return file.dropped(Problem("it is not a JSON object", "Put its settings in `{ }`.", 1))
    if form.is_validated and (fault := tool.codec("settings").fault(project, file, file.document)):
        return file.dropped(Problem.of(fault, file.line(*fault.keys)))
    return file._replace(is_loaded=True)


def _wrong_encoding(project: Project, place: str, form: FileForm) -> Fault | None:
    """An encoding that the tool cannot read. One that only driftgate cannot read is left to `input-refused`."""
    content = b""
    try:
        decode(content := project.snapshot.read(place) or b"")
    except NotUtf8 as error:
        is_wide = b"\0" in content or content.startswith((b"\xff\xfe", b"\xfe\xff"))
        if ("utf-16" if is_wide else "stray bytes") not in form.leniency:
            return Fault(f"it {error.reason}", error.remedy)
    except Refused:
        pass
    return None


_REMEDIES = {
    "it has a trailing comma": "Remove the comma.",
    "it has a comment": "Remove the comment.",
    "it starts with a byte order mark (BOM)": "Save it as UTF-8 without a BOM.",
    "it is empty": "Put `{}` in it, or delete it.",
}


def parse(text: str, form: FileForm) -> Document:
    """Raises ParseError or Refused."""
    if form.path.endswith(".toml"):
        from driftgate.formats import toml

        return toml.parse(text)
    from driftgate.formats import jsonc

    allows = form.leniency.__contains__
    if allows("empty") and not text.strip(" \t\r\n\ufeff"):
        text = "{}"
    return jsonc.parse(text, comments=allows("comments"), bom=allows("bom"), trailing_commas=allows("trailing commas"))


def parsed(project: Project, tool: Tool, name: str, folder: str = "") -> dict[str, Any] | None:
    """What a folder's copy of one of the tool's files holds, whatever its shape; None if it does not parse."""
    form = next(form for form in tool.files if form.path == name)
    document = read(project, tool, join(folder, name), form).document
    return document.value if document and isinstance(document.value, dict) else None
