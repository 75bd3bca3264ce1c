"""Runs an adapter against a stand-in engine. This is the only code that executes anything from a repository."""

from __future__ import annotations

import json
import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

from driftgate.base.errors import Skipped
from driftgate.base.record import NamedTuple

TIME_LIMIT = 10.0
OUTPUT_LIMIT = 1024 * 1024
_ENGINE = "ai/lib/worktree.mjs"
_POLL_SECONDS = 0.05


class Reply(NamedTuple):
    output: str
    failure: str = ""
    """Completes "The adapter ...", where it did not end well."""


class Scratch:
    """A copy of the tiers' scripts, an empty home and an empty project. It keeps accidents small; it is no sandbox."""

    def __init__(self, folder: str, files: Mapping[str, bytes]) -> None:
        self._folder = folder
        self._config = os.path.join(folder, "home", ".config")
        self._project = os.path.join(folder, "project")
        self._environment = {
            "PATH": os.pathsep.join(filter(os.path.isabs, os.get_exec_path())),
            "HOME": os.path.dirname(self._config),
            "TMPDIR": folder,
            "AI_CONFIG_ROOT": self._config,
            "CLAUDE_PROJECT_DIR": self._project,
            "GIT_CONFIG_NOSYSTEM": "1",
        }
        for name, content in files.items():
            _write(os.path.join(self._config, name), content)
        for tool in {name.partition("/")[0] for name in files} - {"ai"}:
            os.symlink(os.path.join(self._config, tool), os.path.join(folder, "home", f".{tool}"))
        # The least that git takes for a repository, for adapters that look for the project's root.
        for name, content in (("HEAD", b"ref: refs/heads/main\n"), ("objects/.keep", b""), ("refs/.keep", b"")):
            _write(os.path.join(self._project, ".git", name), content)

    def ask(self, adapter: str, engine_says: Mapping[str, object]) -> Reply:
        _write(os.path.join(self._config, _ENGINE), f"console.log({json.dumps(json.dumps(engine_says))});\n".encode())
        # Through a shell, as the tools start it, so that a script without a `#!` line runs too.
        return self.run("/bin/sh", "-c", '"$0"', os.path.join(self._config, adapter))

    def run(self, *command: str) -> Reply:
        request = {"session_id": "0b9f6c1e-5a47-4d0c-9a53-7c2e8f41d6b0", "cwd": self._project}
        # Files, not pipes: a child that outlives the adapter cannot keep us waiting.
        with tempfile.TemporaryFile(dir=self._folder) as stdin, tempfile.TemporaryFile(dir=self._folder) as stdout:
            stdin.write(json.dumps(request).encode() + b"\n")
            stdin.seek(0)
            process = subprocess.Popen(
                command,
                cwd=self._project,
                env=self._environment,
                stdin=stdin,
                stdout=stdout,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
            try:
                failure = _await(process, stdout.fileno())
            finally:
                with suppress(OSError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.wait()
            stdout.seek(0)
            return Reply(stdout.read(OUTPUT_LIMIT).decode(errors="replace"), failure)


@contextmanager
def scratch(files: Mapping[str, bytes], programs: tuple[str, ...]) -> Iterator[Scratch]:
    """`files` are named from the tiers' root. Raises Skipped where this machine cannot run an adapter."""
    if os.name != "posix":
        raise Skipped("adapters run only on POSIX systems")
    for program in programs:
        if shutil.which(program) is None:
            raise Skipped(f"{program} is not installed")
    try:
        with tempfile.TemporaryDirectory(prefix="driftgate-", ignore_cleanup_errors=True) as folder:
            place = Scratch(os.path.realpath(folder), files)
            # A version manager's shim may need the real home, and a temporary folder may forbid running files.
            _write(probe := os.path.join(folder, "probe"), b'#!/bin/sh\nexec node -e ""\n')
            if place.run(probe).failure:
                raise Skipped("node does not run in a scratch home")
            yield place
    except OSError as error:
        raise Skipped(f"the scratch folder cannot be used: {error.strerror}") from None


def _await(process: subprocess.Popen[bytes], output: int) -> str:
    deadline = time.monotonic() + TIME_LIMIT
    while True:
        with suppress(subprocess.TimeoutExpired):
            process.wait(_POLL_SECONDS)
        if os.fstat(output).st_size > OUTPUT_LIMIT:
            return f"prints more than {OUTPUT_LIMIT:,} bytes"
        if process.returncode is not None:
            return f"exits with status {process.returncode}" if process.returncode else ""
        if time.monotonic() > deadline:
            return f"does not finish within {TIME_LIMIT:g} seconds"


def _write(path: str, content: bytes) -> None:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "wb") as file:
        file.write(content)
    os.chmod(path, 0o700)
