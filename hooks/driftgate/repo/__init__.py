"""The repository: the only code that calls git, reads the disk or writes to it."""
