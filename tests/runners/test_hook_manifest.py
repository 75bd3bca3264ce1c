import re

import pytest
import tomli
import yaml

from driftgate.rules import HOOKS
from scripts.generate_hook_manifest import MANIFEST, render
from tests.support.repos import PROJECT

DECLARED = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())
FILES = re.compile(DECLARED[0]["files"])


def test_every_hook_is_declared_scripted_and_documented():
    scripts = tomli.loads((PROJECT / "pyproject.toml").read_text())["project"]["scripts"]
    assert [hook["id"] for hook in DECLARED] == ["driftgate", *HOOKS] == list(scripts)
    assert all(f"`{hook}`" in (PROJECT / "README.md").read_text() for hook in scripts)
    assert all("--changed" in hook["entry"] and hook["always_run"] and hook["types"] == [] for hook in DECLARED)


@pytest.mark.parametrize(
    "path",
    [
        "AGENTS.md",
        "web/CLAUDE.local.md",
        ".claude/skills",
        ".claude/skills/linked",
        ".claude/skills/a/SKILL.md",
        ".claude/skills/a/skill.md",
        "skills/a/SKILL.md",
        ".codex/agents/deep/a.toml",
        ".clinerules",
        ".github/hooks/a.json",
        "packages/a/package.json",
        "dot_config/ai/AGENTS.manifest",
        "ai/PERSONAL.md",
        "codex/config.toml.template",
    ],
)
def test_agent_configuration_is_passed(path):
    assert FILES.search(path)


@pytest.mark.parametrize(
    "path",
    ["README.md", "src/ai/model.py", ".claude/skills/a/notes.md", "ai/skills/a/notes.md", ".github/workflows/ci.yml"],
)
def test_other_files_are_not_passed(path):
    assert not FILES.search(path)


def test_the_pattern_is_current():
    assert MANIFEST.read_text("utf-8") == render(), "run `python scripts/generate_hook_manifest.py`"
