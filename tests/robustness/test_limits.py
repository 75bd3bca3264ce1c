"""Past a limit, a file costs one warning and next to no memory or time."""

import json
import subprocess
import sys

import pytest

from driftgate.base.errors import MAX_BYTES
from tests.support import Run, layout

resource = pytest.importorskip("resource")

SHOP = layout("three-tools")
SKILL, AGENT = ".claude/skills/deploy/SKILL.md", ".gemini/agents/auditor.md"
DEPTH = 500_000
ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


def page(block):
    return f"---\nname: deploy\ndescription: Deploys.\n{block}\n---\n"


PAST_A_LIMIT = {
    "large instructions": ("AGENTS.md", "a" * (MAX_BYTES + 1), "4 MiB"),
    "large skill": (SKILL, page("") + "a" * MAX_BYTES, "4 MiB"),
    "large JSON": (".mcp.json", " " * MAX_BYTES + "{}", "4 MiB"),
    "deep JSON": (".claude/settings.json", "[" * DEPTH, "200 levels"),
    "deep TOML arrays": (".codex/config.toml", "a = " + "[" * DEPTH, "200 levels"),
    "deep TOML keys": (".codex/config.toml", "a." * DEPTH + "a = 1", "200 levels"),
    "deep TOML tables": (".codex/agents/auditor.toml", "[" + "a." * DEPTH + "a]", "200 levels"),
    "deep YAML brackets": (SKILL, page("a: " + "[" * DEPTH), "200 levels"),
    "deep YAML lists": (AGENT, page("a:\n" + "- " * DEPTH), "200 levels"),
    "aliases": (AGENT, page(ALIASES), "aliases"),
}


def capped(repo, *flags):
    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
        if sys.platform == "linux":
            resource.setrlimit(resource.RLIMIT_AS, (300 * 2**20, 300 * 2**20))

    command = [sys.executable, "-m", "driftgate", "check", "--format=json", *flags]
    done = subprocess.run(command, cwd=repo.root, capture_output=True, text=True, preexec_fn=cap)
    assert done.returncode in (0, 1), done.stderr
    return Run(done.returncode, done.stdout, done.stderr)


@pytest.mark.parametrize("case", PAST_A_LIMIT)
def test_one_warning_in_the_work_tree_and_none_from_a_parent(repo, case):
    path, content, limit = PAST_A_LIMIT[case]
    repo.commit(SHOP).stage({path: content})
    for run in (capped(repo), capped(repo, "--changed")):
        assert run.alarms == [f"WARN input-refused {path}"]
        assert limit in run.only("input-refused")["message"]

    # Each of these faults has the parent read, to see whether it is a regression.
    repo.commit().stage({path: SHOP[path], "src/orders.py": None, ".agents/skills/deploy/SKILL.md": page("")})
    repo.stage({".gemini/settings.json": json.dumps({"context": {"fileName": "AGENTS.md"}})})
    assert "input-refused" not in {finding["rule"] for finding in capped(repo, "--changed").findings}


def test_a_huge_file_is_never_read(repo):
    repo.commit(SHOP)
    with open(repo.root / "AGENTS.md", "r+b") as file:
        file.truncate(2**30)
    assert capped(repo).alarms == ["WARN input-refused AGENTS.md"]


def test_an_embedded_image_below_the_limit_needs_little_memory(repo):
    skill = SHOP[SKILL] + f"\n![a](data:image/png;base64,{'A' * (MAX_BYTES - 1000)})\n"
    assert capped(repo.stage({SKILL: skill})).alarms == []
