"""Asks the real programs what they load, and holds driftgate to their answers."""
