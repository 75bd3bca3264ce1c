"""A set of paths that can tell a footprint each question that it is asked."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from typing import TypeVar

from driftgate.base.paths import join
from driftgate.repo.footprint import key

Answer = TypeVar("Answer")


class PathSet:
    """A question is noted as a fragment that the `footprint.key` of every path with a bearing on the answer holds."""

    def __init__(self, paths: Collection[str] = frozenset(), questions: set[str] | None = None) -> None:
        self._paths = paths
        self._questions = questions
        self.has_said_yes = False

    def __bool__(self) -> bool:
        return bool(self._paths)

    def __contains__(self, path: object) -> bool:
        if self._questions is not None:
            self._questions.add(key(str(path)))
        return self._told(path in self._paths)

    def __iter__(self) -> Iterator[str]:
        return iter(self.below(""))

    def may_have(self, test: Callable[[str], bool]) -> bool:
        """Only for skipping work: a footprint cannot hold a test, so under one the work is never skipped."""
        return self._questions is not None or any(map(test, self._paths))

    def below(self, folder: str) -> list[str]:
        """Sorted."""
        self._note(key(join(folder, ""))[:-1])
        return self._told(self._sorted[slice(*self._span(folder))])

    def holds(self, folder: str) -> bool:
        """Whether anything is under this folder."""
        paths, prefix = self._sorted, join(folder, "")
        index = bisect_left(paths, prefix)
        answer = index < len(paths) and paths[index].startswith(prefix)
        if self._questions is not None:
            self._questions.add(key(paths[index]) if answer else key(prefix)[:-1])
        return self._told(answer)

    def children(self, folder: str) -> list[str]:
        """The sorted names directly in a folder."""
        prefix, names = join(folder, ""), set()
        self._note(key(prefix)[:-1])
        index, end = self._span(folder)
        while index < end:
            name, is_folder, _ = self._sorted[index][len(prefix) :].partition("/")
            names.add(name)
            index = self._span(prefix + name)[1] if is_folder else index + 1
        return sorted(names)

    def ending_in(self, *endings: str) -> list[str]:
        """Each path is read with a leading `/`, so `/AGENTS.md` finds that name at any depth."""
        return sorted({path for ending in endings for path in self.containing(f"{ending}\0")})

    def containing(self, fragment: str) -> Iterator[str]:
        self._note(fragment)
        listing, end = self._listing, 0
        while (hit := listing.find(fragment, end + 1)) >= 0:
            start, end = listing.rfind("\0", 0, hit), listing.index("\0", hit)
            yield self._told(listing[start + 2 : end])

    def noting(self, questions: set[str]) -> PathSet:
        return PathSet(self._paths, questions)

    def _told(self, answer: Answer) -> Answer:
        if answer:
            self.has_said_yes = True
        return answer

    def _note(self, fragment: str) -> None:
        if self._questions is not None:
            self._questions.add(fragment)

    def _span(self, folder: str) -> tuple[int, int]:
        if not folder:
            return 0, len(self._sorted)
        return bisect_left(self._sorted, folder + "/"), bisect_left(self._sorted, folder + "0")  # "0" follows "/"

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self._paths)

    @cached_property
    def _listing(self) -> str:
        # One search through one string is many times faster than a loop over 100,000 paths.
        return "\0/" + "\0/".join(self._sorted) + "\0" if self._paths else ""
