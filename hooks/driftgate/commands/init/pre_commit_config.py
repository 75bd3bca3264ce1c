"""Adds the hook to `.pre-commit-config.yaml`. Every line outside a bracketed `repos` stays as it is."""

from __future__ import annotations

import json
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

import yaml

from driftgate.base.errors import UsageError
from driftgate.formats.text import BOM
from driftgate.formats.yaml_editor import with_item
from driftgate.rules import ALL_IN_ONE, HOOKS

PRE_COMMIT_CONFIG = ".pre-commit-config.yaml"
# A merge without conflicts runs no pre-commit hook.
_NEW_FILE = "default_install_hook_types: [pre-commit, pre-merge-commit]\n"


def has_hook(text: str) -> bool:
    hooks = (hook for repo in _load(text).get("repos") or () for hook in repo.get("hooks") or ())
    return any(hook.get("id") in (ALL_IN_ONE, *HOOKS) for hook in hooks)


def with_hook(text: str, url: str, revision: str) -> str:
    """The config with our entry added. Each place is tried, and kept only if the meaning is the old one plus ours."""
    old = _load(text)
    ours = {"repo": url, "rev": revision, "hooks": [{"id": ALL_IN_ONE}]}
    repos = old.get("repos") or []
    wanted = [{**old, "repos": [*repos, ours]}, {**old, "repos": [ours, *repos]}]
    if not text.strip():
        return text + _NEW_FILE + "repos:\n" + _entry("  - ", url, revision)
    newline = "\r\n" if "\r\n" in text else "\n"
    for offset, heading, bullet in _places(text):
        addition = (heading + _entry(bullet, url, revision)).replace("\n", newline)
        candidate = text[:offset] + addition + text[offset:]
        if _meaning(candidate) in wanted:
            return candidate
    if (rewritten := with_item(text, "repos", ours)) and _meaning(rewritten) in wanted:
        return rewritten
    entry = f"- {{repo: {_scalar(url)}, rev: {_scalar(revision)}, hooks: [{{id: {ALL_IN_ONE}}}]}}"
    raise UsageError(f"{PRE_COMMIT_CONFIG}: `repos` cannot be extended safely; add this entry to it: {entry}")


def _load(text: str) -> dict[str, Any]:
    try:
        config = yaml.safe_load(text) or {}
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{PRE_COMMIT_CONFIG}:{mark.line + 1}" if mark else PRE_COMMIT_CONFIG
        raise UsageError(f"{place} is not valid YAML: {getattr(error, 'problem', None) or 'a bad value'}") from None
    if not isinstance(config, dict) or not _is_table_list(config.get("repos")):
        raise UsageError(f"{PRE_COMMIT_CONFIG} must be a mapping with a list of `repos`")
    if not all(_is_table_list(repo.get("hooks")) for repo in config.get("repos") or ()):
        raise UsageError(f"{PRE_COMMIT_CONFIG}: each of its `repos` must have a list of `hooks`")
    return config


def _is_table_list(value: Any) -> bool:
    return value is None or (isinstance(value, list) and all(isinstance(item, dict) for item in value))


def _meaning(text: str) -> dict[str, Any] | None:
    try:
        return _load(text)
    except UsageError:
        return None


def _places(text: str) -> Iterator[tuple[int, str, str]]:
    """Offsets to insert at, best first, each with the text that must come before the entry, and its bullet."""
    lines = text.removeprefix(BOM).splitlines(keepends=True)
    starts = list(accumulate(map(len, lines), initial=int(text.startswith(BOM))))
    final_newline = "" if text.endswith("\n") else "\n"
    root = yaml.compose(text, yaml.SafeLoader)
    pairs = root.value if isinstance(root, yaml.MappingNode) else []
    key, repos = next((pair for pair in reversed(pairs) if pair[0].value == "repos"), (None, None))
    if key is None or repos is None:
        yield len(text), f"{final_newline}repos:\n", "  - "
    elif isinstance(repos, yaml.SequenceNode) and not repos.flow_style:
        first = repos.value[0].start_mark
        bullet = " " * repos.start_mark.column + "- "
        bullet = bullet.ljust(first.column) if first.line == repos.start_mark.line else bullet
        end = min(repos.end_mark.line + bool(repos.end_mark.column), len(lines))
        while _is_blank_or_outer_comment(lines[end - 1], len(bullet)):
            end -= 1
        if lines[end - 1].endswith("\n"):
            yield starts[end], "", bullet
        yield starts[key.start_mark.line + 1], "", bullet
    else:
        after_key = starts[key.start_mark.line + 1]
        yield after_key, final_newline if after_key == len(text) else "", "  - "


def _is_blank_or_outer_comment(line: str, indent: int) -> bool:
    return not line.strip() or (line.lstrip().startswith("#") and line.index("#") < indent)


def _entry(bullet: str, url: str, revision: str) -> str:
    indent = " " * len(bullet)
    lines = (f"rev: {_scalar(revision)}", "hooks:", f"{bullet}id: {ALL_IN_ONE}")
    return f"{bullet}repo: {_scalar(url)}\n" + "".join(f"{indent}{line}\n" for line in lines)


def _scalar(text: str) -> str:
    """Quoted where YAML would read it as something else, like the revision 1.10."""
    is_plain = yaml.safe_dump(text, width=len(text) + 80).startswith(f"{text}\n") and "," not in text
    return text if is_plain else json.dumps(text)
