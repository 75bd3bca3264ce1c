"""Porting there and back keeps the meaning. The files are written and read here by other parsers than driftgate's."""

import json
import shlex
import tempfile

import tomli
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import Executable, Repo

ODD = [
    '"',
    "'",
    '"""',
    "'''",
    "\\",
    "\\n",
    "\\u00e9",
    "---",
    "\n---\n",
    "\n",
    "\n\n",
    "\t",
    ": ",
    " #",
    "é",
    "語",
    "🙂",
]
ODD += ["\u2028", "\x1b", "\x7f", "\x85", "- ", "[", "{", "}", "*", "&", "%", "|", "yes", "12", "word", " "]
TEXT = st.lists(st.sampled_from(ODD), min_size=1, max_size=8).map("".join).map(str.strip).filter(bool)
TOOLS = st.lists(st.sampled_from(["Read", "Grep", "Bash", "Write", "mcp__db__run"]), min_size=1, unique=True)
SERVERS = st.fixed_dictionaries(
    {"command": st.just("db"), "args": st.lists(TEXT, min_size=1, max_size=2), "timeout": st.sampled_from([500, 9000])},
    optional={"env": st.fixed_dictionaries({"A": TEXT, "B": st.just("${B}")})},
) | st.fixed_dictionaries(
    {
        "type": st.just("http"),
        "url": st.just("https://db.example.invalid/mcp"),
        "headers": st.fixed_dictionaries({"X-A": TEXT}, optional={"Authorization": st.just("Bearer ${T}")}),
    }
)
HOOKS = st.tuples(
    st.sampled_from([("PreToolUse", "Bash"), ("PostToolUse", "Edit|Write"), ("SessionStart", "resume"), ("Stop", "")]),
    TEXT,
    st.integers(1, 600),
)
AGENT, COMMAND, SKILL = ".claude/agents/a.md", ".claude/commands/n/c.md", ".claude/skills/s/SKILL.md"


def page(fields, body):
    head = "".join(f"{key}: {yaml.dump(value, default_style=chr(34), width=9999)}" for key, value in fields.items())
    return "---\n" + head.replace("---", "\\x2d\\x2d\\x2d") + f"---\n{body}\n"


def read_page(repo, path):
    head, _, body = repo.read(path).decode().removeprefix("---\n").partition("\n---\n")
    return yaml.safe_load(head), body.strip()


@settings(derandomize=True, max_examples=20, deadline=None, database=None)
@given(st.sampled_from(["codex", "gemini"]), TEXT, TEXT, TOOLS, SERVERS, HOOKS)
def test_there_and_back(tool, description, body, tools, server, hook):
    (event, matcher), argument, timeout = hook
    handler = {"type": "command", "command": f'"$CLAUDE_PROJECT_DIR"/x.sh {shlex.quote(argument)}', "timeout": timeout}
    hooks = {"hooks": {event: [{**({"matcher": matcher} if matcher else {}), "hooks": [handler]}]}}
    agent = {"name": "a", "description": description, "tools": ", ".join(tools)}
    prompt = f"{body} $ARGUMENTS !`date` @x.sh"
    files = {
        AGENT: page(agent, body),
        SKILL: page({"name": "s", "description": description}, body),
        ".claude/settings.json": json.dumps(hooks),
        ".mcp.json": json.dumps({"mcpServers": {"db": server}}),
    }
    if tool == "gemini":  # Codex gets a skill, and gives one back
        files[COMMAND] = page({"description": description}, prompt)
    with tempfile.TemporaryDirectory() as folder:
        repo = Repo(folder).stage({"x.sh": Executable(), **files})
        there = repo.run(f"driftgate port --all --to {tool} --write")
        assert "refused" not in there.out
        if tool == "codex":
            written = tomli.loads(repo.read(".codex/agents/a.toml").decode())
            assert (written["description"], written["developer_instructions"]) == (description, f"{body}\n")
            del agent["tools"]
            assert "WIDER" in there.out
        back = repo.stage(dict.fromkeys(files)).run("driftgate port --all --to claude --write")
        assert "refused" not in back.out
        assert read_page(repo, AGENT) == (agent, body)
        assert read_page(repo, SKILL) == ({"name": "s", "description": description}, body)
        assert json.loads(repo.read(".claude/settings.json")) == hooks
        assert json.loads(repo.read(".mcp.json")) == {"mcpServers": {"db": server}}
        if tool == "gemini":
            assert read_page(repo, COMMAND) == ({"description": description}, prompt)
