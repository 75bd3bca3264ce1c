"""Files without an entry, and entries without a file."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.analysis.tiers import SHARED, Layout
from driftgate.analysis.tiers.files import DEPLOYING_FOLDERS, TierFile, first_memory, tier_files
from driftgate.analysis.tiers.manifest import Manifest, is_commented_out, manifests, name_on, target_of
from driftgate.base.paths import file_name, parent
from driftgate.base.wording import nearest, quote, shell_word
from driftgate.model.finding import FAIL, WARN, Finding, Span
from driftgate.project import Project, per_project
from driftgate.repo.changeset import Changeset, Splice, spliced
from driftgate.rules.rule import rule

_MAX_GUESSES = 20  # each compares a name with every unlisted file


@rule(WARN)
def manifest_unlisted(project: Project) -> Iterator[Finding]:
    """A file in the shared tier is not in `ai/AGENTS.manifest`, so Codex never sees it.

    Claude gets the tier through links, but Codex only gets what the manifest concatenates. `skills/`, `scripts/`,
    `lib/`, dotfiles and `README.md` are not meant. The fix adds a Markdown file after the other entries from its
    folder; it adds nothing where there are none, or where a comment names the file.

    Example: `ai/rules/naming.md` is added, and the manifest is not changed.

    Remedy: run `manifest-sync`, or add the line where it belongs.
    """
    for layout, manifest in manifests(project):
        moves = _moves(project, layout, manifest)
        names = {moves.get(entry.name, entry.name) for entry in manifest.entries}
        folders = {parent(name) for name in names if name}
        for file in _unlisted(project, layout, manifest):
            if file.name in names:
                continue  # the entry for its old name is about to be rewritten
            doubt = _doubt(project, manifest, file, folders)
            yield Finding(
                file.path,
                "Codex never sees this file: the manifest does not list it",
                doubt or "Run `manifest-sync` to add it.",
                related=(Span(layout.manifest),),
                subject="file",
                fix=None if doubt else _addition(project, layout, manifest, file.name),
            )


@rule(FAIL)
def manifest_missing_target(project: Project) -> Iterator[Finding]:
    """`ai/AGENTS.manifest` lists a file that does not exist.

    The bootstrap script then fails, or builds AGENTS.md without it. An entry that git ignores is private, and is fine.
    The fix follows your change: it rewrites the line after a rename, and drops it when the file is deleted or leaves
    the tier. Any other missing file may be a typo, so its line stays.

    Example: the manifest lists `rules/securty.md`.

    Remedy: correct or remove the line, or `git add` the file.
    """
    snapshot = project.snapshot
    for layout, manifest in manifests(project):
        moves = _moves(project, layout, manifest)
        absent: dict[str, int] = {}
        for name, line in manifest.entries:
            if snapshot.is_missing(target_of(layout, name)) or snapshot.is_folder(target_of(layout, name)):
                absent.setdefault(name, line)
        for count, (name, line) in enumerate(absent.items()):
            target = target_of(layout, name)
            guesses = [file.name for file in _unlisted(project, layout, manifest)] if count < _MAX_GUESSES else []
            following = _following(project, manifest, name, moves[name]) if name in moves else None
            yield Finding(
                snapshot.real(layout.manifest),
                f"{quote(name)} {'is a folder' if snapshot.is_folder(target) else 'does not exist'}, "
                "so AGENTS.md cannot be built from this list",
                "Run `manifest-sync --changed` to follow the change."
                if following
                else _remedy(project, target, name, guesses),
                line,
                related=(Span(target),),
                covers=(target, snapshot.real(target)),
                subject=name,
                fix=following,
            )


def _belongs(file: TierFile) -> bool:
    is_meant = not file.name.startswith(("skills/", *DEPLOYING_FOLDERS)) and file.name != "AGENTS.manifest"
    return is_meant and not (file.is_hidden or file.is_private or file_name(file.name) == "README.md")


@per_project
def _unlisted(project: Project, layout: Layout, manifest: Manifest) -> tuple[TierFile, ...]:
    listed = {project.snapshot.real(target_of(layout, entry.name)) for entry in manifest.entries}
    files: dict[str, TierFile] = {}
    for file in tier_files(project, layout, SHARED):
        if file.path not in listed and _belongs(file):
            files.setdefault(file.path, file)
    return tuple(files.values())


@per_project
def _moves(project: Project, layout: Layout, manifest: Manifest) -> dict[str, str]:
    """The entries whose file the pending change takes away, each with its new name, or "" if the line is to go."""
    change, snapshot = project.change, project.snapshot
    if not change.removed:
        return {}
    before = layout._replace(root=parent(parent(change.old_name(layout.manifest))))
    unlisted = {file.path: file.name for file in _unlisted(project, layout, manifest) if _can_be_listed(file.name)}
    return {
        name: unlisted.get(change.removed[old] or "", "")
        for name, _ in manifest.entries
        if (old := target_of(before, name)) in change.removed and snapshot.is_missing(target_of(layout, name))
    }


def _can_be_listed(name: str) -> bool:
    return name.isprintable() and name_on(name) == name


def _doubt(project: Project, manifest: Manifest, file: TierFile, folders: set[str]) -> str | None:
    if not _can_be_listed(file.name):
        return "Rename the file: a line of the manifest cannot hold this name."
    if is_commented_out(project, manifest, file.name):
        return "A comment in the manifest names it: list it again, or move the file out of the shared tier."
    if not file.is_markdown:
        return f"Add {quote(file.name)} to the manifest if Codex is to read it, or move it to a skill or `lib/`."
    if parent(file.name) not in folders:
        return f"Add {quote(file.name)} to the manifest where it belongs: no other entry is from its folder."
    return None


def _addition(project: Project, layout: Layout, manifest: Manifest, name: str) -> Changeset:
    splices = manifest.lead_memory_with(name) if name == first_memory(project) else manifest.add(name)
    return manifest.fix(f"Added it to {layout.manifest}.", splices)


def _following(project: Project, manifest: Manifest, old: str, new: str) -> Changeset:
    if not new:
        return manifest.fix("Dropped the line.", manifest.drop(old))
    first, splices = first_memory(project), manifest.rename(old, new)
    # In its old place, the new name may have broken the order of the memory entries.
    if (new == first or parent(new) != parent(old)) and new.startswith("memory/"):
        renamed = Manifest(manifest.path, spliced(splices))
        if renamed.lists(first) and (moves := renamed.lead_memory_with(first)):
            splices = [Splice(manifest.path, manifest.content, 0, len(manifest.content), spliced(moves))]
    return manifest.fix(f"Rewrote the line as {quote(new)}.", splices)


def _remedy(project: Project, target: str, name: str, unlisted: list[str]) -> str:
    if project.snapshot.is_folder(target):
        return "List its files one by one."
    if project.snapshot.is_unadded(target):
        return f"Run `git add {shell_word(target)}`, or ignore the file if it is private."
    guess = nearest(name, unlisted, cutoff=0.8)
    return f"Did you mean {quote(guess)}? Correct or remove the line." if guess else "Correct or remove the line."
