"""Installs a fixture as its users would, and asks what the program then has in an empty project.

The fixture is a marketplace `shop` that lists a plugin `kit`, or else it is that plugin.
"""

from __future__ import annotations

import json
import shutil
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from conformance.probes import claude, codex
from conformance.probes.loaded import Loaded
from conformance.programs import installed_path, on_path
from conformance.sandbox import Sandbox, sandbox

MARK = "ran"
"""The file that a fixture's hook or server creates: in the project or, for a plugin, in the home."""
_LISTING = {"name": "shop", "owner": {"name": "Shop"}, "plugins": [{"name": "kit", "source": "./kit"}]}


def probe_each(tool: str, programs: Path, fixtures: Sequence[Path], run: bool) -> Iterator[Loaded]:
    for fixture in fixtures:
        with sandbox() as box:
            (box.home / "project").mkdir()
            loaded = _PROBES[tool](box, programs, fixture, run)
            if (box.home / MARK).exists():
                (fixture / MARK).touch()
        yield loaded


def _install(box: Sandbox, binary: Path, fixture: Path, verb: str) -> list[str]:
    """What the program objects to."""
    shop = box.home / "shop"
    is_marketplace = any(fixture.rglob("marketplace.json"))
    _copy(fixture, shop if is_marketplace else shop / "kit")
    if not is_marketplace:
        box.write("shop/.claude-plugin/marketplace.json", json.dumps(_LISTING))
    for words in (("marketplace", "add", str(shop)), (verb, "kit@shop")):
        done = box.run([binary, "plugin", *words], box.home / "project")
        if done.returncode:
            return [done.stdout + done.stderr]
    return []


def _copy(fixture: Path, target: Path) -> None:
    shutil.copytree(fixture, target, symlinks=True, ignore=shutil.ignore_patterns(".git"))


def _claude(box: Sandbox, programs: Path, fixture: Path, run: bool) -> Loaded:
    binary = claude.binary(programs)
    if refusals := _install(box, binary, fixture, "install"):
        return Loaded(messages=refusals)
    return claude.ask_about_plugins(box, binary, box.home / "project", run)


def _codex(box: Sandbox, programs: Path, fixture: Path, run: bool) -> Loaded:
    binary, project = codex.binary(programs), box.home / "project"
    codex.trust(box, project)
    box.run(["git", "init", "--quiet"], project)
    if refusals := _install(box, binary, fixture, "add"):
        return Loaded(messages=refusals)
    return codex.question(box, binary, project, run)


def _copilot(box: Sandbox, programs: Path, fixture: Path, run: bool) -> Loaded:
    """Only its skills: it tells the rest to a model alone."""
    binary = installed_path(programs, "@github/copilot-linux-*/copilot")
    if refusals := _install(box, binary, fixture, "install"):
        return Loaded(messages=refusals)
    skills = json.loads(box.run([binary, "skill", "list", "--json"], box.home / "project").stdout)
    return Loaded(skills={skill["name"]: skill["description"] for skill in skills if skill["source"] == "plugin"})


def _gemini(box: Sandbox, programs: Path, fixture: Path, run: bool) -> Loaded:
    project = box.home / "project"
    _copy(fixture, box.home / ".gemini/extensions/kit")
    box.write(".gemini/trustedFolders.json", json.dumps({str(project): "TRUST_FOLDER"}))
    driver, bundle = Path(__file__).with_name("gemini.mjs"), installed_path(programs, "@google/gemini-cli/bundle")
    with box.start([on_path("node"), driver, bundle], project) as process:
        process.send({"project": str(project), "run": run, "extensions": True})
        answer = process.receive()
    return Loaded(hooks=[" ".join(map(str, hook)) for hook in answer.pop("hooks")], **answer)


_PROBES: dict[str, Callable[[Sandbox, Path, Path, bool], Loaded]] = {
    "claude": _claude,
    "codex": _codex,
    "copilot": _copilot,
    "gemini": _gemini,
}
