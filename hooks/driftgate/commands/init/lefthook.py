"""lefthook's configuration."""

from __future__ import annotations

import json
import os
from contextlib import suppress

from driftgate.base.errors import ParseError, Unwritable
from driftgate.commands.init import shell_line
from driftgate.commands.init.draft import AnyEditor
from driftgate.commands.init.request import Advice, Request, not_on_path
from driftgate.commands.init.site import STAGES, Site
from driftgate.formats import toml
from driftgate.formats.toml_editor import TomlEditor, pairs
from driftgate.rules import ALL_IN_ONE

# In the order in which lefthook looks for them.
CONFIGS = tuple(
    f"{name}.{ending}"
    for ending in ("yml", "yaml", "json", "jsonc", "toml")
    for name in ("lefthook", ".lefthook", ".config/lefthook")
)


def set_up(site: Site, request: Request) -> Advice:
    draft = site.work_tree
    path = next(filter(draft.has, CONFIGS), CONFIGS[0])
    with draft.editing(path, f"Added the hook to {path}.") as editor:
        for stage in STAGES:
            if not shell_line.calls(json.dumps(editor.get((stage,)), indent=0, default=str, skipkeys=True)):
                _add(editor, stage, shell_line.line(is_strict=request.is_strict))
    if request.is_strict:
        shell_line.make_strict(draft, path, path)
    if all(site.installer(stage) == "lefthook" for stage in STAGES):
        return Advice(notes=shell_line.notes())
    program = "npx lefthook" if os.path.isdir(os.path.join(site.root, "node_modules", "lefthook")) else "lefthook"
    if site.hooks_path:
        return Advice(notes=(site.by_hand("lefthook", f"{program} run HOOK"), *shell_line.notes()))
    return Advice(f"{program} install", (*not_on_path(program.split()[0]), *shell_line.notes()))


def _add(editor: AnyEditor, stage: str, line: str) -> None:
    keys = (stage, "commands", ALL_IN_ONE)
    if editor.get(keys) is not None:
        raise Unwritable(f"`{'.'.join(keys)}` in {editor.path} runs something else; rename it")
    if isinstance(editor, TomlEditor):
        # The editor adds no table beside `[pre-commit.commands.lint]`. A header that clashes does not parse.
        section = f"\n[{'.'.join(keys)}]\n{pairs({'run': line})}".replace("\n", editor.newline)
        with suppress(ParseError):
            editor.document = toml.parse(editor.text + section)
            return
    try:
        editor.assign(keys, {"run": line})
    except Unwritable as error:
        raise Unwritable(f"{error}; give `{'.'.join(keys)}.run` this value: {line}") from None
