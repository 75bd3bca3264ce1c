"""Settings files that their tool drops whole."""

from __future__ import annotations

from driftgate.base.errors import ParseError
from driftgate.base.paths import parent
from driftgate.base.wording import quote
from driftgate.fixes import edits, hook_shapes
from driftgate.fixes.servers import with_texts
from driftgate.fixes.settings import following
from driftgate.formats import jsonc
from driftgate.formats.editor import Editor, editor_for
from driftgate.formats.shapes import Fault
from driftgate.formats.text import BOM
from driftgate.model.finding import Finding
from driftgate.project import Project
from driftgate.repo.changeset import Changeset
from driftgate.tools.reading.files import ConfigFile, parse

_MOST_FAULTS = 200


def config_unreadable(project: Project, finding: Finding, file: ConfigFile) -> Changeset | None:
    text, titles = edits.text(project, file.path), list[str]()
    if file.is_borrowed or not file.place.endswith((".json", ".jsonc", ".toml")):
        return None  # as it is, it serves its own tool
    if file.problems[0].related:
        return following(project, file.path, parent(file.place), file.problems[0].related[0].path)
    if file.document is None:
        if not file.place.endswith(".toml"):
            text, titles = with_plain_syntax(text, allows_bom="bom" in file.form.leniency)
        parse(text, file.form)
    elif file.form.is_validated and isinstance(file.document.value, dict):
        editor = editor_for(file.place, text)
        for _ in range(_MOST_FAULTS):
            before, fault = editor.text, file.fault(project, editor.document)
            title = _mend(editor, file, fault) if fault and fault.is_sure else ""
            if editor.text == before:
                break
            text, titles = editor.text, [*titles, title]
    return Changeset(" ".join(dict.fromkeys(titles)), edits.rewritten(project, file.path, text), is_safe=False)


def with_plain_syntax(text: str, *, allows_bom: bool) -> tuple[str, list[str]]:
    """JSON without what an editor tolerates and a tool does not. Comments are the user's words, and stay."""
    titles = []
    if text.startswith(BOM) and not allows_bom:
        text, titles = text[1:], ["Removed the byte order mark."]
    if not text.removeprefix(BOM).strip():
        return f"{text.rstrip()}{{}}\n", ["Put `{}` in it."]
    try:
        new = jsonc.without_trailing_commas(text)
    except ParseError:
        return text, titles
    return new, titles + ["Removed the trailing comma."] * (new != text)


def _mend(editor: Editor, file: ConfigFile, fault: Fault) -> str:
    keys, tool = fault.keys, file.tool
    value = editor.get(keys)
    if keys[:1] == ("hooks",) and len(keys) > 1:
        hook_shapes.mend(editor, tool, keys)
        return hook_shapes.title(tool)
    if len(keys) == 1 and keys[0] in tool.hooks.events:
        hook_shapes.wrap_events(editor, tool)
        return hook_shapes.EVENTS_WRAPPED
    if keys[2:3] in (("args",), ("env",)) and (titles := list(with_texts(editor, keys[:2]))):
        return " ".join(titles)
    for old, new in fault.corrections:
        if new is None:
            editor.remove((*keys[:-1], old))
            return f"Removed {quote(old)}."
        editor.rename((*keys[:-1], old), new)
        return f"Renamed {quote(old)} to `{new}`."
    if keys and hook_shapes.unquoted(value) is not value:
        editor.assign(keys, hook_shapes.unquoted(value))
        return f"Took the quotes off the value of {quote(str(keys[-1]))}."
    return ""
