"""Pre-commit hooks for the configuration of coding agents."""

__version__ = "0.1.0"
