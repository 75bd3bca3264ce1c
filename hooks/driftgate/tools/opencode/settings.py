"""The shapes of `opencode.json` with which OpenCode does not start."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from driftgate.base.paths import is_outside, join, parent
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import quote, shell_word
from driftgate.formats import shapes
from driftgate.formats.document import Document, Keys
from driftgate.formats.shapes import TEXT, Fault
from driftgate.project import Project
from driftgate.tools.opencode import schema
from driftgate.tools.reading.files import ConfigFile

INSERTED_FILE = lazy_regex(r"\{file:([^{}]+)\}")


def fault(project: Project, file: ConfigFile, document: Document) -> Fault | None:
    settings = document.value
    found = shapes.wrong_type(settings, schema.SETTINGS) or _newer_permissions(settings)
    return found or next(_entry_faults(settings), None) or next(_missing_files(project, file, document), None)


def _newer_permissions(fields: dict[str, Any]) -> Fault | None:
    if "permissions" not in fields:
        return None
    is_newer = isinstance(fields["permissions"], list)
    reason = "`permissions` is for OpenCode 2" if is_newer else "it refuses the key `permissions`"
    return Fault(
        reason,
        "Replace it with `permission`, a mapping from tools to `allow`, `ask` or `deny`.",
        ("permissions",),
        not is_newer,
    )


def _entry_faults(settings: dict[str, Any]) -> Iterator[Fault]:
    entries: dict[tuple[str, ...], Any] = {
        (key, name): value
        for key in ("agent", "mode", "command")
        for name, value in shapes.table(settings, key).items()
    }
    for keys, value in (entries | schema.server_places(settings)).items():
        if len(keys) == 2 and (found := _entry_fault(keys[0], value)):
            noun = {"mcp": "server", "command": "command"}.get(keys[0], "agent")
            yield found._replace(reason=f"in the {noun} {quote(keys[1])}, {found.reason}").under(*keys)


def _entry_fault(key: str, fields: Any) -> Fault | None:
    if not isinstance(fields, dict):
        return Fault("a table is missing", "Put its settings in `{ }`.")
    if key == "mcp":  # beside `enabled`, it forgets what it cannot read
        return None if isinstance(fields.get("enabled"), bool) else schema.server_fault(fields)
    if key != "command":
        return shapes.wrong_type(fields, {**schema.AGENT, "prompt": TEXT}) or _newer_permissions(fields)
    if "template" not in fields:
        return Fault("there is no `template`", "Give the prompt as `template`.")
    return shapes.wrong_type(fields, {**schema.COMMAND, "template": TEXT})


def inserted_path(file: ConfigFile, written: str) -> str:
    return written if is_outside(written) else join(parent(file.place), written)


def _missing_files(project: Project, file: ConfigFile, document: Document) -> Iterator[Fault]:
    """It fills these in before it parses, and passes over only a line that is all comment."""
    lines = (line for line in document.text.split("\n") if not line.lstrip().startswith("//"))
    for found in (found for line in lines for found in INSERTED_FILE.finditer(line)):
        if project.snapshot.is_missing(path := inserted_path(file, found[1])):
            real = project.snapshot.real(path)
            remedy = f"Add the file, or correct the path; it starts at the folder of {file.place}."
            remedy = f"Run `git add {shell_word(real)}`." if project.snapshot.is_unadded(path) else remedy
            keys = next(_holders(document.value, found[0], ()), ())
            reason = f"{quote(found[0])} names no file in the repository"
            if spelled := next((one for one in project.snapshot.paths if one.lower() == real.lower()), None):
                reason, remedy = f"{reason} on Linux, as git spells it {quote(spelled)}", "Give both one letter case."
            yield Fault(reason, remedy, keys, missing=real)


def _holders(value: Any, text: str, keys: Keys) -> Iterator[Keys]:
    if isinstance(value, (dict, list)):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _holders(inner, text, (*keys, key))
    elif text in shapes.text(value):
        yield keys
