"""What the tests share: real git repositories, and the commands run in them."""

from tests.support.fixes import assert_fixes
from tests.support.repos import Executable, Link, Repo, Run, layout

__all__ = ["Executable", "Link", "Repo", "Run", "assert_fixes", "layout"]
