"""Hooks that are shell scripts: husky's, and git's own."""

from __future__ import annotations

import os

from driftgate.base.errors import Unwritable
from driftgate.base.pattern import lazy_regex
from driftgate.commands.init import shell_line
from driftgate.commands.init.draft import Draft
from driftgate.commands.init.request import Advice, Request, not_on_path
from driftgate.commands.init.site import STAGES, Site

HUSKY_FOLDER = ".husky"
# Up to husky 8 a script starts by loading husky.sh.
_PREAMBLE = lazy_regex(r"\ufeff?(?:#!.*\n)?(?:(?:\s*#.*\n)*\s*(?:\.|source) .*husky\.sh.*\n)?")
_OTHER_LANGUAGE = lazy_regex(r"#!(?!.*\b(?:ba|da|a|k|z)?sh\b)|[^\0]*\0")


def set_up_husky(site: Site, request: Request) -> Advice:
    folder = site.husky_folder or HUSKY_FOLDER
    for path in (f"{folder}/{stage}" for stage in STAGES):
        _add(site.work_tree, path, path, request)
    if site.husky_folder and os.path.isdir(site.hooks_folder):
        return Advice(notes=shell_line.notes())
    is_old = "husky.sh" in site.work_tree.read(f"{folder}/{STAGES[0]}")
    command = "npx husky" + " install" * is_old + f" {folder}" * (folder != HUSKY_FOLDER)
    return Advice(command, (*not_on_path("npx"), *shell_line.notes()))


def set_up_git(site: Site, request: Request) -> Advice:
    for stage in STAGES:
        place = os.path.join(site.hooks_folder, stage)
        name, found = site.shown(place), site.locate(place)
        by_hand = f"have it run `{shell_line.line(is_strict=request.is_strict)}`"
        if runner := site.installer(stage):
            raise Unwritable(f"{runner} manages {name} and would overwrite it; use `--runner {runner}`")
        if found is None:
            raise Unwritable(f"{name} is outside the repository, and others may share it; {by_hand}")
        if _OTHER_LANGUAGE.match(site.hook(stage)):
            if shell_line.calls(site.hook(stage)):
                continue
            raise Unwritable(f"{name} is not a shell script; {by_hand}")
        if os.path.isfile(place) and not os.access(place, os.X_OK):
            raise Unwritable(f"{name} is not executable, so git skips it; make it executable, or remove it")
        _add(*found, name, request)
    return Advice(notes=shell_line.notes())


def _add(draft: Draft, path: str, name: str, request: Request) -> None:
    text = draft.read(path) if draft.has(path) else "#!/bin/sh\n"
    if not shell_line.calls(text):
        # At the top, since the script may end in `exit` or `exec`, and its last command decides its status.
        preamble = _PREAMBLE.match(f"{text}\n")
        assert preamble
        head, rest = f"{text}\n"[: preamble.end()], text[preamble.end() :]
        line = shell_line.line(is_strict=request.is_strict)
        draft.write(path, f"{head}{line}\n{rest}", f"Added the hook to {name}.", is_script=True)
    elif request.is_strict:
        shell_line.make_strict(draft, path, name)
