"""Whatever a user has made of a file, a fix keeps what they wrote."""

from random import Random

import pytest

from fuzz import grammars
from fuzz.mutation import mutate
from tests.dropins.bundles import DEST, KERF, NEW, OLD
from tests.support import layout

TIERS = layout("tiers")
MANIFEST = "ai/AGENTS.manifest"


@pytest.mark.parametrize("seed", range(3))
def test_a_drop_in_keeps_the_user_s_part_and_an_edited_section(repo, seed):
    random = Random(seed)
    repo.commit({**KERF, DEST: OLD})
    updates = 0
    for _ in range(8):
        ours = mutate("Our notes.\n", grammars.MARKDOWN.fragments, random)
        section = random.choice((OLD, mutate(OLD, grammars.MARKDOWN.fragments, random)))
        before = (section + ours).encode()
        repo.write({DEST: before}).check("dropin-fix")
        after = repo.read(DEST)
        if after != before:
            updates += 1
            assert after.endswith(ours.encode())
            backups = [path.read_bytes() for path in repo.root.glob(".git/driftgate/backups/*/*")]
            assert before in backups or after == before.replace(OLD.encode(), NEW.encode(), 1)
    assert updates


@pytest.mark.parametrize("seed", range(3))
def test_a_manifest_keeps_every_line_but_the_repeats(repo, seed):
    random = Random(seed)
    repo.commit({**TIERS, "ai/rules/new.md": "New.\n"})
    updates = 0
    for _ in range(8):
        before = mutate(TIERS[MANIFEST], grammars.MANIFEST.fragments, random) + "\nrules/git.md\n"
        repo.write({MANIFEST: before}).check("manifest-sync")
        after = repo.read(MANIFEST).decode()
        updates += after != before
        assert set(before.split("\n")) - set(after.split("\n")) <= {"rules/git.md"}
    assert updates
