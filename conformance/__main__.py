"""Run the fixtures through the real programs; compare with the recorded answers and with driftgate."""

from __future__ import annotations

import argparse
import contextlib
import sys
import tempfile
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from conformance.answers import Answer, Record, ask, read_record, write_record
from conformance.fixture import Fixture, load_fixtures
from conformance.programs import PACKAGES, install
from conformance.sandbox import ConformanceError
from conformance.verdict import disagreements


def parse_arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m conformance", description=__doc__)
    parser.add_argument("patterns", nargs="*", default=["*"], metavar="GLOB", help="fixture ids, as in 'codex/hook/*'")
    parser.add_argument("--programs", type=Path, metavar="DIR", help="install the programs here, and keep them")
    parser.add_argument("--record", action="store_true", help="write the answers to answers.json")
    parser.add_argument("--new", action="store_true", help="only fixtures that are new or edited since the recording")
    parser.add_argument("--latest", action="store_true", help="use the newest release of each program")
    for tool, package in PACKAGES.items():
        parser.add_argument(f"--{tool}", metavar="VERSION", help=f"use this version of {package}")
    parser.add_argument("-v", "--verbose", action="store_true", help="print each answer with the program's warnings")
    return parser.parse_args(argv)


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parse_arguments(argv)
    try:
        return _run(arguments)
    except ConformanceError as error:
        print(f"conformance: {error}", file=sys.stderr)
        return 2


def _run(arguments: argparse.Namespace) -> int:
    record, fixtures = read_record(), load_fixtures()
    chosen = [fixture for fixture in fixtures if any(fnmatchcase(fixture.id, glob) for glob in arguments.patterns)]
    if not chosen:
        raise ConformanceError(f"no fixture matches {' '.join(arguments.patterns)}")
    if arguments.new:
        chosen = [fixture for fixture in chosen if record.answer_for(fixture) is None]
    tools = sorted({fixture.tool for fixture in chosen})
    wanted = {t: getattr(arguments, t) or ("latest" if arguments.latest else record.versions[t]) for t in tools}

    with contextlib.ExitStack() as stack:
        programs = arguments.programs or Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="programs-")))
        versions = install(programs, wanted)
        if arguments.record:
            _refuse_mixed_versions(record, versions, left_out={f.tool for f in fixtures if f not in chosen})
        for tool, version in versions.items():
            print(f"{PACKAGES[tool]} {version} (recorded: {record.versions[tool]})")
        answers, changed, differing = _compare(programs, chosen, record, arguments.verbose)

    print(f"{len(answers)} fixtures: {changed} answers changed or new, {differing} differ from driftgate")
    if arguments.record:
        merged = record.answers | answers
        write_record(Record(record.versions | versions, {f.id: merged[f.id] for f in fixtures if f.id in merged}))
    return int(bool(differing or (changed and not arguments.record)))


def _refuse_mixed_versions(record: Record, versions: dict[str, str], left_out: set[str]) -> None:
    for tool, version in versions.items():
        if version != record.versions[tool] and tool in left_out:
            raise ConformanceError(f"to record another version of {tool}, run all of its fixtures: '{tool}/*'")


def _compare(
    programs: Path, fixtures: Sequence[Fixture], record: Record, verbose: bool
) -> tuple[dict[str, Answer], int, int]:
    answers, changed, differing = {}, 0, 0
    for fixture, answer, loaded in ask(programs, fixtures):
        answers[fixture.id] = answer
        recorded = record.answer_for(fixture)
        if answer != recorded:
            changed += 1
            print(f"CHANGED {fixture.id}: was {recorded}, is {answer}" if recorded else f"NEW {fixture.id}: {answer}")
        elif verbose:
            print(f"SAME {fixture.id}: {answer}")
        if verbose or (recorded and answer != recorded):
            print("".join(f"    {' '.join(message.split())}\n" for message in loaded.messages), end="")
        differences = disagreements(fixture, answer)
        differing += bool(differences)
        print("".join(f"DIFFERS {difference}\n" for difference in differences), end="", flush=True)
    return answers, changed, differing


if __name__ == "__main__":
    sys.exit(main())
