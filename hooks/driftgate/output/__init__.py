"""Turns reports into text for a terminal or another program."""
