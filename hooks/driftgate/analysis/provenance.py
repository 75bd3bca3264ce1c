"""Files that somebody else writes: an edit there is lost at the next run of a generator or an installer."""

from __future__ import annotations

from collections.abc import Callable
from itertools import chain

from driftgate.analysis.dropins import is_dropin
from driftgate.analysis.vendored import locked_skill
from driftgate.base.paths import ancestors, file_name, join, parent, stem
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import quote
from driftgate.formats import frontmatter
from driftgate.model.finding import Span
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
_PLAIN_NOTICE = lazy_regex(r"[*_]*((?:Auto-?g|G)enerated (?:from|by) `[^`]+`)[.*_]*\s*$")
_BLANK = lazy_regex(r"(?i)\bby:? *\{")
"""In a form that is yet to be filled in."""
_MANAGER = lazy_regex(r"""(?mi)^ +(?:generated|managed)[-_]?by: *["']?\w.*""")
_MARKER = lazy_regex(r"(?i)<!--[^>]{0,80}?\b(?:(?P<begin>begin|start)|end)\b.{0,120}-->\s*$")
_VENDOR_FOLDERS = frozenset({"vendor", "vendored", "_vendor", "third_party", "third-party", "node_modules"})
_ATTRIBUTE = lazy_regex(r"([-!])?(linguist-(?:generated|vendored))(?:=(\w+))?")
_WORD = lazy_regex(r"[\w.-]*[./][\w./-]+")
_RULER, _RULESYNC, _BOOST = ".ruler", ".rulesync", "boost.json"
_GSD_LIST, _SPEC_KIT_LISTS = "gsd-file-manifest.json", ".specify/integrations"
_MAIN_FILES = (SHARED_FILE, *(tool.instructions.bridge for tool in TOOLS))
_RULESYNC_FOLDERS = {"agents": "subagents", "prompts": "commands", "instructions": "rules"}


@per_project
def foreign_source(project: Project, path: str) -> str | None:
    """Where a file comes from, as the rest of a sentence that starts with its name. None for the project's own."""
    if skill := locked_skill(project, path):
        return f"is installed from {quote(skill.source)}, as {skill.lock.path} records"
    if manifest := _installers_list(project, path):
        return f"is written by an installer, as {manifest} records"
    if folder := next((above for above in ancestors(path) if file_name(above) in _VENDOR_FOLDERS), None):
        return f"is a copy of somebody else's work, as it lies in {folder}"
    if not project.snapshot.is_link(path) and is_dropin(project, path):
        return "is a drop-in that a dependency ships"
    return generator(project, path) or _marked(project, path, "linguist-vendored")


@per_project
def generator(project: Project, path: str) -> str | None:
    """As `foreign_source`, for a file that the project itself can write anew."""
    notice = None if project.snapshot.is_link(path) else _notice(glance(project, path))
    if notice and not is_dropin(project, path):
        return f"is generated, and says {quote(notice)}"
    if source := _rulesync_source(project, path) or _ruler_source(project, path) or _boost_source(project, path):
        return f"is generated from {source}"
    return _marked(project, path, "linguist-generated")


def _installers_list(project: Project, path: str) -> str | None:
    """GSD lists its files from the tool's folder, and Spec Kit from the top."""
    folder, _, inner = path.partition("/")
    if folder not in TOOL_FOLDERS:
        return None
    lists = {f"{folder}/{_GSD_LIST}": inner, **dict.fromkeys(project.snapshot.below(_SPEC_KIT_LISTS), path)}
    present = (name for name in lists if name.endswith("manifest.json") and project.snapshot.is_file(name))
    return next((name for name in present if f'"{lists[name]}":' in glance(project, name)), None)


def _notice(text: str) -> str | None:
    """A comment at the top, in the frontmatter or after it; a line of its own there; or a key of `metadata`."""
    block, body, *_ = frontmatter.split(text)
    if manager := _MANAGER.search(block or ""):
        return manager[0].strip()
    lines = [line for line in body.lstrip().split("\n", _NOTICE_LINES)[:_NOTICE_LINES] if line.strip()]
    lines += (line for line in (block or "").split("\n") if line.startswith("#"))
    for before, line in zip(["", *lines], lines, strict=False):
        comment = _COMMENT.match(f"<!--{line}" if before.strip() == "<!--" else line) or _PLAIN_NOTICE.match(line)
        if comment and _NOTICE.search(comment[1]) and not _BLANK.search(comment[1]):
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
    if inner in _MAIN_FILES:
        names.append("rules")
    forms = (form for tool in TOOLS for form in tool.files if form.path == inner)
    names += ({"hook": "hooks.json", "mcp": "mcp.json"}.get(kind, "") for form in forms for kind in form.kinds)
    return next(filter(project.snapshot.exists, (join(top, f"{_RULESYNC}/{name}") for name in names if name)), None)


def _ruler_source(project: Project, path: str) -> str | None:
    """Only some of that generator's files have a notice; each instruction file starts as one of its sources does."""
    folder = join(parent(path), _RULER)
    if file_name(path) not in _MAIN_FILES or not project.snapshot.is_folder(folder):
        return None
    text = glance(project, path)
    starts = (glance(project, name).strip() for name in project.snapshot.walk(folder) if name.endswith(".md"))
    return folder if any(start and start in text for start in starts) else None


def _boost_source(project: Project, path: str) -> str | None:
    """Laravel Boost writes the skills that its settings list into each tool's folder."""
    folder, kind, name = (*path.split("/"), "", "")[:3]
    is_a_skill = folder in TOOL_FOLDERS and kind == "skills" and project.snapshot.is_file(_BOOST)
    return _BOOST if is_a_skill and f'"{name}"' in glance(project, _BOOST) else None


def _marked(project: Project, path: str, attribute: str) -> str | None:
    states = [
        is_set
        for folder in reversed(list(ancestors(path)))
        for covers, name, is_set in _markings(project, folder)
        if name == attribute and covers(path.removeprefix(join(folder, "")))
    ]
    return f"is marked `{attribute}` in .gitattributes" if states and states[-1] else None


@per_project
def _markings(project: Project, folder: str) -> list[tuple[Callable[[str], bool], str, bool]]:
    """Read from the snapshot: `git check-attr` would cost a process a file, and read unstaged edits."""
    path = join(folder, ".gitattributes")
    text = glance(project, path) if project.snapshot.is_file(path) else ""
    lines = [line.split() for line in text.split("\n") if "linguist-" in line]
    if not lines:
        return []
    from driftgate.formats.globs import gitignore_matcher

    return [
        (gitignore_matcher([pattern]), found[2], not found[1] and found[3] in (None, "true"))
        for pattern, *attributes in lines
        for found in filter(None, map(_ATTRIBUTE.fullmatch, attributes))
        if not pattern.startswith("#")
    ]


def managed_lines(project: Project, path: str) -> set[int]:
    """Those between the two comments with which an installer marks its block."""
    found, start = set[int](), 0
    for number, line in enumerate(glance(project, path).split("\n"), 1):
        if marker := _MARKER.match(line):
            found.update(range(start, number) if start and not marker["begin"] else ())
            start = number if marker["begin"] else 0
    return found


def is_generated_from(project: Project, path: str, source: str) -> bool:
    return bool(generator(project, path)) and source in _sources(project, path)


def source_line(project: Project, path: str, number: int) -> Span | None:
    """Where the repository holds the text that a generator has copied to this line."""
    wanted = "".join(glance(project, path).split("\n")[number - 1 : number]).strip()
    for source in _sources(project, path) if wanted else ():
        lines = [line.strip() for line in glance(project, source).split("\n")]
        if wanted in lines:
            return Span(source, lines.index(wanted) + 1)
    return None


@per_project
def _sources(project: Project, path: str) -> list[str]:
    """The files that its notice names, and those of the generators that keep a folder."""
    snapshot, text = project.snapshot, glance(project, path)
    named = (word.rstrip("./") for word in _WORD.findall(_notice(text) or ""))
    places = [join(folder, name) for name in (*named, _RULER, _RULESYNC) if name for folder in ancestors(path)]
    places = [_rulesync_source(project, path) or "", *places]
    files = ([one] if snapshot.is_file(one) else snapshot.walk(one) for one in places if one and snapshot.exists(one))
    return [name for name in dict.fromkeys(chain.from_iterable(files)) if snapshot.real(name) != path]
