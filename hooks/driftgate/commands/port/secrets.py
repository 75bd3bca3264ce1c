"""Keeps written-out credentials from being copied or shown. It errs further to the safe side than the rules do."""

from __future__ import annotations

import re

from driftgate.base.pattern import lazy_regex
from driftgate.base.secrets import HIDDEN
from driftgate.commands.port import Unportable
from driftgate.tools.reading.secrets import is_literal_secret

_ANY_CREDENTIAL = "q7Zr2mK9x4Lw"
_PLAINLY_NONE = lazy_regex(r"(?is)(?:(?:bearer|basic|token) +)?\$\{?\w+(?::-)?\}?|true|false|\d{0,3}|[~./].*")
_LABELLED = lazy_regex(
    r"""(?<![\w-])([\w-]{1,60})["']?(?: {0,3}[=:] {0,3}| )["']?(?=((?:(?i:bearer|basic) )?[\w+/~.=!@#%^*-]{8,400}))"""
)
_OPAQUE = lazy_regex(r"(?=[^A-Za-z]*[A-Za-z])(?=\D*\d)(?!.*[a-z]\.[a-z_]{3}).{16,}")
_ADDRESS = lazy_regex(r"""://[^\s"'`]{1,2000}""")
_WORD = lazy_regex(r"[\w.-]{19,}")
_STRING_OR_KEY = lazy_regex(r""""((?:[^"\\\n]|\\.)*)"|'([^'\n]*)'|(?<![\w-])([\w-]+)(?= *=)""")


def is_secret(name: str, value: str) -> bool:
    """For a variable or a header: under a credential's name, even a short or plain value counts."""
    if is_literal_secret(name, value) or any(_is_labelled_secret(a, b, True) for a, b in _LABELLED.findall(value)):
        return True
    return is_literal_secret(name, _ANY_CREDENTIAL) and not _PLAINLY_NONE.fullmatch(value.strip())


def refuse_secrets(text: str, where: str, *, is_command: bool = False) -> None:
    """In prose and code only what looks random counts; in a command line, any value under a credential's name."""
    found = any(is_literal_secret("", word) for pattern in (_WORD, _ADDRESS) for word in pattern.findall(text))
    if found or any(_is_labelled_secret(name, value, is_command) for name, value in _LABELLED.findall(text)):
        raise Unportable(f"{where} holds a written-out credential, which is never copied; take it from a variable")


def _is_labelled_secret(name: str, value: str, is_command: bool) -> bool:
    name = "authorization" if name.lower() == "bearer" else name
    return (is_command or bool(_OPAQUE.match(value))) and is_literal_secret(name, value)


def masked(content: bytes, path: str) -> bytes:
    """A file for showing, without the values that follow a credential's name."""
    text = content.decode("utf-8", "replace")
    text = _without_secret_strings(text) if path.endswith((".json", ".toml")) else text
    return "\n".join(map(_without_labelled_secrets, text.split("\n"))).encode()


def _without_labelled_secrets(line: str) -> str:
    pieces: list[str] = []
    end = 0
    for match in _LABELLED.finditer(line):
        if match.start(2) >= end and _is_labelled_secret(match[1], match[2], is_command=True):
            pieces += (line[end : match.start(2)], HIDDEN)
            end = match.end(2)
    return "".join(pieces) + line[end:]


def _without_secret_strings(text: str) -> str:
    previous = ""

    def hide(match: re.Match[str]) -> str:
        nonlocal previous
        name, value = previous, match[1] or match[2] or match[3] or ""
        is_key = text[match.end() : match.end() + 40].lstrip(" \t")[:1] in (":", "=")
        previous = value if is_key or value.startswith("-") else ""
        return f'"{HIDDEN}"' if not is_key and is_secret(name, value) else match[0]

    return _STRING_OR_KEY.sub(hide, text)
