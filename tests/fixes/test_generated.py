"""What the harness asks of each fix, over seeded random layouts. `FIX_EXAMPLES=100000` makes it a long run."""

import os
from collections import Counter

import pytest

from tests.fixes.layouts import Maker
from tests.support.fixes import with_files

FIX = "driftgate fix --unsafe --changed"
IN_ONE_REPOSITORY = 100


@pytest.mark.parametrize("first", range(0, int(os.environ.get("FIX_EXAMPLES", "300")), IN_ONE_REPOSITORY))
def test_the_finding_goes_all_other_bytes_stay_and_a_second_run_changes_nothing(repo, first):
    rules, *states = zip(*(Maker(first + n).example() for n in range(IN_ONE_REPOSITORY)), strict=True)
    committed, staged, fixed = ({name: file for files in state for name, file in files.items()} for state in states)
    wanted = with_files(repo.commit(committed).stage(staged).contents(), fixed)

    run = repo.check(FIX)
    assert repo.contents() == wanted
    assert Counter(rules) <= Counter(finding["rule"] for finding in run.findings if finding["fixed"])

    again = repo.stage().check(FIX)
    assert [one for one in again.findings if one["level"] == "FAIL" or one["rule"] in rules or one["fixed"]] == []
    assert (run.code, repo.git("diff", "--name-only"), repo.git("ls-files", "--others")) == (0, "", "")
