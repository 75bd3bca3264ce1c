import pytest

from driftgate.rules.context.instructions import RULES


@pytest.fixture
def check(repo):
    """Runs the rules of this package alone."""
    return lambda flags="": repo.check(f"context-check --select {','.join(RULES)} {flags}")
