"""Which pieces of code text are meant as paths."""

from __future__ import annotations

from functools import lru_cache

from driftgate.base.pattern import lazy_regex

_MAX_LENGTH = 300
_MAX_SPACES = 8
_ENDING = lazy_regex(r"(?:\.[a-z]\w{0,5}|/)$")
_LOCATION = lazy_regex(r"(?:::|:|#).*")
_NOT_A_PATH = lazy_regex(r"""[*?<>{}|%"'=,;!\\^~\n\t…→]|\.\.\.|//|\(\)|^[-@/(\[$]""")
_BARE_FILE = lazy_regex(r"(?:[\w.+-]*\.[A-Za-z]\w{0,11}|[A-Z]\w*file|justfile|LICENSE|CODEOWNERS)$")
_SCRIPT = lazy_regex(
    r"(?:(?:\w+=\S* +)*(?:(?:uv|poetry|pnpm|bun|deno|go|npx) +(?:run +|exec +)?)?"
    r"(?:(?:bash|sh|zsh|source|pwsh|python3?|node|tsx|ts-node|ruby) +)?)([\w.-]+(?:/[\w.-]+)+\.\w+|\./[\w./-]+)(?: |$)"
)


@lru_cache(maxsize=8192)
def named_path(code: str) -> str | None:
    """The path in a code span, without its `:line`, `#anchor` or `::symbol`; of a command, the script that it runs."""
    if len(code) > _MAX_LENGTH or "://" in code or not ("/" in code or "." in code or code[-1:] in "eES"):
        return None
    code = code.strip()
    if " " in code and (script := _SCRIPT.match(code)):
        return script[1] if script[1].strip("./") else None
    path = _LOCATION.sub("", code)
    if _NOT_A_PATH.search(path) or not path.strip("./"):
        return None
    if " " in path:
        is_one_name = path.count(" ") <= _MAX_SPACES and not any(
            sign in path for sign in (" /", "/ ", " .", ". ", " --")
        )
        return path if is_one_name and _ENDING.search(path) else None
    return path if "/" in path or _BARE_FILE.match(path) else None


def possible_paths(text: str, words: tuple[str, ...] = ()) -> list[str]:
    """Every path that the code spans of a document could name, found without scanning it as Markdown.

    With `words`, only those that hold one of them.
    """
    pieces = [piece for piece in text.split("`")[1:-1] if "\n" not in piece]
    if words:
        pieces = [piece for word in words for piece in pieces if word in piece]
    return list(dict.fromkeys(filter(None, map(named_path, pieces))))


def is_bare(path: str) -> bool:
    """A name without a folder, which could be anywhere."""
    return "/" not in path.rstrip("/")
