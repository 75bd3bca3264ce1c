"""Recognises written-out credentials, so that they are reported and never repeated."""

from __future__ import annotations

import re

from driftgate.base.pattern import lazy_regex

HIDDEN = "***"

_VENDOR_TOKEN = lazy_regex(
    r"(?<![\w-])(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|AKIA|AIza|npm_|hf_|eyJ)"
    r"(?=[\w.-]{0,80}[A-Z\d])[\w.-]{16,}"
)
_SECRET_NAME = lazy_regex(r"(?i)token|secret|passw(?:or)?d|pwd|credential|authorization|(?:api|access|private)[_-]?key")
# What stands before a credential, then the credential.
_LABELLED = lazy_regex(
    r"(?i)(\b(?:bearer|basic) +"
    r"|(?:token|secret|passw(?:or)?d|credentials?|[_-]key|apikey|[?&]key)[\"']?(?: {0,3}[=:] {0,3}| )[\"']?)"
    r"([\w+/~.=!@#%^*-]{8,})"
)
_URL_PASSWORD = lazy_regex(r"(://[^\s/:@]{0,200}:)(?![$<{])[^\s/@]{1,200}(?=@)")


def is_secret_name(name: str) -> bool:
    """Whether a variable, header, flag or parameter of this name usually holds a credential."""
    return bool(_SECRET_NAME.search(name))


def has_vendor_token(text: str) -> bool:
    """Whether the text holds a credential in a form that its issuer made recognisable."""
    return bool(_VENDOR_TOKEN.search(text))


def redact(text: str) -> str:
    """The text with whatever looks like a credential hidden."""
    text = _VENDOR_TOKEN.sub(HIDDEN, text)
    text = _LABELLED.sub(_hide_unless_prose, text)
    return _URL_PASSWORD.sub(rf"\1{HIDDEN}", text) if "://" in text else text


def _hide_unless_prose(match: re.Match[str]) -> str:
    label, value = match.groups()
    is_assigned = "=" in label
    is_opaque = any(char.isdigit() for char in value) and any(char.isalpha() for char in value)
    return label + HIDDEN if is_assigned or is_opaque else match[0]
