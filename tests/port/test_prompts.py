"""Subagents and commands."""

import pytest
import tomli
import yaml

from tests.support import Link

GEMINI_AGENT = ".gemini/agents/scout.md"


def agent(extra="", body="Look around.\n"):
    return f"---\nname: scout\ndescription: Scouts.\n{extra}---\n{body}"


def fields(repo, path):
    return yaml.safe_load(repo.read(path).decode().split("---\n")[1])


@pytest.mark.parametrize(
    ("extra", "tools", "said"),
    [
        ("", None, ""),
        ("tools: Read, MultiEdit, mcp__db, mcp__web__get\n", ["read_file", "replace", "mcp_db_*", "mcp_web_get"], ""),
        ("tools: Read, LSP\n", ["read_file"], "runs without `LSP`"),
        ("tools: Bash(git diff *)\n", ["run_shell_command"], "WIDER"),
        ("tools: Read, Write\ndisallowedTools: Write\n", ["read_file"], ""),
    ],
)
def test_tools_for_gemini(shop, ported, extra, tools, said):
    shop.commit({".claude/agents/scout.md": agent(extra)})
    output = ported("agent scout --to gemini").out
    assert fields(shop, GEMINI_AGENT).get("tools") == tools
    assert said in output
    assert ("WIDER" in output) == (said == "WIDER")


def test_denied_tools_stay_denied(shop, ported):
    shop.commit({".claude/agents/scout.md": agent("disallowedTools: Write, Edit\n")})
    assert "WIDER" in ported("agent scout").out  # for Codex
    tools = fields(shop, GEMINI_AGENT)["tools"]
    assert "read_file" in tools
    assert not {"write_file", "replace", "*"} & set(tools)


@pytest.mark.parametrize(
    ("files", "target", "said"),
    [
        ({".claude/agents/scout.md": agent(body="")}, "codex", "no instructions"),
        ({".claude/agents/scout.md": agent(body="Use ${HOME}.\n")}, "gemini", "`${HOME}`"),
        ({".claude/agents/scout.md": agent("tools: LSP\n")}, "gemini", "none of the tools"),
        ({GEMINI_AGENT: "---\nname: scout\nagent_card_url: https://a.invalid\n---\n"}, "claude", "remote agent"),
        ({".claude/agents/scout.md": agent(), GEMINI_AGENT: "A note.\n"}, "gemini", "is there already"),
        (
            {".claude/agents/scout.md": agent("skills: [scout]\n"), ".claude/skills/scout/SKILL.md": agent()},
            "codex",
            "would fail agent-skill-missing",
        ),
    ],
)
def test_agent_refusals(shop, refused, files, target, said):
    shop.commit(files)
    assert said in refused(f"agent scout --to {target}")


def test_replacing_an_agent_keeps_its_own_keys(shop, ported):
    codex = '# ours\nname = "scout"\ndescription = "Scouts."  # short\ndeveloper_instructions = {}\nmodel = "x"\n'
    gemini = agent("model: flash\ntemperature: 0.1\n", "{}\n")
    shop.commit(
        {
            ".claude/agents/scout.md": agent("color: red\n", "New.\n"),
            ".codex/agents/scout.toml": codex.format('"Old."'),
            GEMINI_AGENT: gemini.format("Old."),
        }
    )
    ported("agent scout --from claude", only_adds=False)
    assert shop.read(".codex/agents/scout.toml").decode() == codex.format('"""\nNew.\n"""')
    assert shop.read(GEMINI_AGENT).decode() == gemini.format("New.")


def test_a_stub_gives_way_to_what_it_points_to(shop, ported):
    stub = 'name = "scout"\ndescription = "Scouts."\ndeveloper_instructions = "Follow .claude/agents/scout.md."\n'
    shop.commit({".claude/agents/scout.md": agent(), ".codex/agents/scout.toml": stub})
    ported("agent scout --from codex")
    assert shop.read(GEMINI_AGENT).endswith(b"Look around.\n")


def test_placeholders(shop, ported):
    shop.commit({".claude/commands/git/why.md": "# Why\nSee !`git log` and @Makefile, ask @team: $ARGUMENTS, $1\n"})
    assert "`$1` is left as written" in ported("command git:why").out
    prompt = tomli.loads(shop.read(".gemini/commands/git/why.toml").decode())["prompt"]
    assert prompt == "# Why\nSee !{git log} and @{Makefile}, ask @team: {{args}}, $1\n"
    assert fields(shop, ".agents/skills/git-why/SKILL.md") == {"name": "git-why", "description": "Why"}
    assert b"$ARGUMENTS" not in shop.read(".agents/skills/git-why/SKILL.md")


@pytest.mark.parametrize(
    ("files", "target"),
    [
        ({".claude/commands/why.md": "In JSX write !{ready}.\n"}, "gemini"),
        ({".gemini/commands/why.toml": 'prompt = "Never type !`rm -r x` here."\n'}, "claude"),
    ],
)
def test_text_never_becomes_a_shell_command(shop, refused, files, target):
    shop.commit(files)
    assert "as a shell command" in refused(f"command why --to {target}")


def test_a_commands_skill_is_written_anew_only_on_request(shop, ported):
    shop.commit({".claude/commands/why.md": "---\ndescription: Why.\n---\nOld.\n"})
    ported("command why")
    shop.commit({".claude/commands/why.md": "---\ndescription: Why.\n---\nNew.\n"})
    assert "--to codex" in ported("command why --from claude", only_adds=False).out
    assert shop.read(".agents/skills/why/SKILL.md").endswith(b"Old.\n")
    ported("command why --from claude --to codex", only_adds=False)
    assert shop.read(".agents/skills/why/SKILL.md").endswith(b"\nNew.\n")


def test_replacing_tools_keeps_those_that_the_source_cannot_name(shop, ported):
    gemini = agent("tools: [read_file, list_directory]\n")
    shop.commit({".claude/agents/scout.md": agent("tools: Read, Bash\n"), GEMINI_AGENT: gemini})
    assert "WIDER" in ported("agent scout --from claude --to gemini", only_adds=False).out
    assert fields(shop, GEMINI_AGENT)["tools"] == ["read_file", "run_shell_command", "list_directory"]


def test_a_skill_for_codex_never_hides_the_command_in_claude(repo, refused):
    skills = {".claude/skills/scout/SKILL.md": agent(), ".agents/skills": Link("../.claude/skills")}
    repo.commit({**skills, ".claude/commands/why.md": "Explain $ARGUMENTS.\n"})
    assert "hide the command" in refused("command why --to codex")
