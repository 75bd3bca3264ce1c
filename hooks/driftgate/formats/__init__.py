"""Readers of file formats. They take text, return values with positions, and know nothing of git."""
