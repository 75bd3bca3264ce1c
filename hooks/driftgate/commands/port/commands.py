"""Commands: Markdown for Claude Code, TOML for Gemini CLI, and a skill for Codex, which has none."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from driftgate import tools as registry
from driftgate.analysis.parity import prompts
from driftgate.analysis.parity.meaning import divergence, slug
from driftgate.analysis.parity.skills import command_name
from driftgate.base.paths import parent
from driftgate.commands.port import Unportable, pages, placeholders, skills
from driftgate.commands.port.draft import Draft, File
from driftgate.commands.port.secrets import refuse_secrets
from driftgate.commands.port.settings import editing
from driftgate.formats import frontmatter, toml_editor
from driftgate.formats.text import decode
from driftgate.model.items import Command, Skill
from driftgate.project import Project

_LONGEST_DESCRIPTION = 200


def add(project: Project, draft: Draft, sources: Sequence[Command], target: str) -> Iterator[str]:
    source = sources[0]
    _check(source)
    prompt = pages.tidy((yield from placeholders.translate(project, source, target)))
    fields = {"description": source.description} if source.description else {}
    carried = {"name", "description", "prompt"}
    if target == "codex":
        folder = f"{_skills_home(project)}/{slug(source.name)}"
        if source.fields.get(skills.ON_REQUEST_KEY) is True:
            draft.create(f"{folder}/{skills.CODEX_SETTINGS}", skills.ONLY_ON_REQUEST)
        fields = {"name": slug(source.name), "description": source.description or _first_line(prompt)}
        path, text = f"{folder}/SKILL.md", pages.page(fields, prompt)
    else:
        stem = f"{registry.facts(target).homes['command']}/{_file_name(source)}"
        if target == "gemini":
            path, text = f"{stem}.toml", toml_editor.pairs({**fields, "prompt": prompt})
        else:
            path, text = f"{stem}.md", pages.page(fields, prompt)
    draft.create(path, File(text.encode()))
    yield from pages.lost_keys(key for key in source.fields if key not in (*carried, skills.ON_REQUEST_KEY))
    yield from pages.lost_links(project, source.body, parent(source.path), parent(path), moves_along=False)


def replace(project: Project, draft: Draft, sources: Sequence[Command], copies: Sequence[Command]) -> Iterator[str]:
    source, copy = sources[0], copies[0]
    _check(source)
    prompt = yield from placeholders.translate(project, source, copy.platform)
    draft.require_held(copy.path)
    if copy.platform == "gemini":
        with editing(draft, copy.path) as editor:
            editor.assign(("prompt",), pages.merged(copy.body, prompt, "\n"))
    else:
        text = decode(draft.read(copy.path) or b"")
        draft.write(copy.path, pages.revised(copy.path, text, frontmatter.CLAUDE, {}, prompt).encode())


def stand_in(project: Project, command: Command) -> Skill | None:
    """The skill that does this command's job in Codex, if it is a text of its own and no other tool's skill too."""
    claudes = {skill.path for skill in registry.skills(project, "claude")}
    for skill in registry.skills(project, "codex"):
        is_own = skill.is_loaded and skill.path not in claudes and command.path not in prompts.targets(project, skill)
        if is_own and command_name(skill.name) == slug(command.name):
            return skill
    return None


def rewrite_stand_in(project: Project, draft: Draft, source: Command, skill: Skill) -> Iterator[str]:
    _check(source)
    prompt = yield from placeholders.translate(project, source, "codex")
    is_described_anew = source.description and divergence(source.description, skill.description)
    fields = {"description": source.description} if is_described_anew else {}
    if not fields and not divergence(prompt, skill.body):
        return
    draft.require_held(skill.path)
    text = decode(draft.read(skill.path) or b"")
    draft.write(skill.path, pages.revised(skill.path, text, frontmatter.CODEX_SKILL, fields, prompt).encode())


def _check(source: Command) -> None:
    if source.defects:
        raise Unportable(f"the frontmatter of {source.path} cannot be read; `driftgate check` says why")
    if not source.body.strip():
        raise Unportable("its prompt is empty")
    refuse_secrets(f"{source.description}\n{source.body}", source.path)


def _skills_home(project: Project) -> str:
    home = skills.home(project, "codex")
    if project.snapshot.real(home) == project.snapshot.real(registry.facts("claude").skills.roots[0]):
        raise Unportable(f"Claude Code reads {home} too, where a skill would hide the command; make it a skill instead")
    return home


def _file_name(source: Command) -> str:
    parts = source.name.split(":")
    if any(part in ("", ".", "..") for part in parts):
        raise Unportable("its name makes no file name; rename it")
    return "/".join(parts)


def _first_line(prompt: str) -> str:
    """What Claude Code shows for a command that has no description."""
    lines = (line.strip().lstrip("#").strip() for line in prompt.split("\n"))
    return next(filter(None, lines), "A command")[:_LONGEST_DESCRIPTION]
