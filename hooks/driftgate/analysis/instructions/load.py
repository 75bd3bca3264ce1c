"""What each tool loads, and what that costs at the start of every conversation."""

from __future__ import annotations

from driftgate.analysis.instructions.imports import Reached, reach
from driftgate.analysis.instructions.settings import codex_byte_cap, codex_names, gemini_names
from driftgate.analysis.instructions.sources import CLAUDE_FALLBACKS, CLAUDE_NAMES, COPILOT_FILE, Source, rule_files
from driftgate.analysis.instructions.tools import tools_in_use
from driftgate.base.paths import ancestors, join
from driftgate.base.record import NamedTuple
from driftgate.project import Project, per_project
from driftgate.project.documents import count_lines, document, text, without_comments

_TOKENS_PER_LINE = 4
_START_NAMES = {
    "cursor": ("AGENTS.md", "CLAUDE.md", ".cursorrules"),
    "copilot": (COPILOT_FILE, "AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md"),
    "cline": ("AGENTS.md", ".clinerules", ".cursorrules", ".windsurfrules"),
    "windsurf": ("AGENTS.md", ".windsurfrules"),
}


class LoadedFile(NamedTuple):
    path: str
    tokens: int
    via: tuple[str, ...]
    """The links and importers that bring it in."""


class Load(NamedTuple):
    tool: str
    files: tuple[LoadedFile, ...]
    """The largest first."""

    @property
    def tokens(self) -> int:
        return sum(file.tokens for file in self.files)


@per_project
def claude_files(project: Project, folder: str) -> tuple[str, ...]:
    """A folder's CLAUDE.md files that switch AGENTS.md off. An empty or comment-only one does not."""
    names = (join(folder, name) for name in CLAUDE_NAMES)
    return tuple(name for name in names if project.snapshot.is_file(name) and not _is_blank(project, name))


def _is_blank(project: Project, name: str) -> bool:
    content = text(project, name)
    if content is None or content.lstrip("\ufeff \t\r\n")[:1] not in ("", "<", "-"):
        return False
    return not _sent_text(project, "claude", name).strip()


def folder_names(project: Project, tool: str, folder: str) -> tuple[str, ...]:
    """The instruction files that Claude Code, Codex or Gemini CLI reads for exactly this folder."""
    if tool == "claude":
        if any(claude_files(project, above) for above in (folder, *ancestors(folder))):
            return claude_files(project, folder)
        candidates: tuple[str, ...] = CLAUDE_FALLBACKS
    else:
        candidates = codex_names(project, folder) if tool == "codex" else gemini_names(project)
    present = tuple(path for name in candidates if project.snapshot.is_file(path := join(folder, name)))
    return present[:1] if tool == "codex" else present


@per_project
def loads(project: Project) -> tuple[Load, ...]:
    """For each tool in use that loads anything. Where there is only an AGENTS.md, Codex stands for its readers."""
    measured = (_load(project, tool) for tool in tools_in_use(project) or ("codex",))
    return tuple(load for load in measured if load.files)


def _load(project: Project, tool: str) -> Load:
    files, seen = [], set()
    for file in _start_files(project, tool):
        content = _sent_text(project, tool, file.name)
        # Cursor and Copilot drop a second copy of the same text.
        identity = content if tool in ("cursor", "copilot") else file.path
        if content and identity not in seen:
            seen.add(identity)
            link = (file.name,) if file.name != file.path else ()
            files.append(LoadedFile(file.path, _estimate(project, content), (*link, *file.via)))
    return Load(tool, tuple(sorted(files, key=lambda file: (-file.tokens, file.path))))


def _start_files(project: Project, tool: str) -> list[Reached]:
    snapshot = project.snapshot
    rules = [rule for rule in rule_files(project) if rule.tool == tool and not rule.folder]
    if tool in ("claude", "gemini"):
        # What a scoped rule imports loads at start anyway.
        reached = reach(project, tool, (*folder_names(project, tool, ""), *(rule.name for rule in rules)))
        waiting = {rule.path for rule in rules if not is_always(project, rule)}
        return [file for file in reached.values() if file.path not in waiting]
    names = folder_names(project, tool, "") if tool == "codex" else filter(snapshot.is_file, _START_NAMES[tool])
    always = (rule.name for rule in rules if is_always(project, rule))
    return [Reached(name, snapshot.real(name), ()) for name in (*names, *always)]


def is_always(project: Project, rule: Source) -> bool:
    from driftgate.analysis.instructions.rule_scopes import rule_scope

    scope = rule_scope(project, rule)
    return scope is not None and scope.is_always


def _sent_text(project: Project, tool: str, name: str) -> str:
    markdown = document(project, name)
    if markdown is None:
        return ""
    if tool == "claude":
        return without_comments(markdown) if name.endswith(".md") else markdown.text
    if tool == "codex":
        return markdown.text.encode()[: codex_byte_cap(project)].decode(errors="ignore")
    return markdown.text if tool == "gemini" else markdown.text[markdown.body_start :]


def _estimate(project: Project, content: str) -> int:
    budgets = project.config.budgets
    if budgets.token_estimate == "lines":
        return count_lines(content) * _TOKENS_PER_LINE
    return max(round(len(content) / budgets.characters_per_token), 1)
