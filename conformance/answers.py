"""Asks the programs about the fixtures, and keeps their answers in one sorted JSON file."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from conformance.fixture import Fixture
from conformance.guards import GUARD, try_guard
from conformance.probes import Loaded, plugins, probe_each

RECORD = Path(__file__).with_name("answers.json")
RUN_KINDS = ("hook-run", "server-run")


class Answer(NamedTuple):
    digest: str
    loaded: bool
    refused: list[str]

    def __str__(self) -> str:
        return ("loaded" if self.loaded else "dropped") + "".join(f", {path} refused" for path in self.refused)


class Record(NamedTuple):
    versions: dict[str, str]
    answers: dict[str, Answer]

    def answer_for(self, fixture: Fixture) -> Answer | None:
        """None if the fixture is new or has been edited."""
        answer = self.answers.get(fixture.id)
        return answer if answer and answer.digest == fixture.digest else None


def read_record() -> Record:
    data = json.loads(RECORD.read_text())
    return Record(data["versions"], {key: Answer(**answer) for key, answer in data["answers"].items()})


def write_record(record: Record) -> None:
    """One answer a line, so that a changed fact is a one-line diff."""
    lines = [f"  {json.dumps(key)}: {json.dumps(answer._asdict())}" for key, answer in sorted(record.answers.items())]
    answers, versions = ",\n".join(lines), json.dumps(record.versions, sort_keys=True)
    RECORD.write_text(f'{{\n "answers": {{\n{answers}\n }},\n "versions": {versions}\n}}\n')


def ask(programs: Path, fixtures: Sequence[Fixture]) -> Iterator[tuple[Fixture, Answer, Loaded]]:
    for guard in (fixture for fixture in fixtures if fixture.kind == GUARD):
        is_stopped, output = try_guard(programs, guard)
        yield guard, Answer(guard.digest, is_stopped, []), Loaded(messages=[output])
    fixtures = [fixture for fixture in fixtures if fixture.kind != GUARD]
    for (tool, run, is_plugin), members in groupby(sorted(fixtures, key=_batch), key=_batch):
        batch = list(members)
        with tempfile.TemporaryDirectory(prefix="conformance-", ignore_cleanup_errors=True) as folder:
            projects = [Path(folder, str(number)) for number in range(len(batch))]
            for fixture, project in zip(batch, projects, strict=True):
                fixture.build(project)
            reports = (plugins.probe_each if is_plugin else probe_each)(tool, programs, projects, run=run)
            for fixture, project, loaded in zip(batch, projects, reports, strict=True):
                yield fixture, Answer(fixture.digest, _has_item(fixture, loaded, project), loaded.refused), loaded


def _batch(fixture: Fixture) -> tuple[str, bool, bool]:
    return fixture.tool, fixture.kind in (*RUN_KINDS, "instructions"), fixture.is_plugin


def _has_item(fixture: Fixture, loaded: Loaded, project: Path) -> bool:
    if fixture.kind in RUN_KINDS:
        return (project / plugins.MARK).exists()
    if fixture.kind == "settings":
        return not loaded.refused
    names = {
        "skill": loaded.skills,
        "skill-description": loaded.skills.values(),
        "agent": loaded.agents,
        "agent-description": loaded.agents.values(),
        "command": loaded.commands,
        "hook": loaded.hooks,
        "server": loaded.servers,
        "instructions": loaded.instructions,
    }[fixture.kind]
    return any(fixture.item in name for name in names)
