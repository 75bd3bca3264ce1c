"""Writes one tool's resource in another tool's form.

`plan` picks the work from the comparison's rows. The module of each kind has `add` and `replace`, which write into a
`Draft` and yield what is lost. `verify` reads the draft as the tools would. Only then does anything reach the disk.
"""


class Unportable(Exception):
    """This resource is not ported to this tool. The message says why, and never holds a credential."""


class LeftAlone(Unportable):
    """The project keeps that place for itself: git ignores it, or `exclude` covers it."""
