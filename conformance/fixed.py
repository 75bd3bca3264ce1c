"""Run `driftgate fix --unsafe` on the fixtures, and ask the real programs about each before and after."""

from __future__ import annotations

import argparse
import json
import os
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from conformance.answers import Answer, Record, ask, read_record
from conformance.fixture import File, Fixture, load_fixtures
from conformance.programs import install
from conformance.sandbox import ConformanceError
from conformance.verdict import disagreements, output_of, working_directory


class Repair(NamedTuple):
    before: Fixture
    after: Fixture
    kind: str
    """The rules and what their fixes did, without the particulars."""


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m conformance.fixed", description=__doc__)
    parser.add_argument("patterns", nargs="*", default=["*"], metavar="GLOB", help="fixture ids, as in 'codex/hook/*'")
    parser.add_argument("--programs", type=Path, metavar="DIR", help="install the programs here, and keep them")
    parser.add_argument("--each", type=int, default=1, metavar="N", help="fixtures for each tool and kind of fix")
    arguments = parser.parse_args(argv)
    record = read_record()
    fixtures = [one for one in load_fixtures() if any(fnmatchcase(one.id, glob) for glob in arguments.patterns)]
    with tempfile.TemporaryDirectory(prefix="fixed-") as scratch:
        try:
            repairs, programs = list(_sample(fixtures, record, arguments.each)), arguments.programs or Path(scratch)
            install(programs, {one.before.tool: record.versions[one.before.tool] for one in repairs})
            asked = ask(programs, [fixture for one in repairs for fixture in (one.before, one.after)])
            answers = {fixture.id: answer for fixture, answer, _ in asked}
        except ConformanceError as error:
            print(f"conformance: {error}", file=sys.stderr)
            return 2
    outcomes = [_outcome(one, answers[one.before.id], answers[one.after.id]) for one in repairs]
    for outcome, one in zip(outcomes, repairs, strict=True):
        print(f"{outcome} {one.before.id}: {one.kind}")
    print(", ".join(f"{count} {outcome}" for outcome, count in Counter(outcomes).items()))
    return int(any(map(str.isupper, outcomes)))


def _sample(fixtures: Sequence[Fixture], record: Record, each: int) -> Iterator[Repair]:
    seen: Counter[tuple[object, ...]] = Counter()
    for repair in filter(None, map(_repaired, fixtures)):
        answer = record.answer_for(repair.before)
        key = (repair.before.tool, repair.kind, answer and answer.loaded)
        seen[key] += 1
        if seen[key] <= each:
            yield repair


def _repaired(fixture: Fixture) -> Repair | None:
    with tempfile.TemporaryDirectory(prefix="fixed-") as folder:
        fixture.build(root := Path(folder))
        with working_directory(folder):
            findings = json.loads(output_of("driftgate", "fix", "--unsafe", "--format", "json"))["findings"]
        paths = (path for path in root.rglob("*") if path.relative_to(root).parts[0] != ".git")
        files = {
            path.relative_to(root).as_posix(): _file(path) for path in paths if path.is_symlink() or path.is_file()
        }
    if files == fixture.files:
        return None
    deeds = {f"{one['rule']} ({_in_general(one['remedy'])})" for one in findings if one["fixed"] and one["fix"]}
    return Repair(fixture, fixture._replace(name=f"{fixture.name}-fixed", files=files), ", ".join(sorted(deeds)))


def _file(path: Path) -> File:
    if path.is_symlink():
        return File(os.readlink(path).encode(), link=True)
    return File(path.read_bytes(), executable=bool(path.stat().st_mode & 0o100))


def _in_general(remedy: str) -> str:
    return " ".join(re.sub(r"`[^`]*`|\S*[/\d]\S*", "", remedy.partition(". ")[0]).split()[:4]).rstrip(",. ")


def _outcome(repair: Repair, before: Answer, after: Answer) -> str:
    """In capitals where it is a fault. A fixture may have a second defect, which driftgate must then still report."""
    if after.loaded:
        return "kept" if before.loaded else "mended"
    if before.loaded:  # a rule file whose scope takes effect no longer loads at the start
        return "scoped" if "rule-scope-ignored" in repair.kind else "BROKEN"
    return "NOT MENDED" if disagreements(repair.after, after) else "still dropped"


if __name__ == "__main__":
    sys.exit(main())
