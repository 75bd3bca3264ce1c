"""Port a Claude Code project to all the other tools, and back; check that the real programs load all of it."""

from __future__ import annotations

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import tomli

from conformance.answers import read_record
from conformance.fixture import File, Fixture
from conformance.probes import probe
from conformance.programs import PACKAGES, install
from conformance.sandbox import ConformanceError
from driftgate.tools import COMPARED

LAYOUT = Path(__file__).parents[1] / "testdata" / "claude-only.toml"

_SKILLS = {
    "renew": "Renews a loan. Use when a reader asks for more time.",
    "shelve": "Finds a book's shelf: by subject, then by author.",
    "loans-overdue": "Lists overdue loans.",
}
_ARCHIVIST = 'Dates "old" papers: letters, maps and C:\\scans. Café #1'
_SERVERS = ["catalogue", "inter-loan"]
_EXPECTED: dict[str, dict[str, object]] = {
    "codex": {"skills": _SKILLS, "agents": {"Head Archivist": _ARCHIVIST}, "hooks": ["PreToolUse", "SessionStart"]},
    "gemini": {
        "skills": _SKILLS,
        "agents": {"head-archivist": _ARCHIVIST},
        "commands": ["loans:overdue"],
        "hooks": ["BeforeTool", "SessionStart"],
    },
    "copilot": {"skills": _SKILLS, "agents": {"archivist": _ARCHIVIST}, "hooks": ["preToolUse", "sessionStart"]},
    "opencode": {"skills": _SKILLS, "agents": {"Head Archivist": _ARCHIVIST}, "commands": ["loans/overdue"]},
    "claude": {"agents": {"head-archivist": _ARCHIVIST}, "hooks": ["PreToolUse", "SessionStart"]},
}
# Without Claude Code's files to read. It cannot tell one start of a session from another, so that hook is refused.
_COPILOT_ALONE: dict[str, object] = {
    "skills": _SKILLS,
    "agents": {"head-archivist": _ARCHIVIST},
    "hooks": ["preToolUse"],
}
_CLAUDES_OWN = (".claude/skills", ".claude/agents", ".claude/commands", ".claude/settings.json", ".mcp.json")


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m conformance.ported", description=__doc__)
    parser.add_argument("--programs", type=Path, metavar="DIR", help="install the programs here, and keep them")
    arguments = parser.parse_args(argv)
    with tempfile.TemporaryDirectory(prefix="ported-") as scratch:
        try:
            programs = arguments.programs or Path(scratch, "programs")
            for tool, version in install(programs, read_record().versions).items():
                print(f"{PACKAGES[tool]} {version}")
            # The space shows whether a hook's path to the root is quoted as each tool needs it.
            faults = list(_faults(programs, Path(scratch, "town library")))
        except ConformanceError as error:
            print(f"conformance: {error}", file=sys.stderr)
            return 2
    print(*faults, f"{len(faults)} faults in what `port` wrote", sep="\n")
    return int(bool(faults))


def _faults(programs: Path, root: Path) -> Iterator[str]:
    _build(root)
    targets = [f"--to={tool.name}" for tool in COMPARED if tool.name != "claude"]
    _driftgate(root, "port", "--all", *targets, "--write")
    subprocess.run(["git", "add", "--all"], cwd=root, check=True)
    yield from (
        f"parity-check: {one['message']}" for one in json.loads(_driftgate(root, "parity", "--format=json"))["actions"]
    )
    if "Nothing to write" not in _driftgate(root, "port", "--all", *targets):
        yield "a second run would write again"
    for tool in (tool for tool in _EXPECTED if tool != "claude"):
        yield from _unloaded(tool, programs, root, _EXPECTED[tool])
    for path in (root / name for name in _CLAUDES_OWN):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    subprocess.run(["git", "add", "--all"], cwd=root, check=True)
    copy = shutil.copytree(root, root.with_name("branch library"), symlinks=True)
    for tool, place, expected in (("copilot", copy, _COPILOT_ALONE), ("claude", root, _EXPECTED["claude"])):
        _driftgate(place, "port", "--all", "--to", tool, "--write")
        yield from _unloaded(tool, programs, place, expected)


def _build(root: Path) -> None:
    files = {
        path: File(spec.encode()) if isinstance(spec, str) else File(spec["executable"].encode(), executable=True)
        for path, spec in tomli.loads(LAYOUT.read_text(encoding="utf-8")).items()
    }
    Fixture("claude", "project", "ported", "", files, silent="", gap="").build(root)


def _driftgate(root: Path, *arguments: str) -> str:
    done = subprocess.run([sys.executable, "-m", "driftgate", *arguments], cwd=root, capture_output=True, text=True)
    if done.returncode:
        raise ConformanceError(f"driftgate {' '.join(arguments)} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def _unloaded(tool: str, programs: Path, root: Path, wanted: dict[str, object]) -> Iterator[str]:
    loaded = probe(tool, programs, root, run=True)
    events = sorted({hook.partition(" ")[0] for hook in loaded.hooks})
    agents = {name: text.partition("\n")[0] for name, text in loaded.agents.items()}  # Codex adds a line of its own
    found = {**vars(loaded), "agents": agents, "hooks": events, "servers": sorted(loaded.servers)}
    for kind, expected in {**wanted, "servers": _SERVERS, "refused": []}.items():
        if found[kind] != expected:
            yield f"{tool}: {kind} are {found[kind]}, not {expected}"
    if lacking := {"renew", "shelve"} - loaded.skills.keys():
        yield f"{tool}: the skills {sorted(lacking)} are not loaded"
    if "sessionstart" in str(wanted.get("hooks")).lower() and not (root / "greeted").exists():
        yield f"{tool}: the SessionStart hook did not run, or did not find the project's root"
    (root / "greeted").unlink(missing_ok=True)
    print(
        f"{tool} loads {', '.join(f'{len(found[kind])} {kind}' for kind in ('skills', 'agents', 'hooks', 'servers'))}"
    )
    print("".join(f"    {' '.join(message.split())}\n" for message in loaded.messages), end="")


if __name__ == "__main__":
    sys.exit(main())
