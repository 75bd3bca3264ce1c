"""What `driftgate init` needs: a module for each way to run the hook, and the draft that they write to."""
