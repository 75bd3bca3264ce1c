"""Feeds driftgate's parsers, and the whole product, input that nobody would write on purpose."""
