"""The paths, links and commands that documents name, and where each leads."""
