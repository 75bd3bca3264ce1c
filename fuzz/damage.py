"""Ways to damage the files of a layout."""

from __future__ import annotations

import json
import posixpath
from collections.abc import Iterator
from random import Random
from typing import Any

from driftgate.base.errors import ParseError
from driftgate.formats import frontmatter, jsonc, toml
from fuzz import grammars
from fuzz.mutation import mutate
from tests.support import Executable, Link

Files = dict[str, Any]

_ODD_TEXTS = (
    *("", " ", "a", "*", ".", "..", "/", "../..", "a/", "\0", "a\0/b.sh", "./\0.sh", "\ud800", "\n", "a\nb", "\x1b[2J"),
    *("(", "[", "{", "\\", "'", '"', "${", "${A}", "$", "é", "İ", "²", "-", ":(", "~", "http://[", "a" * 300),
    *("a{99999999999}", "(?P<", "mcp__", ".git/config", "./" + "b/" * 300 + "c.sh", "1" * 5000, "%00", "${A:-\0}"),
)
_ODD_SCALARS = (None, True, False, 0, -1, 1.5, 10**30, 1e400)
_ODD_VALUES: tuple[Any, ...] = (*_ODD_SCALARS, [], {}, [[]], [{}], [None], [1, "a"], {"a": []}, {"": {}})
_ODD_NAMES = (
    *("a b", "é", "e\u0301", "\udcff", "a\nb", "-a", "a\\b", ":(a)", "*", "[", "a'\"", "\x1b", " ", "#", "a" * 200),
    *("{{A}}", "$A", "a.", "²", "a\tb", "%", "!", "_"),
)
_GRAMMARS = {".json": grammars.JSON, ".toml": grammars.TOML, ".sh": grammars.SHELL, ".manifest": grammars.MANIFEST}
_MARKDOWN_FRAGMENTS = (
    *grammars.MARKDOWN.fragments,
    *grammars.FRONTMATTER.fragments,
    *("\n@", "[a](%00)", "[a](%ff#%)", "[a](//[)", " `../a/` ", " `npm run ", " `make -C ", "{{", "}}", "&#0;"),
    *("<!-- driftgate: ignore ", "&#xD800;", " `src/{a,b}/*[.py` ", "\n```sh\n", "!`", "$ARGUMENTS", "$1"),
)


def damage(files: Files, random: Random) -> Files:
    """A copy of `files` with some of them damaged: many at once, as each run of the commands is slow."""
    share = random.choice((0.1, 0.3, 0.6))
    for path in sorted(files):
        # Bad settings of driftgate's own end a run before anything else is read.
        if path in files and random.random() < (0.1 if path.startswith(".driftgate") else share):
            changed = files | _damage_one(files, path, random)
            files = {name: content for name, content in changed.items() if content is not None}
    return files


def _damage_one(files: Files, path: str, random: Random) -> Files:
    content = files[path]
    text = content.text if isinstance(content, Executable) else content
    if not isinstance(text, str) or random.random() < 0.12:
        return _misplace(files, path, random)
    if random.random() < 0.75 and (retyped := _retype(path, text, random)):
        return {path: retyped}
    return {path: _corrupt(path, text, random)}


def _misplace(files: Files, path: str, random: Random) -> Files:
    """Something else in the place of the file, or of a folder above it."""
    parts = path.split("/")
    place = "/".join(parts[: random.randint(1, len(parts))])
    folder, name = posixpath.split(place)
    inside = {old: content for old, content in files.items() if f"{old}/".startswith(f"{place}/")}
    other = posixpath.relpath(random.choice(sorted(files)), folder or ".")
    link = {place: Link(random.choice((name, f"{name}/a", "nowhere", ".", "..", other)))}

    def copy_as(new_name: str) -> Files:
        new = posixpath.join(folder, new_name)
        is_taken = any(f"{old}/".startswith(f"{new}/") for old in files)
        return {} if is_taken else {new + old[len(place) :]: content for old, content in inside.items()}

    moved = copy_as(random.choice(_ODD_NAMES) + posixpath.splitext(name)[1])
    behind_link = copy_as("real") | {place: Link("real")}
    choices = [link, link, {place: "a\n"}, {f"{place}/{name}": "a\n"}, moved, inside | moved, behind_link, {}]
    return dict.fromkeys(inside) | random.choice(choices)


def _corrupt(path: str, text: str, random: Random) -> bytes:
    grammar = _GRAMMARS.get(posixpath.splitext(path)[1])
    mutant = mutate(text, grammar.fragments if grammar else _MARKDOWN_FRAGMENTS, random).encode()
    content, cut = text.encode(), random.randint(0, len(text))
    junk = content[:cut] + random.randbytes(4) + content[cut:]
    conflict = b"<<<<<<< HEAD\n%b=======\n%b>>>>>>> b\n" % (content, mutant)
    return random.choice((*[mutant] * 8, content[:cut], junk, conflict, b"", text.encode("utf-16")))


def _retype(path: str, text: str, random: Random) -> str | None:
    """The file with an odd value or name at one key; None if it holds no data."""
    try:
        if path.endswith(".json"):
            return json.dumps(_replace(jsonc.parse(text).value, random), indent=1).replace("Infinity", "1e400")
        if path.endswith((".toml", ".toml.template")):
            return _lines(_replace(toml.parse(text).value, random), " = ")
    except ParseError:
        return None
    page = frontmatter.parse(text, frontmatter.FORGIVING)
    return f"---\n{_lines(_replace(page.fields, random), ': ')}---\n{page.body}" if page.fields else None


def _slots(value: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(value, (dict, list)):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _slots(value[key])


def _replace(data: Any, random: Random) -> Any:
    top = [data]
    holder, key = random.choice(list(_slots(top)))
    old, text = holder[key], random.choice(_ODD_TEXTS)
    if isinstance(holder, dict) and random.random() < 0.2:
        del holder[key]
        holder.update(random.choice(({}, {text: old})))
    else:
        value, joined = random.choice(_ODD_VALUES), random.choice((f"{old}{text}", f"{text}{old}"))
        holder[key] = random.choice((value, value, value, text, text, joined, [text], {text: text}, [old]))
    return top[0]


def _lines(data: Any, sign: str) -> str:
    """TOML or YAML, by the sign between key and value."""
    pairs = data.items() if isinstance(data, dict) else ()
    return "".join(f"{json.dumps(key)}{sign}{_inline(value, sign)}\n" for key, value in pairs)


def _inline(value: Any, sign: str) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(_lines(value, sign).splitlines()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(_inline(item, sign) for item in value) + "]"
    if value is None and sign == " = ":
        return "2026-01-01"  # TOML has no null, but it has dates
    return json.dumps(value, default=str).replace("Infinity", "inf")
