import pytest

from tests.support.agents import found, page

AGENT = ".claude/agents/audit.md"
RUN, WRITE = "1. Run `git diff`.", "- **Write** the report to `audit.md`."
CALL = "Use `mcp__db__query` for the totals."


@pytest.mark.parametrize(
    ("lines", "text", "needed"),
    [
        (["tools: Read, Grep"], RUN, "Bash"),
        (["tools: Read, Grep"], WRITE, "Write"),
        (["tools: Read, Bash"], CALL, "mcp__db"),
        (["tools: Read, mcp__docs__search"], CALL, "mcp__db"),
        (["tools: Read"], '```\nmcp__db__query table="orders"\n```', "mcp__db"),
        (["tools: Read"], "Never use `mcp__db__drop`.\n\n```\nmcp__db__drop\n```", None),
        (["tools: Read"], f"Suggest these next steps:\n\n{RUN}\n{WRITE}", None),
        (["tools: Read"], f"Suggest these next steps:\n\n- Rest.\n\nYour own:\n\n{RUN}", "Bash"),
        ([], f"{RUN}\n{WRITE}\n{CALL}", None),
        (["tools: Read, Bash(git *)"], f"{RUN}\n{WRITE}", None),
        (["tools: Read, Edit"], WRITE, None),
        (["tools: Read", "memory: project"], WRITE, None),
        (["tools: Read, Agent"], RUN, None),
        (["tools: Read, mcp__db"], CALL, None),
        (["tools: Read, mcp__plugin_kit_db__query"], CALL, None),
        (["tools: Read"], f"Answer in this form:\n\n```\n{RUN}\n```", None),
        (["tools: Read"], f"You cannot run anything. Tell the user:\n\n{RUN}", None),
        (["tools: Read"], "Check that they run `make test`, and never call mcp__db__query.", None),
    ],
)
def test_an_order_that_the_tools_rule_out(repo, lines, text, needed):
    findings = found(repo.stage({AGENT: page(*lines) + text}), "agent-lacks-tool")
    assert [one["remedy"].partition(" to ")[0] for one in findings] == ([f"Add `{needed}`"] if needed else [])


def test_the_line_is_the_steps_after_a_sample(repo):
    repo.stage({AGENT: page("tools: Read") + f"```\na\nb\n```\n{RUN}"})
    assert [one["line"] for one in found(repo, "agent-lacks-tool")] == [12]
