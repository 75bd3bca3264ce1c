"""Speed as ratios: both sides of each comparison run in turn, in one run."""
