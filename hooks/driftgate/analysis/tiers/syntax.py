"""Settings that do not parse: one rule reports them, and the others are skipped."""

from __future__ import annotations

from driftgate.base.errors import ParseError, Skipped
from driftgate.formats import jsonc, toml
from driftgate.formats.document import Document


class Unparsed(Skipped):
    def __init__(self, path: str, error: ParseError) -> None:
        super().__init__(f"{path} does not parse")
        self.error = error


def parse_settings(path: str, text: str) -> Document:
    """JSON or TOML, by its name. Comments in JSON pass, since a bootstrap script may strip them."""
    try:
        if path.endswith(".json"):
            return jsonc.parse(text if text.strip() else "{}", comments=True, bom=True)
        return toml.parse(text)
    except ParseError as error:
        raise Unparsed(path, error) from None
