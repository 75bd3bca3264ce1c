import os

import pytest

pytest.register_assert_rewrite("tests.support")

from tests.support import Repo  # noqa: E402


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    """No test sees the real home, the user's git settings, or the variables of a hook that runs the tests."""
    for name in list(os.environ):
        if name.startswith(("GIT", "PRE_COMMIT", "PREK", "XDG_", "AI_")) or name in ("NO_COLOR", "SKIP"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path_factory.mktemp("home")))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "Test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.invalid")


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo")
