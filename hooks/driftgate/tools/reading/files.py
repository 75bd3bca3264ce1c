"""Settings, hooks and MCP files, which a tool reads or drops whole."""

from __future__ import annotations

from typing import Any

from driftgate.base.errors import ParseError, Refused
from driftgate.base.paths import extension, join
from driftgate.base.pattern import lazy_regex
from driftgate.base.record import NamedTuple
from driftgate.formats.document import Document
from driftgate.formats.shapes import Fault
from driftgate.formats.text import NotUtf8, decode
from driftgate.model.problem import Problem
from driftgate.model.tool import TEMPLATE_ENDING, FileForm, Kind, Tool
from driftgate.project import Project, per_project, read_log
from driftgate.project.documents import glance

_NONE = FileForm("", (), "")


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
        """What a tool drops in another's file is that other's right to hold."""
        is_sure = problem.is_sure and not self.tool.is_hearsay and not self.is_borrowed
        return self._replace(problems=(problem._replace(is_sure=is_sure, surface=self.form.surface),))

    def fault(self, project: Project, document: Document) -> Fault | None:
        """Why the tool would drop the file whole, if it held this."""
        codec = "plugins" if self.tool.root.kind == "plugin" else "settings"
        return self.tool.codec(codec).fault(project, self, document) if self.form.is_validated else None

    @property
    def is_borrowed(self) -> bool:
        return self.tool.borrows(self.form.path)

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
            paths = [path for path in snapshot.walk(folder) if path.endswith(suffix)] if is_pattern else [form.path]
            found += [(path, form) for path in paths if snapshot.is_file(path) or snapshot.resolve(path).kind == "loop"]
    return found


def at(project: Project, tool: Tool, place: str) -> ConfigFile:
    """One of the tool's files, named from its root; an absent one has no settings."""
    # A tier stands for the tool's folder.
    path = tool.root.place(place.partition("/")[2] if tool.root.kind == "tier" else place)
    is_own_layout = tool.root.kind != "plugin"
    return _in_form(project, tool, next((form for form in tool.files if form.path == path and is_own_layout), _NONE))


def only(project: Project, tool: Tool, kind: Kind) -> ConfigFile:
    """For a tool that has one file for this kind."""
    return _in_form(project, tool, next((form for form in tool.files if kind in form.kinds), _NONE))


def _in_form(project: Project, tool: Tool, form: FileForm) -> ConfigFile:
    if not project.snapshot.is_file(form.path):
        return ConfigFile(tool, form.path, form.path, form, None, is_loaded=True)
    return read(project, tool, form.path, form)


@per_project
def read(project: Project, tool: Tool, place: str, form: FileForm) -> ConfigFile:
    file = ConfigFile(tool, place, project.snapshot.real(place), form, None, is_loaded=False)
    if project.snapshot.resolve(place).kind == "loop":
        return file.dropped(Problem("it is a symlink that leads back to itself", "Point it at a real file."))
    if _is_data(project, place, form):
        return file._replace(is_loaded=True)
    if fault := _wrong_encoding(project, place, form):
        read_log(project).diagnosed.add(file.path)
        return file.dropped(Problem.of(fault, None))
    try:
        with project.reading(place):
            if (text := project.text(place)) is not None:
                file = file._replace(document=parse(text, form))
    except ParseError as error:  # of a tier's, `deploy-check` speaks
        return file if tool.root.kind == "tier" else _unparsed(file, project.text(place) or "", error)
    if file.document is None:
        return file
    if not isinstance(file.document.value, dict):
        if "*" in form.path:  # data that lies beside the tool's files
            return file._replace(document=None, is_loaded=True)
        return file.dropped(Problem("it is not a JSON object", "Put its settings in `{ }`.", 1))
    if fault := file.fault(project, file.document):
        if form.path.endswith(TEMPLATE_ENDING):  # a placeholder may be the cause
            return file
        return file.dropped(Problem.of(fault, file.line(*fault.keys)))
    return file._replace(is_loaded=True)


def _is_data(project: Project, place: str, form: FileForm) -> bool:
    """Whether a file in a subfolder of those that the tool reads belongs to a script there."""
    is_nested = place.count("/") > form.path.count("/")
    return is_nested and not any(f'"{kind}s"' in glance(project, place) for kind in form.kinds)


def _unparsed(file: ConfigFile, text: str, error: ParseError) -> ConfigFile:
    form = file.form
    if "templates" in form.leniency and _parses(_TEMPLATE.sub("0", text), form):
        return file  # only the environment can tell
    remedy = error.remedy or f"Make it valid {_LANGUAGES.get(extension(form.path), 'JSON')} there."
    is_doubtful = form.doubts and _parses(text, form._replace(leniency=(*form.leniency, *form.doubts)))
    return file.dropped(Problem(error.reason, remedy, error.line, is_sure=not is_doubtful, column=error.column))


def _parses(text: str, form: FileForm) -> bool:
    try:
        parse(text, form)
    except (ParseError, Refused):
        return False
    return True


def _wrong_encoding(project: Project, place: str, form: FileForm) -> Fault | None:
    """An encoding that the tool cannot read. One that only driftgate cannot read is left to `input-refused`."""
    content = b""
    try:
        decode(content := project.snapshot.read(place) or b"")
    except NotUtf8 as error:
        is_wide = b"\0" in content or content.startswith((b"\xff\xfe", b"\xfe\xff"))
        if (oddity := "utf-16" if is_wide else "stray bytes") not in form.leniency:
            return Fault(f"it {error.reason}", error.remedy, is_sure=oddity not in form.doubts)
    except Refused:
        pass
    return None


_TEMPLATE = lazy_regex(r"\{(?:env|file):[^{}]+\}")
_LANGUAGES = {"toml": "TOML", "yml": "YAML"}


def parse(text: str, form: FileForm) -> Document:
    """Raises ParseError or Refused."""
    if form.path.removesuffix(TEMPLATE_ENDING).endswith(".toml"):
        from driftgate.formats import toml

        return toml.parse(text)
    if form.path.endswith(".yml"):
        from driftgate.formats import yaml_dialects

        return yaml_dialects.document(text)
    from driftgate.formats import jsonc

    allows = form.leniency.__contains__
    if (allows("empty") and not text.strip(" \t\r\n\ufeff")) or (allows("no bytes") and not text):
        text = "{}"
    return jsonc.parse(text, comments=allows("comments"), bom=allows("bom"), trailing_commas=allows("trailing commas"))


def parsed(project: Project, tool: Tool, name: str, folder: str = "") -> dict[str, Any] | None:
    """What a folder's copy of one of the tool's files holds, whatever its shape; None if it does not parse."""
    form = next(form for form in tool.files if form.path == name)
    document = read(project, tool, join(folder, name), form).document
    return document.value if document and isinstance(document.value, dict) else None
