"""Plugins and marketplaces for tests."""

import json

from tests.support.agents import page

CLAUDE, CODEX = ".claude-plugin/plugin.json", ".codex-plugin/plugin.json"
COPILOT, CURSOR, GEMINI = ".github/plugin/plugin.json", ".cursor-plugin/plugin.json", "gemini-extension.json"
MARKET, CODEX_MARKET = ".claude-plugin/marketplace.json", ".agents/plugins/marketplace.json"


def manifest(name="kit", **fields):
    fields = {"name": name, "version": "1.0.0", "description": "Helps.", **fields}
    return json.dumps({key: value for key, value in fields.items() if value is not None}, indent=1)


def market(*entries, **fields):
    listed = [one if isinstance(one, dict) else {"name": one, "source": f"./plugins/{one}"} for one in entries]
    return json.dumps({"name": "shop", "owner": {"name": "Shop"}, "plugins": listed, **fields}, indent=1)


def plugin(name, files=None, **fields):
    own = {CLAUDE: manifest(name, **fields), "skills/tag/SKILL.md": page(name="tag"), **(files or {})}
    return under(f"plugins/{name}", own)


def under(folder, files):
    return {f"{folder}/{path}": content for path, content in files.items()}
