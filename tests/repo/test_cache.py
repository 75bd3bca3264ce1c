"""Whatever state the cache is in, the findings are those of a run without it."""

import random
import shutil

import pytest

from driftgate.repo import cache
from tests.support.repos import Repo

NAMES = [f"{folder}/page{number}.md" for folder in ("docs", "notes", "web/docs") for number in range(3)]
MENTIONS = {"AGENTS.md": "".join(f"Read `{name}`.\n\n" for name in NAMES)}


def step(repo, dice, number):
    present = [name for name in NAMES if (repo.root / name).exists()]
    name, move = dice.choice(NAMES), dice.random()
    if move < 0.15 and number > 2:
        repo.git("reset", "-q", "--hard", "HEAD~1" if int(repo.git("rev-list", "--count", "HEAD")) > 1 else "HEAD")
    elif name not in present:
        repo.commit({name: f"The text of step {number}, {dice.random()}.\n"})
    elif move < 0.6:
        repo.commit({name: None, f"moved{number}/page.md": repo.read(name)})
    else:
        repo.commit({name: None})


def spoil(folder, dice, foreign):
    for file in sorted(folder.iterdir()):
        content, fate = file.read_bytes(), dice.random()
        if fate < 0.15:
            file.write_bytes(content[: len(content) // 2])
        elif fate < 0.3:
            file.write_bytes(dice.randbytes(len(content)))
        elif fate < 0.4:
            file.write_bytes(foreign)


@pytest.mark.parametrize("seed", range(3))
def test_a_stale_damaged_or_foreign_cache_changes_nothing(repo, tmp_path_factory, seed):
    other = Repo(tmp_path_factory.mktemp("other")).commit({**MENTIONS, **dict.fromkeys(NAMES, "Other.\n")})
    other.commit(dict.fromkeys(NAMES)).check()
    foreign = (other.root / ".git/driftgate/cache/deletions").read_bytes()
    dice, folder, aside = random.Random(seed), repo.root / ".git/driftgate/cache", repo.root / ".git/aside"
    repo.commit({**MENTIONS, **{name: f"The first text of {name}.\n" for name in NAMES[::2]}})
    stale = 0
    for number in range(12):
        step(repo, dice, number)
        with_cache = repo.check().findings
        folder.rename(aside)
        assert repo.check().findings == with_cache
        shutil.rmtree(folder)
        aside.rename(folder)
        spoil(folder, dice, foreign)
        stale += sum(finding["rule"] == "path-stale" for finding in with_cache)
    assert stale > 12


def test_a_cache_that_cannot_be_written_changes_nothing(repo):
    expected = repo.commit({**MENTIONS, NAMES[0]: "A\n"}).commit({NAMES[0]: None}).check().found
    shutil.rmtree(repo.root / ".git/driftgate")
    (repo.root / ".git/driftgate").write_text("in the way")
    assert repo.check().found == expected == ["WARN path-stale AGENTS.md"]


def test_it_does_not_grow_without_bound(repo):
    folder = repo.commit(MENTIONS).root / ".git/driftgate/cache"
    folder.mkdir(parents=True)
    for number in range(cache.MOST_FILES):
        (folder / f"renames-{number}").touch()
    repo.check()
    assert len(list(folder.iterdir())) < 0.6 * cache.MOST_FILES
    assert (folder / "deletions").exists()
