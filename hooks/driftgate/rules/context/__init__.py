"""context-check: instruction files."""
