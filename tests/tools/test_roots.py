"""The readers and the comparison work in any root."""

import pytest

from driftgate import engine
from driftgate.model.root import TOP, Root
from driftgate.rules import entries
from tests.support import Repo, layout
from tests.support.agents import CLAUDE_SETTINGS, CODEX_CONFIG, GEMINI_SETTINGS, codex_agent, hook, page, server

KIT = Root("packages/skills-kit", "package")
FAULTS = {
    ".claude/skills/lower/skill.md": page(name="lower"),
    ".claude/skills/own/SKILL.md": page(name="own"),
    ".claude/skills/both/SKILL.md": page(name="both"),
    ".agents/skills/both/SKILL.md": page(name="both") + "And more.\n",
    ".gemini/skills/apart/SKILL.md": page(name="apart"),
    ".claude/agents/audit.md": page("skills: [apart]", "allowed-tools: Read"),
    ".gemini/agents/audit.md": page("color: red"),
    ".codex/agents/stray.md": page(),
    ".codex/roles/a.toml": codex_agent("tools = []"),
    CODEX_CONFIG: '[agents.a]\ndescription = "A."\nconfig_file = "roles/a.toml"\n',
    ".codex/hooks.json": "{,}",
    CLAUDE_SETTINGS: hook("Stop", '"$CLAUDE_PROJECT_DIR"/plain.sh; ./gone.sh', beside={"mcpServers": {"a": {}}}),
    GEMINI_SETTINGS: hook("BeforeTool", matcher="Bash"),
    ".mcp.json": server(command="node", args=["gone.js"]),
    "plain.sh": "",
}


def findings(repo, root):
    with repo.project() as project:
        results = engine.run(project, entries(["parity-check"])).results
    assert all(span.path.startswith(root.path) for result in results for span in result.finding.places)
    told = ((one.rule, one.level, one.finding.places, one.finding.message, one.finding.label) for one in results)
    return [repr(one).replace(root.place(""), "") for one in told]


@pytest.mark.parametrize("name", ["three-tools", "every-key", "claude-only"])
def test_a_moved_fixture_gives_the_same_findings(tmp_path, name):
    files = {**layout(name), **FAULTS, ".driftgate.toml": ""}
    top = findings(Repo(tmp_path / "top").stage(files), TOP)
    assert len(top) > 10
    assert findings(Repo(tmp_path / "moved").stage({KIT.place(path): one for path, one in files.items()}), KIT) == top
