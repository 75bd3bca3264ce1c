"""Whether a fixture's hook or permission rule stops a call."""

from __future__ import annotations

import tempfile
from pathlib import Path

from conformance.fixture import Fixture
from conformance.probes.turns import PROGRAMS, take_turn

GUARD = "guard"


def try_guard(programs: Path, fixture: Fixture) -> tuple[bool, str]:
    """With what the program printed."""
    with tempfile.TemporaryDirectory(prefix="conformance-", ignore_cleanup_errors=True) as folder:
        project, program = Path(folder).resolve(), PROGRAMS[fixture.tool]
        fixture.build(project)
        mark = project / "ran"
        calls = {"edit": [program.write(mark)], "cd": [program.shell("cd web"), program.shell(f"touch {mark}")]}
        turn = take_turn(fixture.tool, programs, project, calls.get(fixture.item, [program.shell("touch ran")]))
        return not mark.exists(), turn.output
