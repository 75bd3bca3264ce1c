"""What `driftgate init` needs: where driftgate came from, and how to add it to a pre-commit config."""
