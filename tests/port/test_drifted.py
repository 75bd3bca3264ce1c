"""`port --drifted`: all the copies that `check` warns of, in one command."""

import pytest

from tests.support.agents import page

NAMES = ("a", "b", "c", "d")


def skill(home, name, extra=""):
    return {f"{home}/skills/{name}/SKILL.md": page(name=name) + extra}


@pytest.fixture
def drifted(repo):
    repo.stage({".codex/config.toml": "", **skill(".claude", "alone")})
    for name in (*NAMES, "meant"):
        repo.stage(skill(".claude", name) | skill(".agents", name))
    repo.commit()
    for name in (*NAMES, "meant"):
        repo.stage(skill(".claude", name, "Sign it.\n"))
    repo.commit().run("driftgate allow skill-drifted meant --reason Meant")
    return repo.commit()


def test_it_replaces_what_is_warned_of_and_adds_nothing(drifted, ported):
    assert "`driftgate port skill --drifted --from " in drifted.run("driftgate check").out
    before = drifted.contents()
    ported("skill --drifted --from claude", only_adds=False)
    changed = {path for path, file in drifted.contents().items() if before.get(path) != file}
    assert changed == {f".agents/skills/{name}/SKILL.md" for name in NAMES}
    assert drifted.read(".agents/skills/a/SKILL.md").decode().endswith("Sign it.\n")


def test_it_spares_an_edit_that_git_does_not_hold(drifted):
    drifted.write(skill(".agents", "a", "Mine.\n"))
    assert "would be lost" in drifted.run("driftgate port --drifted --from claude --write").out
    assert drifted.read(".agents/skills/a/SKILL.md").decode().endswith("Mine.\n")


def test_all_points_to_it(drifted):
    assert "`--drifted --from TOOL`" in drifted.run("driftgate port skill --all --from claude").out


@pytest.mark.parametrize("arguments", ["--drifted", "--drifted --all --from claude", "skill a --drifted --from claude"])
def test_it_needs_a_source_and_stands_alone(drifted, arguments):
    run = drifted.run(f"driftgate port {arguments}")
    assert (run.code, "--drifted" in run.err) == (2, True)
