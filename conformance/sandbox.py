"""Runs a program with no network, a clean environment, a scratch home and a time limit."""

from __future__ import annotations

import contextlib
import functools
import json
import os
import shutil
import signal
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

_TIME_LIMIT = 120.0
_NAMESPACE = "/proc/self/ns/net"


class ConformanceError(Exception):
    """The question could not be put to the program; this is never an answer."""


@functools.cache
def _offline_prefix() -> tuple[str, ...]:
    unshare = shutil.which("unshare")
    if unshare:
        prefix = (unshare, "-n" if os.geteuid() == 0 else "-rn")
        inside = subprocess.run([*prefix, "readlink", _NAMESPACE], capture_output=True, text=True)
        if inside.returncode == 0 and inside.stdout.strip() != os.readlink(_NAMESPACE):
            return ("nice", *prefix)
    raise ConformanceError("cannot cut the network with `unshare`, so no program is run (Linux namespaces are needed)")


class Process:
    """A running program that speaks in JSON lines."""

    def __init__(self, child: subprocess.Popen[str], log: Path) -> None:
        assert child.stdin and child.stdout
        self._child, self._stdin, self._stdout, self._log = child, child.stdin, child.stdout, log

    def send(self, message: object) -> None:
        with contextlib.suppress(BrokenPipeError):  # `receive` reports the exit, with the program's own words
            self._stdin.write(json.dumps(message) + "\n")
            self._stdin.flush()

    def receive(self) -> Any:
        for line in self._stdout:
            if line.startswith("{"):
                return json.loads(line)
        raise ConformanceError(f"the program stopped or ran out of time before it answered: {self._stderr()[-2000:]}")

    def finish(self) -> subprocess.CompletedProcess[str]:
        self._stdin.close()
        stdout = self._stdout.read()
        status = self._child.wait()
        if status < 0:
            raise ConformanceError(f"the program crashed or ran out of time: {self._stderr()[-2000:]}")
        return subprocess.CompletedProcess(self._child.args, status, stdout, self._stderr())

    def _stderr(self) -> str:
        return self._log.read_text(errors="replace")


class Sandbox:
    """A scratch home, and the only way in which this package starts an agent program."""

    def __init__(self, home: Path) -> None:
        self.home = home

    def write(self, path: str, text: str) -> None:
        target = self.home / path
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(text)

    def run(self, command: Sequence[str | Path], cwd: Path) -> subprocess.CompletedProcess[str]:
        with self.start(command, cwd) as process:
            return process.finish()

    @contextlib.contextmanager
    def start(self, command: Sequence[str | Path], cwd: Path) -> Iterator[Process]:
        log = self.home / "stderr.log"
        with (
            log.open("w") as stderr,
            subprocess.Popen(
                [*_offline_prefix(), *command],
                cwd=cwd,
                env={"HOME": str(self.home), "TMPDIR": str(self.home / "tmp"), "PATH": "/usr/bin:/bin"},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
                encoding="utf-8",
                errors="replace",
                start_new_session=True,
            ) as child,
        ):
            watchdog = threading.Timer(_TIME_LIMIT, _kill_group, [child.pid])
            watchdog.start()
            try:
                yield Process(child, log)
            finally:
                watchdog.cancel()
                _kill_group(child.pid)


def _kill_group(leader: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(leader, signal.SIGKILL)


@contextlib.contextmanager
def sandbox() -> Iterator[Sandbox]:
    with tempfile.TemporaryDirectory(prefix="conformance-home-", ignore_cleanup_errors=True) as folder:
        home = Path(folder).resolve()
        (home / "tmp").mkdir()
        yield Sandbox(home)
