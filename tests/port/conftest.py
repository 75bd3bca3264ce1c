import difflib

import pytest

from tests.support import layout


@pytest.fixture
def shop(repo):
    """Three tools that agree."""
    return repo.commit(layout("three-tools"))


@pytest.fixture
def ported(repo):
    """Run `port ARGUMENTS --write`, and check what every successful port promises."""

    def run(arguments, *, only_adds=True):
        before, index = repo.contents(), repo.git("ls-files", "--stage")
        preview = repo.run(f"driftgate port {arguments}")
        assert repo.contents() == before
        result = repo.run(f"driftgate port {arguments} --write")
        assert (result.code, preview.code) == (0, 0), result.out + result.err
        after = repo.contents()
        assert after != before, result.out
        assert repo.git("ls-files", "--stage") == index
        for path, (_, old) in before.items() if only_adds else ():
            lines = (side.splitlines(keepends=True) for side in (old, after[path][1]))
            assert not [line for line in list(difflib.diff_bytes(difflib.unified_diff, *lines))[2:] if line[:1] == b"-"]
        repo.run(f"driftgate port {arguments} --write")
        assert repo.contents() == after
        repo.stage()
        return result._replace(out=preview.out + result.out)

    return run


@pytest.fixture
def refused(repo):
    """Run `port ARGUMENTS --write`, which must write nothing and exit 1; gives what it said."""

    def run(arguments):
        before = repo.contents()
        result = repo.run(f"driftgate port {arguments} --write")
        assert (result.code, repo.contents()) == (1, before), result.out + result.err
        return result.out + result.err

    return run
