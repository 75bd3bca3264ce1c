"""Small random layouts with one fault each, and the exact files that `driftgate fix` must make of them.

An example's number is in all its names, so that many can share a repository and the cost of running git.
"""

import json
from posixpath import dirname, relpath
from random import Random
from typing import NamedTuple
from urllib.parse import quote

from tests.support import Executable, Link

_PROSE = ("Be brief.", "Größe zählt 😀", "", "## Notes", "- a\ttab  ", "> `x` and *y*", "a\u2028b", "<!-- ours -->")
_NAMES = ("docs", "a-b", "v1.2", "x_y", "Lib", "über")
_HOOKS = (
    (".claude/settings.json", "Stop", "AfterAgent", "$CLAUDE_PROJECT_DIR", (90000, 90)),
    (".gemini/settings.json", "AfterAgent", "Stop", "$GEMINI_PROJECT_DIR", (30, 30000)),
)


class Example(NamedTuple):
    rule: str
    committed: dict
    staged: dict
    fixed: dict


class Maker:
    def __init__(self, number):
        self._number = number
        self._random = Random(number)
        self._pick = self._random.choice
        self._newline = self._pick(("\n", "\n", "\r\n"))
        self._end = self._pick(("\n", "\n", ""))
        self._before, self._after = (self._random.sample(_PROSE, self._random.randrange(4)) for _ in range(2))
        self._style = self._pick(({"indent": 2}, {"indent": "\t"}, {"indent": 4}, {}, {"separators": (",", ":")}))
        self._note = {"description": self._pick(("é 😀", 'a "b", }', "c:\\d"))}
        self._is_ascii = self._pick((True, False))

    def example(self):
        on_pages = (self._reference,) * 8 + (self._glob, self._symlink, self._subagent) * 2 + (self._skill,)
        return self._pick((*on_pages, self._hook))()

    def _saved(self, text):
        return (text + self._end).replace("\n", self._newline)

    def _page(self, line, *fields):
        head = ("---", *fields, "---") if fields else ()
        return self._saved("\n".join((*head, f"# {self._number}", *self._before, "", line, "", *self._after, "End.")))

    def _head(self, name):
        return f"name: {name}", f"description: Does job {self._number}."

    def _rename(self, names=_NAMES, ending="md"):
        """The old and the new name of a file that is renamed, moved, or taken along by its folder."""
        (one, other), top = self._random.sample(names, 2), f"e{self._number}"
        new = self._pick((f"{top}/{other}/f", f"{top}/{one}/{other}", f"{top}/{one}/{other}/f", f"{top}x/{other}"))
        return f"{top}/{one}/f.{ending}", f"{new}.{ending}"

    def _followed(self, rule, old, new, render, is_script=False):
        content = f"#!/bin/sh\necho {self._number}\n"
        content = Executable(content) if is_script else content
        return Example(rule, {old: content} | render(old), {old: None, new: content}, render(new))

    def _reference(self):
        name = f"n{self._number}"
        rule = self._pick(("path-stale", "link-broken", "link-broken", "import-broken"))
        page, fields = self._pick(
            (
                (f".claude/rules/{name}.md", ()),
                (f".claude/commands/{name}.md", ()),
                (f".claude/agents/{name}.md", self._head(name)),
                (f".claude/skills/{name}/SKILL.md", self._head(name)),
            )[: 1 if rule == "import-broken" else None]
        )
        forms = {
            "path-stale": ("Read `{top}`.", "é `{top}:12` and `{top}`", "| `./{top}` | b |", "`{way}`"),
            "link-broken": ("[a]({url})", '[é]({url}#top "t") [b](<{way}>)', "[a]\n\n[a]: {url}", "![`{top}`]({url})"),
            "import-broken": ("@{escaped}", "é @{escaped} too", "- @{escaped}"),
        }
        form, bom = self._pick(forms[rule]), "" if fields else self._pick(("", "", "\ufeff"))
        names = _NAMES + (("my docs",) if "{top}" not in form and form != "`{way}`" else ())

        def render(target):
            way = relpath(target, dirname(page))
            line = form.format(top=target, way=way, url=way.replace(" ", quote(" ")), escaped=way.replace(" ", "\\ "))
            return {page: bom + self._page(line, *fields)}

        return self._followed(rule, *self._rename(names), render)

    def _glob(self):
        form = self._pick(('paths: ["{}/*.ts"]', "paths:\n  - {}/**/*.ts # ours", "paths: '{}/**'"))
        old, new = (f"e{self._number}/{name}/f.ts" for name in self._random.sample(_NAMES, 2))
        page = f".claude/rules/n{self._number}.md"
        return self._followed(
            "rule-scope-orphan", old, new, lambda path: {page: self._page("Hi.", form.format(dirname(path)))}
        )

    def _symlink(self):
        link = f".claude/{self._pick(('rules', 'rules/sub', 'commands'))}/n{self._number}.md"
        old, new = self._rename((*_NAMES, "my docs"))
        return self._followed("symlink-broken", old, new, lambda path: {link: Link(relpath(path, dirname(link)))})

    def _subagent(self):
        name = f"n{self._number}"
        path, head = f".claude/agents/{name}.md", self._head(name)
        more = self._random.sample(("# ours", "model: inherit", "color: red  # é"), self._random.randrange(3))
        rule, old, new = self._pick(
            (
                ("agent-not-loaded", (head[1], *more), (*head, *more)),
                ("agent-not-loaded", (head[1], "name:", *more), (*head, *more)),
                ("agent-key-ignored", (*head, "allowed-tools: Read", *more), (*head, "tools: Read", *more)),
            )
        )
        return Example(rule, {}, {path: self._page("Hi.", *old)}, {path: self._page("Hi.", *new)})

    def _skill(self):
        name, shared = f"n{self._number}", f"e{self._number}/f.md"
        new = f".claude/skills/{name}/SKILL.md"
        old = self._pick((f".claude/skills/{name}.md", f".claude/skills/g{name}/{name}/SKILL.md", new.lower()))

        def render(path):
            page = self._page(f"[f]({relpath(shared, dirname(path))})", *self._head(name))
            return {path: page, shared: self._page(f"See [it](../{path}).")}

        return Example("skill-not-loaded", {}, render(old), {old: None} | render(new))

    def _hook(self):
        """In a package or a plugin, as the top has only one file for hooks."""
        folder = f"e{self._number}"
        file, event, foreign, root, timeouts = self._pick(_HOOKS)
        beside = {}
        if self._pick((True, False)):
            _, event, foreign, _, timeouts = _HOOKS[0]
            file, root = "hooks/hooks.json", "${CLAUDE_PLUGIN_ROOT}"
            manifest = {"name": folder, "version": "1.0.0", **self._note}
            beside = {f"{folder}/.claude-plugin/plugin.json": json.dumps(manifest)}

        def render(command="echo é", event=event, timeout=timeouts[1], comma=""):
            handler = {"type": "command", "command": command, "timeout": timeout}
            is_ascii = self._is_ascii and new.isascii()  # old escapes stay, and a new name is written without any
            text = json.dumps({"hooks": {event: [{"hooks": [handler]}]}}, ensure_ascii=is_ascii, **self._style)
            return beside | {f"{folder}/{file}": self._saved(text.replace("]", f"]{comma}"))}

        def running(script):
            return render(f'"{root}/{relpath(script, folder)}" -q')

        old, new = (f"{folder}/{name}/f.sh" for name in self._random.sample((*_NAMES, "my bin"), 2))
        script = f"#!/bin/sh\necho {self._number}\n"
        return self._pick(
            (
                self._followed("hook-script-missing", old, new, running, is_script=True),
                Example("hook-script-not-executable", {}, running(old) | {old: script}, {old: Executable(script)}),
                Example("hook-timeout-unit", {}, render(timeout=timeouts[0]), render()),
                Example("hook-never-fires", {}, render(event=foreign), render()),
                Example("config-unreadable", {}, render(comma=","), render()),
            )
        )
