"""Which paths once existed, and where they went."""

from __future__ import annotations

import os
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from zlib import crc32

from driftgate.base.paths import file_name
from driftgate.base.pattern import lazy_regex
from driftgate.base.record import NamedTuple
from driftgate.repo import cache
from driftgate.repo.change import Change, parse_diff
from driftgate.repo.early_git import STAGED, UNTRACKED
from driftgate.repo.git import Git, GitError, decode_path, encode_path
from driftgate.repo.repository import Repository
from driftgate.repo.writer import save_in_cache

# A commit must mean the same on every run for the cache to be right, and replacement refs can change it.
_AS_RECORDED = "--no-replace-objects"
_DELETIONS = ("diff-tree", "--stdin", "-r", "-z", "-c", "--name-only", "--no-renames", "--diff-filter=D")
_COMMITS_FOR_A_PROCESS = 500
_MAX_PROCESSES = 8
_LEFTOVERS = 3
_FEWEST_RETURNS = 3  # two branches may each delete a file
_MAX_REMOVALS = 20
_OFTEN_EMPTY = ("/__init__.py", "/.gitkeep", "/.keep", "/py.typed")
"""Git pairs such a file with any other empty one."""
_MAX_HOPS = 20
_MAX_VERSIONS = 300
_CACHE = "deletions"
_PROMPT_FILES = ("*.md", "*.mdc", "*rules")
_PROGRAM_FILES = ("*.js", "*.mjs", "*.cjs", "*.ts", "*.py", "*.sh", "*.go", "*.rs", "*.rb")
_OLD_BLOB = lazy_regex(r":\d{6} \d{6} (\w+) \w+ [MD]\0([^\0]+)")


class Edit(NamedTuple):
    """One commit."""

    paths: list[str]
    commit: str = ""
    """Empty for what is not committed."""
    parents: str = ""

    @property
    def has_past(self) -> bool:
        return bool(self.parents)


class Moves:
    """Each path that one change removes, with its new name if it is renamed."""

    def __init__(self, new_names: Mapping[str, str | None]) -> None:
        self._new_names = new_names
        self.removed = sorted(new_names)

    @classmethod
    def from_diff(cls, output: bytes) -> Moves:
        return cls(Change(list(parse_diff(output))).removed)

    def removes(self, path: str) -> bool:
        return path in self._new_names or bool(_under(self.removed, path))

    def destination(self, path: str) -> str | None:
        """A file's new name, or the folder to which at least half of a folder's files went."""
        if path in self._new_names:
            return self._new_names[path]
        files = _under(self.removed, path)
        telling = [old for old in files if not old.endswith(_OFTEN_EMPTY)] or files
        inside = [(old[len(path) :], self._new_names[old]) for old in telling]
        votes = Counter(new.removesuffix(rest) for rest, new in inside if new and new.endswith(rest))
        return next((folder for folder, count in votes.most_common(1) if 2 * count >= len(inside)), None)


class Past:
    """Paths that are known to have existed."""

    def __init__(self, paths: Iterable[str]) -> None:
        # `PATH//` and more, sorted, so that a file's records and a folder's both start with `PATH/`.
        self._records = sorted(f"{path}//" for path in paths)
        self.confirmed: set[str] = set()
        """Those that somebody has asked about."""

    def once_had(self, path: str) -> bool:
        """Whether this file was there, or a file in this folder."""
        if _under(self._records, path):
            self.confirmed.add(path)
        return path in self.confirmed

    def files_below(self, folder: str) -> list[str]:
        records = _under(self._records, folder) if folder else self._records
        return list(dict.fromkeys(record.rpartition("//")[0] for record in records))

    def old_versions(self, *places: str) -> list[tuple[str, str]]:
        """Each file at or under these places that a commit edited or deleted, with the blob it had. Newest first."""
        return []

    def last_with(self, path: str) -> str | None:
        """The last commit that had this removed file or folder."""
        return None

    def why_removed(self, path: str) -> str:
        """The message of the commit that removed it."""
        return ""

    def comes_and_goes(self, path: str) -> bool:
        """Whether this file or folder has gone several times, as an inbox or a program's output does."""
        return False

    def prompt_lines(self, commit: str, word: str) -> str:
        """The lines with this word in that commit's Markdown and rule files."""
        return ""

    def programs_naming(self, path: str) -> list[str]:
        """The scripts and modules of the last commit that have this path in their text."""
        return []

    def edits(self, *places: str) -> list[Edit]:
        """The commits that changed something at or under these places. Newest first, after what is not committed."""
        return []

    def authors(self) -> set[str]:
        """The addresses of the people who wrote the latest commits."""
        return set()

    def files_ending_in(self, path: str) -> list[str]:
        """The files at any depth whose last parts are this path."""
        found = sorted(one for one in self._by_name.get(file_name(path), ()) if one.endswith(f"/{path}"))
        self.confirmed.update(found)
        return found

    @cached_property
    def _by_name(self) -> dict[str, set[str]]:
        files: dict[str, set[str]] = {}
        for path in (record.rpartition("//")[0] for record in self._records):
            files.setdefault(file_name(path), set()).add(path)
        return files

    def later_names(self, path: str) -> Iterator[str]:
        """The names that a removed file or folder was given, one rename after another."""
        return iter(())


class History(Past):
    """The deletions in the index and in all ancestors of HEAD. Raises GitError where git lacks their trees."""

    def __init__(self, repository: Repository, git: Git) -> None:
        self._repository = repository
        self._git = git
        self._moves: dict[str, Moves] = {}
        super().__init__(self._staged.removed)
        if repository.head:
            self._records = sorted((*self._up_to_date(repository.head), *self._records))  # as `PATH//TIME COMMIT`

    def later_names(self, path: str) -> Iterator[str]:
        for _ in range(_MAX_HOPS):
            name = self._staged.destination(path)
            if name is None and (commit := self._last_removal(path)) and not self._took_leftovers(commit, path):
                name = self._moves_of(commit).destination(path)
            if name is None:
                return
            yield (path := name)

    def old_versions(self, *places: str) -> list[tuple[str, str]]:
        if not places:
            return []
        edits = ("--raw", "-z", "--no-abbrev", "--no-renames", "--diff-filter=MD")
        log = ("log", "--format=", "--no-show-signature", f"-n{_MAX_VERSIONS}")
        pending = self._git.ask("--literal-pathspecs", "diff-index", *edits, "HEAD", "--", *places)
        outputs = pending, self._logged(*log, *edits, "HEAD", "--", *places)
        return [(path, blob) for output in outputs for blob, path in _OLD_BLOB.findall(output or "")]

    def edits(self, *places: str) -> list[Edit]:
        if not places:
            return []
        log = ("log", "--format=/%H %P", "--no-show-signature", "--root", "--name-only", "-z", "--no-renames")
        questions = (("diff", "--name-only", "-z", "--no-renames", "HEAD"), UNTRACKED)
        edited, new = (self._git.ask("--literal-pathspecs", *one, "--", *places) or "" for one in questions)
        committed = self._logged(*log, "--no-follow", "HEAD", "--", *places)
        entries = (entry.partition("\0") for entry in f"\0/\0{edited}{new}\0{committed}".split("\0/")[1:])
        return [Edit(paths.strip("\n\0").split("\0"), *ids.split(" ", 1)) for ids, _, paths in entries if paths]

    def authors(self) -> set[str]:
        log = self._logged("log", "--format=%aE", "--no-show-signature", f"-n{_MAX_VERSIONS}", "HEAD", "--")
        return {address for address in log.split() if "[bot]" not in address and not address.startswith("noreply@")}

    def last_with(self, path: str) -> str | None:
        if self._staged.removes(path):
            return "HEAD"
        return (commit := self._last_removal(path)) and f"{commit}^"

    def why_removed(self, path: str) -> str:
        commit = None if self._staged.removes(path) else self._last_removal(path)
        return self._logged("log", "--format=%B", "--no-show-signature", "-n1", commit, "--") if commit else ""

    def comes_and_goes(self, path: str) -> bool:
        commits = list(dict.fromkeys(commit for _, commit in sorted(self._removals(path))))[-_MAX_REMOVALS:]
        if len(commits) < _FEWEST_RETURNS:
            return False
        return sum(not self._repository.has(f"{commit}:{path}") for commit in commits) >= _FEWEST_RETURNS

    def prompt_lines(self, commit: str, word: str) -> str:
        question = ("grep", "--no-color", "-hIF", "-e", word, commit, "--", *_PROMPT_FILES)
        name = f"grep-{commit[:12]}-{crc32(encode_path(word)):x}"
        if (known := cache.load(self._repository.git_dir, name)) is None:
            known = encode_path(self._git.ask(_AS_RECORDED, *question) or "")
            save_in_cache(self._repository, name, known)
        return decode_path(known)

    def programs_naming(self, path: str) -> list[str]:
        head = self._repository.head or ""
        question = ("grep", "--no-color", "-lzIF", "-e", path, head, "--", *_PROGRAM_FILES)
        found = self._kept(*question, if_refused="")  # grep fails where it finds nothing
        return [one.removeprefix(f"{head}:") for one in found.split("\0") if one]

    def _logged(self, *question: str) -> str:
        return self._kept("--literal-pathspecs", *question)

    def _kept(self, *question: str, if_refused: str | None = None) -> str:
        """Git's answer about HEAD, which holds for as long as that stays."""
        asked = encode_path("\0".join(question))
        name, key = f"log-{crc32(asked):x}", f"{self._repository.head} ".encode() + asked + b"\n\0"
        if (known := cache.load(self._repository.git_dir, name) or b"").startswith(key):
            return decode_path(known[len(key) :])
        answer = self._git.ask(_AS_RECORDED, *question)
        if (answer := if_refused if answer is None else answer) is not None:
            save_in_cache(self._repository, name, key + encode_path(answer))
        return answer or ""

    @cached_property
    def _staged(self) -> Moves:
        return Moves.from_diff(self._git.run(*STAGED))

    def _removals(self, path: str) -> list[list[str]]:
        """The time and the commit of each deletion at or under this path."""
        return [record.rpartition("//")[2].split(" ") for record in _under(self._records, path) if record[-1] != "/"]

    def _last_removal(self, path: str) -> str | None:
        """The newest commit that deleted this file, or a file in this folder."""
        stamps = self._removals(path)
        return max(stamps, key=lambda stamp: (int(stamp[0] or 0), stamp[1]))[1] if stamps else None

    def _took_leftovers(self, commit: str, folder: str) -> bool:
        """Whether it only removed a folder's last few files, which say nothing of where the rest went."""
        counts = Counter(stamp[1] for stamp in self._removals(folder))
        return counts[commit] <= _LEFTOVERS and 2 * counts[commit] < max(counts.values(), default=0)

    def _moves_of(self, commit: str) -> Moves:
        """Detecting renames is slow, so the walk leaves it until one is asked for."""
        if commit not in self._moves:
            self._moves[commit] = Moves.from_diff(self._renames(commit))
        return self._moves[commit]

    def _renames(self, commit: str) -> bytes:
        if (known := cache.load(self._repository.git_dir, f"renames-{commit}")) is not None:
            return known
        command = (_AS_RECORDED, "diff-tree", "-r", "-z", "--diff-filter=DR", "-l1000")
        try:
            output = self._git.run(*command, "-M", f"{commit}^", commit)
        except GitError:  # a partial clone lacks the old contents, which only exact renames can do without
            return self._git.run(*command, "-M100%", f"{commit}^", commit)
        save_in_cache(self._repository, f"renames-{commit}", output)
        return output

    def _up_to_date(self, head: str) -> list[str]:
        tip, *records = decode_path(cache.load(self._repository.git_dir, _CACHE) or b"").split("\0")
        if tip == head:
            return records
        # After a rebase or on another branch, some cached commits are no longer ours.
        foreign = self._git.ask(_AS_RECORDED, "rev-list", tip, f"^{head}", "--") if tip.isalnum() else None
        if foreign is None:
            records = self._walk(head)
        else:
            dropped = set(foreign.split())
            records = [record for record in records if record[-len(head) :] not in dropped]
            records += self._walk(head, f"^{tip}")
        records.sort()
        save_in_cache(self._repository, _CACHE, encode_path("\0".join((head, *records))))
        return records

    def _walk(self, *revisions: str) -> list[str]:
        from concurrent.futures import ThreadPoolExecutor

        commits = self._git.run(_AS_RECORDED, "rev-list", *revisions, "--").splitlines(keepends=True)
        processes = min(os.cpu_count() or 1, _MAX_PROCESSES)
        size = max(_COMMITS_FOR_A_PROCESS, len(commits) // (2 * processes) + 1)
        shares = [b"".join(commits[start : start + size]) for start in range(0, len(commits), size)]
        with ThreadPoolExecutor(processes) as pool:
            return [record for records in pool.map(self._deletions, shares) for record in records]

    def _deletions(self, commits: bytes) -> list[str]:
        records = []
        output = decode_path(self._git.run(_AS_RECORDED, *_DELETIONS, "--format=/%ct %H", stdin=commits))
        for entry in f"\0{output}".split("\0/")[1:]:  # no path starts with a slash
            stamp, _, paths = entry.partition("\0")
            records += [f"{path}//{stamp}" for path in paths.removeprefix("\n").split("\0") if path]
        return records


def is_cached(repository: Repository) -> bool:
    return not repository.git_dir or os.path.exists(cache.private_path(repository.git_dir, f"cache/{_CACHE}"))


def _under(records: list[str], path: str) -> list[str]:
    return records[bisect_left(records, path + "/") : bisect_left(records, path + "0")]  # "0" follows "/"
