"""Runs the commands on damaged copies of the layouts in testdata/. Exit code 3 is a fault."""

from __future__ import annotations

import os
import shutil
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from fuzz.damage import damage
from fuzz.faults import Tally
from tests.support import Repo, layout

_LAYOUTS = ("every-key", "every-key", "plugins", "plugins", "three-tools", "claude-only", "tiers", "kerf")
_LAYOUTS_TOGETHER = ("claude-only", "cursor-only", "copilot-only", "opencode-only")
_COMMANDS = (
    *("check --diff --format sarif", "check --changed -v", "check", "parity", "score", "baseline --check"),
    *("fix --unsafe --diff", "allow --cause unshared-skills --reason a --check"),
    *(f"port --all --from {tool}" for tool in ("claude", "codex", "gemini")),
    "port --all",
)


def exercise(folder: Path, seed: int) -> None:
    """The damage is staged, or it is in the parent commit and the staged change repairs it."""
    random = Random(seed)
    names = random.sample(_LAYOUTS_TOGETHER, 3) if seed % 3 == 2 else [random.choice(_LAYOUTS)]
    files = {path: content for name in names for path, content in layout(name).items()}
    repo = Repo(folder)
    repo.git("config", "user.name", "Fuzz")
    repo.git("config", "user.email", "fuzz@example.invalid")
    states = [files, damage(files, random)]
    before, after = states if seed % 4 else reversed(states)
    repo.commit(before).write(dict.fromkeys(before)).stage(after)
    contents = repo.contents()
    for command in _COMMANDS:
        repo.run(f"driftgate {command}")
    assert repo.contents() == contents, "a read-only command wrote"
    repo.run("driftgate fix --unsafe")
    contents = repo.contents()
    repo.run("driftgate fix --unsafe")
    assert repo.contents() == contents, "a second fix wrote"


def run(tally: Tally, seed: int) -> int:
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        del os.environ[name]  # under a hook, these would lead git to the project's own repository
    with TemporaryDirectory() as scratch:
        folder = Path(scratch, "repo")
        while not tally.is_over:
            with tally.attempt(f"--seed {seed}"):
                exercise(folder, seed)
            shutil.rmtree(folder)
            seed += 1
    return tally.close()
