"""Real commits through real pre-commit, in a repository that is built here and thrown away."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import tomli
import yaml

ROOT = Path(__file__).resolve().parents[1]
SKILL = ".claude/skills/deploy/SKILL.md"
AGENT = ".gemini/agents/auditor.md"


class Shop:
    """The repository of testdata/three-tools.toml, with the hook installed."""

    def __init__(self, scratch: Path) -> None:
        self.root = scratch / "shop"
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "PRE_COMMIT"))}
        who = {"NAME": "Demo", "EMAIL": "demo@example.invalid"}
        self._environment = {
            **inherited,
            **{f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in who.items()},
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
            "PRE_COMMIT_HOME": str(scratch / "cache"),
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        }
        for name, content in tomli.loads((ROOT / "testdata" / "three-tools.toml").read_text("utf-8")).items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(content if isinstance(content, str) else content["executable"])
            path.chmod(0o644 if isinstance(content, str) else 0o755)
        # The shipped hook, run from this environment so that nothing has to be installed.
        hook = {**yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text("utf-8"))[0], "language": "system"}
        (self.root / ".pre-commit-config.yaml").write_text(
            yaml.safe_dump({"repos": [{"repo": "local", "hooks": [hook]}]})
        )
        self.run("git init -q && pre-commit install >/dev/null && git add -A && git commit -qm Start >/dev/null 2>&1")

    def run(self, command: str, expected: int = 0) -> None:
        code = subprocess.run(command, shell=True, cwd=self.root, env=self._environment, stderr=sys.stdout).returncode
        if code != expected:
            sys.exit(f"the demo expected exit status {expected} from `{command}`, and got {code}")

    def show(self, command: str, expected: int = 0) -> None:
        print(f"\n$ {command}", flush=True)
        self.run(command, expected)

    def edit(self, name: str, old: str, new: str) -> None:
        (self.root / name).write_text((self.root / name).read_text().replace(old, new))


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        shop = Shop(Path(scratch))
        print("# A repository for Claude Code, Codex and Gemini CLI. Three small edits follow:")
        print("# a rename, a new step in one copy of a skill, and a colour for a Gemini subagent.", flush=True)
        shop.run("git mv src/pricing.py src/prices.py")
        shop.edit(SKILL, "Build the image.", "Build and sign the image.")
        shop.edit(AGENT, "tools:", "color: green\ntools:")
        shop.show("git commit -qam 'Tidy up'", expected=1)

        print("\n# Each remedy is followed.", flush=True)
        shop.edit("AGENTS.md", "src/pricing.py", "src/prices.py")
        shop.edit(AGENT, "color: green\n", "")
        shop.show("driftgate port skill deploy --from claude --write")
        shop.show("git commit -qam 'Tidy up'")
        shop.show("driftgate parity")


if __name__ == "__main__":
    main()
