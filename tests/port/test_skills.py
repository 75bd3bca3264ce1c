import os

import pytest

from tests.support import Executable, Link

TIDY = "---\nname: tidy\ndescription: Tidies up.\n---\nSweep.\n"
OURS, THEIRS = ".claude/skills/deploy", ".agents/skills/deploy"


def test_a_copy_has_the_same_bytes_and_modes(shop, ported):
    files = {"SKILL.md": TIDY.replace("\n", "\r\n"), "run.sh": Executable(), "logo.png": b"\x89\0\xff"}
    shop.commit({f".claude/skills/tidy/{name}": content for name, content in files.items()})
    ported("skill tidy")
    contents = shop.contents()
    assert all(contents[f".agents/skills/tidy/{name}"] == contents[f".claude/skills/tidy/{name}"] for name in files)


def test_it_links_where_the_repository_does(shop, ported):
    shop.commit({f"{OURS}/SKILL.md": None}).commit(
        {OURS: Link(f"../../{THEIRS}"), ".agents/skills/tidy/SKILL.md": TIDY}
    )
    ported("skill tidy")
    assert os.readlink(shop.root / ".claude/skills/tidy") == "../../.agents/skills/tidy"


def test_a_project_that_keeps_codex_skills_apart_goes_on_so(repo, ported):
    repo.commit({".codex/skills/old/SKILL.md": TIDY.replace("tidy", "old"), ".claude/skills/tidy/SKILL.md": TIDY})
    ported("--all")
    assert repo.read(".codex/skills/tidy/SKILL.md") == TIDY.encode()
    assert not (repo.root / ".agents").exists()


@pytest.mark.parametrize(
    "text", ["\ufeff" + TIDY, TIDY.replace("name: tidy\n", ""), TIDY.replace("---\nS", "metadata: text\n---\nS")]
)
def test_what_only_claude_would_load_is_adjusted(shop, ported, text):
    shop.commit({".claude/skills/tidy/SKILL.md": text})
    assert "adjusted" in ported("skill tidy").out
    assert shop.check("parity-check").alarms == []


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"SKILL.md": "Sweep.\n"}, "no `description`"),
        ({"SKILL.md": TIDY.replace("tidy", "t" * 65)}, "over 64 characters"),
        ({"SKILL.md": TIDY + "Use subagent_type Explore.\n"}, "lacks `subagent_type`"),
        ({"SKILL.md": TIDY, "run.py": 'API_KEY = "f3a9c1d27be84f60a5d1"\n'}, "credential"),
    ],
)
def test_refusals(shop, refused, files, said):
    shop.commit({f".claude/skills/tidy/{name}": content for name, content in files.items()})
    output = refused("skill tidy")
    assert said in output
    assert "f3a9c1" not in output


def test_losses_are_listed(shop, ported):
    text = TIDY.replace("---\nS", "disable-model-invocation: true\n---\nS") + "See [it](../../agents/auditor.md).\n"
    shop.commit({".claude/skills/tidy/SKILL.md": text})
    assert "`../../agents/auditor.md` leads nowhere" in ported("skill tidy --to codex").out
    assert b"allow_implicit_invocation: false" in shop.read(".agents/skills/tidy/agents/openai.yaml")


def test_replacing_keeps_the_copys_own_keys_words_and_line_ends(shop, ported):
    head = "---\nname: deploy\n# why\nlicense: MIT\ndescription: {}\n---\n\n"
    shop.commit(
        {
            f"{OURS}/SKILL.md": "---\nname: deploy\ndescription: New.\nmodel: opus\n---\nRead CLAUDE.md.\nShip.\n",
            f"{OURS}/run.sh": Executable(),
            f"{THEIRS}/SKILL.md": (head.format(">\n  Old\n  text.") + "Read AGENTS.md.\nWait.\n").replace("\n", "\r\n"),
            f"{THEIRS}/run.sh": "#!/bin/sh\n",
            f"{THEIRS}/old/notes.md": "Old\n",
            f"{THEIRS}/agents/openai.yaml": "policy: {}\n",
        }
    )
    ported("skill deploy --from claude", only_adds=False)
    expected = head.format("New.") + "Read AGENTS.md.\nShip.\n"
    assert shop.read(f"{THEIRS}/SKILL.md").decode() == expected.replace("\n", "\r\n")
    assert sorted(os.listdir(shop.root / THEIRS)) == ["SKILL.md", "agents", "run.sh"]
    assert shop.check("parity-check").alarms == []


@pytest.mark.parametrize("name", ["SKILL.md", "draft.md"])
def test_what_git_does_not_hold_is_not_replaced(shop, refused, name):
    shop.commit({f"{OURS}/new.md": "New\n"}).write({f"{THEIRS}/{name}": TIDY.replace("tidy", "deploy")})
    assert "git does not hold" in refused("skill deploy --from claude")


@pytest.mark.parametrize(("is_edited", "winner"), [(True, b"Shared."), (False, b"Own.")])
def test_from_means_the_edited_copy_or_else_the_tools_own(shop, ported, is_edited, winner):
    text = TIDY.replace("tidy", "deploy")
    shop.commit({".gemini/skills/deploy/SKILL.md": text + "Own.\n"}).stage({f"{THEIRS}/SKILL.md": text + "Shared.\n"})
    if not is_edited:
        shop.commit()
    ported("skill deploy --from gemini", only_adds=False)
    assert winner in shop.read(f"{OURS}/SKILL.md")
    assert shop.check("parity-check").alarms == []
