"""Installs the programs from npm into a scratch folder."""

from __future__ import annotations

import json
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

from conformance.sandbox import ConformanceError

PACKAGES = {
    "claude": "@anthropic-ai/claude-code",
    "codex": "@openai/codex",
    "gemini": "@google/gemini-cli",
    "copilot": "@github/copilot",
    "opencode": "opencode-ai",
}


def installed_version(folder: Path, tool: str) -> str | None:
    manifest = folder / "node_modules" / PACKAGES[tool] / "package.json"
    return str(json.loads(manifest.read_text())["version"]) if manifest.exists() else None


def install(folder: Path, versions: Mapping[str, str]) -> dict[str, str]:
    """Bring `folder` to these versions or npm tags, and return the versions that it then holds."""
    wanted = [
        f"{PACKAGES[tool]}@{version}"
        for tool, version in versions.items()
        if installed_version(folder, tool) != version
    ]
    if wanted:
        # Install scripts would run outside the sandbox, and the probes need nothing that they do.
        options = ["--prefix", str(folder), "--ignore-scripts", "--save-exact", "--no-audit", "--no-fund"]
        npm = subprocess.run([on_path("npm"), "install", *options, *wanted], capture_output=True, text=True)
        if npm.returncode:
            raise ConformanceError(f"npm could not install {', '.join(wanted)}:\n{npm.stderr}")
    return {tool: str(installed_version(folder, tool)) for tool in versions}


def installed_path(folder: Path, pattern: str) -> Path:
    matches = sorted((folder / "node_modules").glob(pattern))
    if not matches:
        raise ConformanceError(f"{folder} holds no node_modules/{pattern}")
    return matches[0].resolve()


def on_path(name: str) -> str:
    path = shutil.which(name)
    if not path:
        raise ConformanceError(f"`{name}` is not on PATH; the suite needs Node.js 20 or later, and iproute2")
    return path
