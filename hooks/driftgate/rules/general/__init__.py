"""Rules about a run itself. They belong to no one hook, and the engine calls them after the others."""

RULES = {"input-refused": "refusals", "suppression-unused": "leftovers", "baseline-stale": "leftovers"}
