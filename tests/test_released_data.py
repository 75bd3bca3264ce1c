"""What a released version read or wrote keeps its meaning."""

import json

from tests.support import layout
from tests.support.repos import PROJECT

BASELINE = (PROJECT / "testdata/released/541dcf3/baseline.json").read_bytes()


def test_its_baseline_settings_and_comments_hide_what_they_hid(repo):
    repo.commit(layout("released/541dcf3/faulty"))
    recorded = {entry["rule"] for entry in json.loads(BASELINE)["entries"]}
    assert recorded <= {finding["rule"] for finding in repo.check().findings}

    left = repo.commit({".driftgate-baseline.json": BASELINE}).check().findings
    left = [one for one in left if one["rule"] in (*recorded, "baseline-stale", "suppression-unused")]
    # Cursor was not compared then.
    assert [one for one in left if (one["level"], one["label"]) != ("WARN", "MISSING_FROM_CURSOR")] == []
