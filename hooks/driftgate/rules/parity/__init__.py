"""parity-check: each tool really loads its configuration, and the tools agree."""
