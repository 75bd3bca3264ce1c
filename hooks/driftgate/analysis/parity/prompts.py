"""Compares the texts of skills, subagents and commands, of which one may only point to the other."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.analysis.parity.meaning import divergence, slug
from driftgate.analysis.parity.row import Difference
from driftgate.base.paths import join, parent
from driftgate.base.pattern import lazy_regex
from driftgate.formats import frontmatter
from driftgate.model.finding import Span
from driftgate.model.items import Prompt, Skill
from driftgate.project import Project

_PATH = lazy_regex(r"[\w./-]+")
_KEY = lazy_regex(r"\s*[\w-]+:\s")
_STUB_CHARACTERS, _STUB_LINES = 1200, 15


def unless_pointer(project: Project, one: Prompt, other: Prompt, found: Iterator[Difference]) -> Iterator[Difference]:
    if (first := next(found, None)) and not is_pointer_between(project, one, other):
        yield first
        yield from found


def is_pointer_between(project: Project, one: Prompt, other: Prompt) -> bool:
    """Whether one is a stub for the other, or both are stubs for one third file."""
    ours, theirs = targets(project, one), targets(project, other)
    return (
        (other.path in ours and not _repeats(one.body, other.body))
        or (one.path in theirs and not _repeats(other.body, one.body))
        or any(_is_source_of(one, path) for path in (ours & theirs) - {one.path, other.path})
    )


def description_difference(one: Prompt, other: Prompt) -> Difference | None:
    found = divergence(one.description, other.description)
    texts = " ".join(one.description.split()), " ".join(other.description.split())
    return found and Difference("the description", Span(one.path, 1), Span(other.path, 1), texts)


def body_difference(project: Project, one: Prompt, other: Prompt, noun: str) -> Difference | None:
    found = divergence(one.body, other.body)
    if found is None or _is_stub_for_text(project, one, other) or _is_stub_for_text(project, other, one):
        return None
    texts = _bare(one), _bare(other)
    if texts != (one.body, other.body) and divergence(*texts) is None:
        return None
    places = Span(one.path, one.body_line + found.one_line), Span(other.path, other.body_line + found.other_line)
    return Difference(f"the {noun}", *places, texts)


def _bare(prompt: Prompt) -> str:
    """The body without what some generators leave for one tool: frontmatter, or a title that repeats the name."""
    block, body, *_ = frontmatter.split(prompt.body.lstrip())
    body = body if block and _KEY.match(block) else prompt.body
    title, _, rest = body.lstrip().partition("\n")
    titles = (slug(f"{prompt.name} {noun}") for noun in ("", "skill", "agent", "command"))
    return rest if title.startswith("# ") and slug(title) in titles else body


def targets(project: Project, prompt: Prompt) -> set[str]:
    """The real files that a short text names."""
    body = prompt.body.strip()
    if len(body) > _STUB_CHARACTERS or sum(bool(line.strip()) for line in body.split("\n")) > _STUB_LINES:
        return set()
    snapshot = project.snapshot
    bases = {"", parent(prompt.path), *([prompt.folder] if isinstance(prompt, Skill) else [])}
    names = {word.rstrip(".").lstrip("/") for word in _PATH.findall(body) if "/" in word}
    candidates = (join(base, name) + suffix for base in bases for name in names for suffix in ("", "/SKILL.md"))
    return {snapshot.real(path) for path in candidates if snapshot.is_file(path)}


def _repeats(text: str, original: str) -> bool:
    """A short copy that names its original is still a copy."""
    lines = {line for line in map(str.strip, original.split("\n")) if line and not line.startswith("#")}
    return bool(lines) and 2 * len(lines.intersection(map(str.strip, text.split("\n")))) >= len(lines)


def _is_source_of(prompt: Prompt, path: str) -> bool:
    """A file of the resource's own name, and not just a document that it mentions."""
    *folders, name = path.split("/")
    stem = slug(folders[-1] if name == "SKILL.md" and folders else name.rpartition(".")[0])
    is_bundled = isinstance(prompt, Skill) and path.startswith(parent(prompt.path) + "/")
    is_kept_for_agents = any(word in path.lower() for word in ("agent", "skill", "command", "prompt"))
    has_its_name = f"-{slug(prompt.name)}".endswith(f"-{stem}")
    return path.endswith(".md") and has_its_name and is_kept_for_agents and not is_bundled


def _is_stub_for_text(project: Project, stub: Prompt, full: Prompt) -> bool:
    sources = (path for path in targets(project, stub) - {full.path} if _is_source_of(stub, path))
    texts = (project.text(path, stub.path) for path in sources)
    return any(text and divergence(frontmatter.split(text).body, full.body) is None for text in texts)
