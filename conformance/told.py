"""Set up `driftgate init --agent`, have each real program break a link, and see that its model hears of it."""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from conformance.answers import read_record
from conformance.fixture import File, Fixture
from conformance.probes.turns import PROGRAMS, take_turn
from conformance.programs import install
from conformance.sandbox import ConformanceError

_FILES = {"AGENTS.md": File(b"Read [the guide](guide.md).\n"), "guide.md": File(b"Be kind.\n")}
_FINDING = "FAIL link-broken"
_INSTALLED = {"PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin"}
# What the agent does, whether driftgate is on PATH, and which of the requests to the model hold the finding.
_SCENES = {
    "is told once of a file that it removed": ("rm guide.md", _INSTALLED, [False, False, True]),
    "is told nothing of a harmless edit": ("echo More. >>guide.md", _INSTALLED, [False, False]),
    "is told nothing without driftgate": ("rm guide.md", {}, [False, False]),
}


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m conformance.told", description=__doc__)
    parser.add_argument("--programs", type=Path, metavar="DIR", help="install the programs here, and keep them")
    arguments = parser.parse_args(argv)
    with tempfile.TemporaryDirectory(prefix="told-") as scratch:
        try:
            programs = arguments.programs or Path(scratch, "programs")
            versions = install(programs, {tool: read_record().versions[tool] for tool in PROGRAMS})
            held = [one for tool in PROGRAMS for one in _play(tool, versions[tool], programs, Path(scratch).resolve())]
        except ConformanceError as error:
            print(f"conformance: {error}", file=sys.stderr)
            return 2
    return int(not all(held))


def _play(tool: str, version: str, programs: Path, scratch: Path) -> Iterator[bool]:
    for name, (line, variables, expected) in _SCENES.items():
        root = scratch / f"{tool} {name}"
        Fixture(tool, "project", name, "", _FILES, silent="", gap="").build(root)
        author = ["-c", "user.name=conformance", "-c", "user.email=conformance@example.invalid"]
        for command in (
            [sys.executable, "-m", "driftgate", "init", "--agent", tool],
            ["git", "add", "--all"],
            ["git", *author, "commit", "--no-verify", "--no-gpg-sign", "--message", "Start"],
        ):
            subprocess.run(command, cwd=root, check=True, capture_output=True)
        turn = take_turn(tool, programs, root, [PROGRAMS[tool].shell(line)], variables=variables)
        heard = [_FINDING in request for request in turn.requests]
        print(f"{tool} {version} {name}: " + ("yes" if heard == expected else f"NO, {heard}\n{turn.output}"))
        yield heard == expected


if __name__ == "__main__":
    sys.exit(main())
