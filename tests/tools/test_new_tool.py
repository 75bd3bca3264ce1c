"""A tool is one package and one line of the registry."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.support import Executable
from tests.support.agents import hook, page, server
from tests.support.repos import PROJECT, Run

ZEPHYR = {
    "__init__.py": """
from driftgate.model.tool import *

SETTINGS = ".zephyr/settings.json"
TOOL = Tool(
    name="zephyr",
    title="Zephyr",
    instructions=InstructionFacts("ZEPHYR.md", start_names=("AGENTS.md", "ZEPHYR.md")),
    folders={".zephyr": ("skills",)},
    is_measured=True,
    is_compared=True,
    markers=(".zephyr",),
    homes={"hook": SETTINGS, "mcp": SETTINGS},
    files=(FileForm(SETTINGS, ("hook", "mcp"), "every hook and server"),),
    actions={"terminal": ("Bash",)},
    skills=SkillFacts((".zephyr/skills",), required=("name",)),
    hooks=HookFacts({"OnTool": Event("PreToolUse", "action")}, root_variables=("ZEPHYR_ROOT",)),
)
""",
    "skills.py": "from driftgate.formats.frontmatter import STRICT as DIALECT\n",
    "hooks.py": """
from driftgate.tools.reading import files, hooks, matchers

def read(project, tool):
    file = files.at(project, tool, ".zephyr/settings.json")
    dialect = hooks.Dialect(tool.hooks.events, matchers.Syntax(), lambda entry: None)
    entries = hooks.entries(file.settings, dialect)
    return [hooks.build(project, dialect, file, entry, hooks.shell_runs(tool, entry)) for entry in entries]
""",
    "servers.py": "from driftgate.tools.reading.servers import lenient as read\n",
    "writing.py": """
from driftgate.tools.writing.hooks import HookWriter as Hooks
from driftgate.tools.writing.servers import ServerWriter as Servers
""",
}
FILES = {
    ".claude/skills/audit/SKILL.md": page(),
    ".claude/agents/audit.md": page(),
    ".claude/commands/go.md": "Go.\n",
    ".claude/settings.json": hook("PreToolUse", '"$CLAUDE_PROJECT_DIR"/guard.sh', "Bash"),
    ".mcp.json": server(command="db"),
    "guard.sh": Executable(),
    ".zephyr/settings.json": "{}\n",
    "app.py": "",
}


@pytest.fixture
def driftgate(repo, tmp_path):
    """Runs a copy of the package that has the new tool. Its errors tell whether the shortcut was taken."""
    package = shutil.copytree(PROJECT / "hooks/driftgate", tmp_path / "copy/driftgate")
    (package / "tools/zephyr").mkdir()
    for name, text in ZEPHYR.items():
        (package / "tools/zephyr" / name).write_text(text)
    registry = package / "tools/__init__.py"
    registry.write_text(registry.read_text().replace('    "claude",\n', '    "claude",\n    "zephyr",\n'))
    program = (
        "import sys; from driftgate.cli import driftgate; code = driftgate();"
        "print('driftgate.engine' not in sys.modules, file=sys.stderr); sys.exit(code)"
    )

    def run(arguments):
        command, environment = [sys.executable, "-c", program, *arguments.split()], {"PYTHONPATH": str(package.parent)}
        done = subprocess.run(command, cwd=repo.root, env=os.environ | environment, capture_output=True, text=True)
        assert done.returncode in (0, 1), done.stderr
        return Run(done.returncode, done.stdout, done.stderr.strip())

    repo.commit(FILES)
    return run


def test_it_is_checked(repo, driftgate):
    repo.stage({".zephyr/skills/a/SKILL.md": "A\n", ".zephyr/settings.json": hook("OnTool", matcher="Bash")})
    findings = driftgate("check --format json --select skill-not-loaded,hook-never-fires").findings
    assert [(one["level"], one["message"].partition(":")[0]) for one in findings] == [
        ("FAIL", "Zephyr never runs this `OnTool` hook"),
        ("FAIL", "Zephyr skips this skill"),
    ]


def test_it_is_compared_and_ported_in_both_directions(repo, driftgate):
    def states(tool):
        return {row["kind"]: row["platforms"][tool]["state"] for row in driftgate("parity --format json").json["rows"]}

    assert states("zephyr") == {**dict.fromkeys(("skill", "hook", "command", "mcp"), "MISSING"), "agent": "UNSUPPORTED"}
    driftgate("port --all --write")
    assert driftgate("check --format json").alarms == []
    assert json.loads(repo.read(".zephyr/settings.json"))["hooks"] == {
        "OnTool": [{"matcher": "terminal", "hooks": [{"type": "command", "command": '"$ZEPHYR_ROOT"/guard.sh'}]}]
    }

    repo.commit({".claude/settings.json": "{}\n", ".mcp.json": None})
    driftgate("port --all --write")
    assert set(states("claude").values()) == {"OK", "COVERED"}


def test_the_shortcut_knows_what_it_reads(repo, driftgate):
    repo.commit({".zephyr/settings.json": hook("OnTool", "./own.sh"), "own.sh": "", "ZEPHYR.md": "Hello.\n"})
    repo.stage({"app.py": "# one\n"})
    assert [driftgate("check --changed").err for _ in range(2)] == ["False", "True"]
    for change, rule in (
        ({"own.sh": "echo\n"}, "hook-script-not-executable"),
        ({"ZEPHYR.md": "[a](a.md)"}, "link-broken"),
    ):
        repo.stage(change)
        assert rule in driftgate("check --changed").out
