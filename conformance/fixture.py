r"""Reads the fixtures from the TOML files in `fixtures/`, and builds each as a repository.

Each case of a group is tried on each of its targets. A key set on the case wins over the target, and the target over
the group; `files` are merged. A fixture states no expected answer: `--record --new` gets it from the program.

    [[group]]
    targets = [{ tool = "gemini", kind = "agent" }]
    path = ".gemini/agents/probe.md"
    template = "---\nname: probe\ndescription: Checks a diff.\n@CASE@\n---\n"

    [group.cases]
    color = "color: red"
    crlf = { text = "model: inherit", newline = "\r\n" }

path, text, template
    The main file; `text` replaces `@CASE@` in the template.
bom, newline, encoding, executable, fill
    How a file is written; `@FILL@` becomes `fill` letters.
files
    Further files by path: text, a table with the keys above, or `{ link = "target" }`.
item
    Part of the name to look for; `probe` by default. A `hook-run` or `server-run` item creates the file `ran` instead.
plugin
    The files are a plugin `kit`, or a marketplace `shop` that lists it, and are installed first.
beside
    In a plugin, the fault lies in another part than `item`, so a finding is no false alarm where `item` loads.
silent
    Why no finding is due although the item is not loaded. Text, or a table by "tool/kind".
gap
    Why driftgate knowingly gives another verdict, in the same form. A false FAIL still fails.
"""

from __future__ import annotations

import hashlib
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import tomli

FOLDER = Path(__file__).with_name("fixtures")
_SLOT = "@CASE@"


class File(NamedTuple):
    content: bytes
    link: bool = False
    executable: bool = False


class Fixture(NamedTuple):
    """One question: does `tool` load `item`, a `kind` of resource, from these files?"""

    tool: str
    kind: str
    name: str
    item: str
    files: dict[str, File]
    silent: str  # why no finding is due although the item is not loaded
    gap: str  # why driftgate knowingly gives another verdict, short of a FAIL
    is_plugin: bool = False  # the files are installed as a plugin, or as a marketplace
    beside: bool = False  # the fault is in another part than `item`, so a finding is no claim about that

    @property
    def group(self) -> str:
        return f"{self.tool}/{'plugin-' * self.is_plugin}{self.kind}"

    @property
    def id(self) -> str:
        return f"{self.group}/{self.name}"

    @property
    def digest(self) -> str:
        """Ties a recorded answer to the files that it was given for."""
        parts = [(path, *file) for path, file in sorted(self.files.items())]
        return hashlib.sha256(repr((self.item, parts)).encode()).hexdigest()[:12]

    def write(self, root: Path) -> None:
        root.mkdir(parents=True, exist_ok=True)
        for path, file in self.files.items():
            target = root / path
            target.parent.mkdir(parents=True, exist_ok=True)
            if file.link:
                target.symlink_to(file.content.decode())
            else:
                target.write_bytes(file.content)
                target.chmod(0o755 if file.executable else 0o644)

    def build(self, root: Path) -> None:
        """Write the files and add them to a new git repository."""
        self.write(root)
        environment = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
        for arguments in (["init", "--quiet", "--template="], ["add", "--all"]):
            subprocess.run(["git", *arguments], cwd=root, env=environment, check=True)


def load_fixtures() -> list[Fixture]:
    fixtures: dict[str, Fixture] = {}
    for path in sorted(FOLDER.glob("*.toml")):
        for group in tomli.loads(path.read_text(encoding="utf-8"))["group"]:
            for fixture in _expand(group):
                if fixtures.setdefault(fixture.id, fixture) is not fixture:
                    raise ValueError(f"{path.name}: a second fixture is named {fixture.id}")
    return [fixtures[key] for key in sorted(fixtures)]


def _expand(group: dict[str, Any]) -> Iterator[Fixture]:
    for target in group["targets"]:
        for name, case in group["cases"].items():
            spec = {**group, **target, **(case if isinstance(case, dict) else {"text": case})}
            files = {
                path: _file(file) for part in (group, target, spec) for path, file in part.get("files", {}).items()
            }
            if "text" in spec:
                text = spec.get("template", _SLOT).replace(_SLOT, spec["text"])
                files[spec["path"]] = _file({**spec, "text": text})
            silent, gap = _reason(spec, "silent"), _reason(spec, "gap")
            item, is_plugin = spec.get("item", "probe"), spec.get("plugin", False)
            yield Fixture(
                spec["tool"], spec["kind"], name, item, files, silent, gap, is_plugin, spec.get("beside", False)
            )


def _reason(spec: dict[str, Any], key: str) -> str:
    """One reason for all the targets of a case, or a table of reasons by `tool/kind`."""
    reason = spec.get(key, "")
    return str(reason.get(f"{spec['tool']}/{spec['kind']}", "") if isinstance(reason, dict) else reason)


def _file(spec: str | dict[str, Any]) -> File:
    if isinstance(spec, str):
        return File(spec.encode())
    if "link" in spec:
        return File(spec["link"].encode(), link=True)
    text = spec["text"].replace("\n", spec.get("newline", "\n")).replace("@FILL@", "x" * spec.get("fill", 0))
    text = "\ufeff" + text if spec.get("bom") else text
    return File(text.encode(spec.get("encoding", "utf-8")), executable=spec.get("executable", False))
