"""Files that somebody else writes: an edit there is lost at the next run of a generator or an installer."""

from __future__ import annotations

from driftgate.analysis.dropins import is_managed
from driftgate.analysis.vendored import locked_skill
from driftgate.base.paths import ancestors, file_name, join, parent, stem
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import quote
from driftgate.formats import frontmatter
from driftgate.model.tool import SHARED_FILE
from driftgate.project import Project, per_project
from driftgate.project.documents import glance
from driftgate.tools import TOOL_FOLDERS, TOOLS

_NOTICE_LINES = 8
_COMMENT = lazy_regex(r"""\W{0,9}?(?:<!--|#+|//|/\*+|>|"(?:[_$]\w+|//|description)":)[\W_]*(.{1,300})""")
_NOTICE = lazy_regex(
    r"^(?i:(?:(?:this|code|file|content|is|was|has been|note|warning|auto|automatically)[\s:-]*){0,6}"
    r"(?:generated|synced)(?: file| automatically)?(?: (?:by|from|with|using)\b|\s*[^\w\s]|\s*$))"
    r"|@generated|DO NOT (?:EDIT|MODIFY)|(?i:do not (?:edit|modify) (?:this file|manually|directly|by hand))"
    r"|^Source: \.ruler/"
)
_VENDOR_FOLDERS = frozenset({"vendor", "vendored", "_vendor", "third_party", "third-party", "node_modules"})
_ATTRIBUTES = ("linguist-generated", "linguist-vendored")
_RULESYNC = ".rulesync"
_RULESYNC_FOLDERS = {"agents": "subagents", "prompts": "commands", "instructions": "rules"}


@per_project
def foreign_source(project: Project, path: str) -> str | None:
    """Where a file comes from, as the rest of a sentence that starts with its name. None for the project's own."""
    if skill := locked_skill(project, path):
        return f"is installed from {quote(skill.source)}, as {skill.lock.path} records"
    if folder := next((above for above in ancestors(path) if file_name(above) in _VENDOR_FOLDERS), None):
        return f"is a copy of somebody else's work, as it lies in {folder}"
    if not project.snapshot.is_link(path):
        if notice := _notice(glance(project, path)):
            return f"is generated, and says {quote(notice)}"
        if path.endswith((".md", ".mdc", "rules")) and is_managed(project, path):
            return "is a drop-in that a dependency ships"
    if source := _rulesync_source(project, path):
        return f"is generated from {source}"
    attribute = _attribute(project, path)
    return attribute and f"is marked `{attribute}` in .gitattributes"


def _notice(text: str) -> str | None:
    """A comment at the top, in the frontmatter or after it."""
    block, body, *_ = frontmatter.split(text)
    lines = [line for line in body.lstrip().split("\n", _NOTICE_LINES)[:_NOTICE_LINES] if line.strip()]
    lines += (line for line in (block or "").split("\n") if line.startswith("#"))
    for before, line in zip(["", *lines], lines, strict=False):
        comment = _COMMENT.match(f"<!--{line}" if before.strip() == "<!--" else line)
        if comment and _NOTICE.search(comment[1]):
            return comment[1].strip().removesuffix("-->").rstrip('", ')
    return None


def _rulesync_source(project: Project, path: str) -> str | None:
    """That generator leaves no notice, and gives each copy the name of its source."""
    top = next((above for above in ancestors(path) if project.snapshot.is_folder(join(above, _RULESYNC))), None)
    if top is None:
        return None
    inner = path.removeprefix(join(top, ""))
    folder, kind, rest = (*inner.split("/", 2), "", "")[:3]
    names = []
    if folder in TOOL_FOLDERS and rest:
        own = rest if kind == "skills" else join(parent(rest), f"{stem(rest).partition('.')[0]}.md")
        names.append(f"{_RULESYNC_FOLDERS.get(kind, kind)}/{own}")
    if inner in (SHARED_FILE, *(tool.instructions.bridge for tool in TOOLS)):
        names.append("rules")
    forms = (form for tool in TOOLS for form in tool.files if form.path == inner)
    names += ({"hook": "hooks.json", "mcp": "mcp.json"}.get(kind, "") for form in forms for kind in form.kinds)
    return next(filter(project.snapshot.exists, (join(top, f"{_RULESYNC}/{name}") for name in names if name)), None)


def _attribute(project: Project, path: str) -> str | None:
    git = project.repository.git
    if not (git and any(_mentions_linguist(project, folder) for folder in ancestors(path))):
        return None
    fields = (git.ask("check-attr", "-z", *_ATTRIBUTES, "--", path) or "").split("\0")
    return next(
        (name for name, value in zip(fields[1::3], fields[2::3], strict=True) if value in ("set", "true")), None
    )


@per_project
def _mentions_linguist(project: Project, folder: str) -> bool:
    return any(map(glance(project, join(folder, ".gitattributes")).__contains__, _ATTRIBUTES))
