import contextlib
import io
import json
import os
import shlex
import subprocess
from pathlib import Path
from typing import NamedTuple

import tomli

from driftgate.analysis.standing import YOUNG_COMMITS
from driftgate.cli.main import main
from driftgate.cli.session import open_project

PROJECT = Path(__file__).resolve().parents[2]


class Link(NamedTuple):
    target: str


class Executable(NamedTuple):
    text: str = "#!/bin/sh\n"


def layout(name):
    """The files in testdata/NAME.toml: each a string, `{ link = ... }` or `{ executable = ... }`."""
    table = tomli.loads((PROJECT / "testdata" / f"{name}.toml").read_text("utf-8"))
    return {path: _content(spec) for path, spec in table.items()}


def _content(spec):
    if isinstance(spec, str):
        return spec
    return Link(spec["link"]) if "link" in spec else Executable(spec["executable"])


class Run(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def findings(self):
        return self.json["findings"]

    @property
    def states(self):
        return self.json["rules"]

    @property
    def found(self):
        """Every finding as `LEVEL rule path`, sorted: compare the whole list, so that extra findings fail too."""
        return sorted(f"{finding['level']} {finding['rule']} {finding['path']}" for finding in self.findings)

    @property
    def alarms(self):
        """As `found`, without INFO."""
        return [line for line in self.found if not line.startswith("INFO")]

    def only(self, rule):
        [finding] = [finding for finding in self.findings if finding["rule"] == rule]
        return finding


class Repo:
    """A folder, usually a git repository. A file is text, bytes, a Link, an Executable, or None to delete it."""

    def __init__(self, root, *, git=True):
        self.root = Path(root)
        self.root.mkdir(parents=True, exist_ok=True)
        if git:
            self.git("init", "-q", "-b", "main", "--template=")

    def git(self, *args):
        done = subprocess.run(["git", *args], cwd=self.root, capture_output=True, text=True, errors="replace")
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    def write(self, files):
        for name, content in files.items():
            path = self.root / name
            if path.is_symlink() or path.is_file():
                path.unlink()
            if content is None:
                with contextlib.suppress(OSError):
                    os.removedirs(path.parent)
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, Link):
                path.symlink_to(content.target)
                continue
            text = content.text if isinstance(content, Executable) else content
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
            path.chmod(0o755 if isinstance(content, Executable) else 0o644)
        return self

    def stage(self, files=None):
        self.write(files or {}).git("add", "-A")
        return self

    def commit(self, files=None):
        self.stage(files).git("commit", "-q", "--allow-empty", "-m", "step")
        return self

    def age(self, commits=YOUNG_COMMITS):
        for _ in range(commits):
            self.git("commit", "-q", "--allow-empty", "-m", "other work")
        return self

    def read(self, name):
        return (self.root / name).read_bytes()

    def contents(self):
        """Mode and bytes of everything in the work tree."""
        return {
            path.relative_to(self.root).as_posix(): (
                path.lstat().st_mode,
                os.readlink(path).encode() if path.is_symlink() else path.read_bytes(),
            )
            for path in self.root.rglob("*")
            if ".git" not in path.relative_to(self.root).parts and (path.is_symlink() or path.is_file())
        }

    def run(self, command, folder=""):
        """Run a console script's command line in this process."""
        program, *arguments = shlex.split(command)
        out, err = io.StringIO(), io.StringIO()
        with inside(self.root / folder), contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            code = main(program, arguments)
        assert code != 3, err.getvalue()
        return Run(code, out.getvalue(), err.getvalue())

    def check(self, command="driftgate check"):
        """Run with `--format json`."""
        run = self.run(f"{command} --format json")
        assert run.code in (0, 1), run.err
        return run

    @contextlib.contextmanager
    def project(self, *files, **options):
        with inside(self.root), open_project(files, **options) as project:
            yield project


@contextlib.contextmanager
def inside(folder):
    before = os.getcwd()
    os.chdir(folder)
    try:
        yield
    finally:
        os.chdir(before)


def cloned(repo, folder, *options):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", *options, repo.root.as_uri(), str(folder))
    return Repo(folder, git=False)
