"""What the readers of the tools share."""
