"""Puts the questions that every check starts with to git before anything is imported.

Git then works while Python loads, and a commit that needs nothing more never imports `subprocess`, which alone
would take a third of its time.
"""

from __future__ import annotations

import os

# Named in full, so that the user's diff settings change nothing.
DIFF = ("diff", "--raw", "-z", "--find-renames", "--no-ext-diff", "--no-color", "--ignore-submodules=dirty")
STAGED = (*DIFF, "--cached")
INDEX = ("ls-files", "-z", "--stage")
UNTRACKED = ("ls-files", "-z", "--others", "--exclude-standard")
WHEREABOUTS = ("rev-parse", "--is-shallow-repository", "--absolute-git-dir", "--show-toplevel")

FIXED_VARIABLES = {"LC_ALL": "C", "GIT_OPTIONAL_LOCKS": "0", "GIT_FLUSH": "1", "GIT_NO_LAZY_FETCH": "1"}

_running: dict[tuple[str, ...], tuple[int, int]] = {}
_answers: dict[tuple[str, ...], bytes] = {}


def ask(*questions: tuple[str, ...]) -> None:
    """Start these git commands, if the working directory is the top of a work tree, as it is for a hook."""
    if not hasattr(os, "posix_spawnp") or "GIT_WORK_TREE" in os.environ or not os.path.lexists(".git"):
        return
    environment = {**os.environ, **FIXED_VARIABLES}
    for question in questions:
        reader, writer = os.pipe()
        _widen(writer)
        actions = [(os.POSIX_SPAWN_DUP2, writer, 1), (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0)]
        try:
            _running[question] = os.posix_spawnp("git", ["git", *question], environment, file_actions=actions), reader
        except OSError:
            os.close(reader)
        finally:
            os.close(writer)


def _widen(pipe: int) -> None:
    """Let git write a whole listing while nobody reads; only Linux can."""
    import fcntl

    try:
        fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 1 << 20)
    except (AttributeError, OSError):
        return


def answer(question: tuple[str, ...]) -> bytes | None:
    """Git's output. None if it was not asked or failed; asking again the ordinary way then gives the reason."""
    if question in _running:
        process, reader = _running.pop(question)
        with open(reader, "rb", buffering=0) as pipe:
            output = pipe.readall()
        if os.waitpid(process, 0)[1] == 0:
            _answers[question] = output
    return _answers.get(question)


def take(question: tuple[str, ...]) -> bytes | None:
    """As `answer`, for the last time: the repository may change after this."""
    answer(question)
    return _answers.pop(question, None)
