"""Builds the repositories of testdata/rules/examples.toml, whose head explains the format."""

import os
import subprocess

import tomli

from tests.support.agents import hook, page
from tests.support.repos import PROJECT, Executable, Link, Repo, layout

EXAMPLES = tomli.loads((PROJECT / "testdata" / "rules" / "examples.toml").read_text("utf-8"))
_BOOTSTRAP = "ai/scripts/bootstrap.sh"


def build(repo, example):
    """Returns the command that shows the finding."""
    command = f"driftgate check {example.get('flags', '')}"
    repo.write(layout(example["base"]) if "base" in example else {})
    repo.commit(_files(repo, example.get("has", {})))
    if "home" in example:
        home = Repo(repo.root.parent / "home", git=False)
        if (repo.root / _BOOTSTRAP).exists():
            subprocess.run([repo.root / _BOOTSTRAP], env={**os.environ, "HOME": str(home.root)}, check=True)
        home.write(_files(home, example["home"]))
        command += f" --home {home.root}"
    repo.stage(_files(repo, example.get("then", {})))
    if "after" in example:
        repo.run(example["after"])
    return command


def _files(folder, specs):
    return {name: _content(folder.root / name, spec) for name, spec in specs.items()}


def _content(path, spec):
    match spec:
        case False:
            return None
        case str():
            return spec
        case {"link": target}:
            return Link(target)
        case {"executable": text}:
            return Executable(text)
        case {"utf-16": text}:
            return text.encode("utf-16")
        case {"repeat": [text, times]}:
            return text * times
        case {"page": [name, *lines]}:
            return page(*lines, name=name)
        case {"hook": arguments}:
            return hook(*arguments)
    old = path.read_text("utf-8")
    new = old + spec["append"] if "append" in spec else old.replace(*spec["replace"])
    assert new != old
    return Executable(new) if os.access(path, os.X_OK) else new
