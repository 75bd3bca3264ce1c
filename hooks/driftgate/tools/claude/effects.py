"""What has no effect in Claude Code's settings."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import names, quote, words
from driftgate.formats import shapes
from driftgate.formats.shapes import Fault
from driftgate.tools.claude import EXCLUDES, TOOL
from driftgate.tools.reading.effects import misplaced

_BELONGS = {
    **{key: f"permissions.{key}" for key in words("allow deny ask defaultMode additionalDirectories")},
    "allowedTools": "permissions.allow",
    "disallowedTools": "permissions.deny",
    **{event: f"hooks.{event}" for event in TOOL.hooks.events},
}
_FOR_ADMINISTRATORS = words("allowManagedHooksOnly allowManagedPermissionRulesOnly allowManagedMcpServersOnly")
_RELATIVE = lazy_regex(r"[\w.](?!:)")


def idle(settings: dict[str, Any]) -> Iterator[Fault]:
    for fault in misplaced(settings, _BELONGS):
        key = str(fault.keys[0])
        is_personal = settings[key] in TOOL.settings.personal_values.get(tuple(_BELONGS[key].split(".")), ())
        yield (
            fault._replace(remedy=f"{fault.remedy[:-1]} in your own settings: a project cannot choose it.")
            if is_personal
            else fault
        )
    for key in filter(settings.get, _FOR_ADMINISTRATORS):
        yield Fault(f"reads `{key}` only in managed settings", "Remove it, or have it set there.", (key,))
    if relative := list(filter(_RELATIVE.match, shapes.texts(settings.get(EXCLUDES)))):
        reason = f"matches `{EXCLUDES}` against absolute paths, so it excludes nothing for {names(relative)}"
        remedy = f"Replace {quote(relative[0])} with {quote('**/' + relative[0].removeprefix('./'))}."
        yield Fault(reason, remedy, (EXCLUDES,))
