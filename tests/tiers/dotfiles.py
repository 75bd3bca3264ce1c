"""The tier layout, and short ways to vary it."""

from tests.support import Executable, layout

TIERS = layout("tiers")
MANIFEST = "ai/AGENTS.manifest"
TEMPLATE = "codex/config.toml.template"
SETTINGS = "claude/settings.json"


def edited(path, old, new):
    """One file of the layout, with a piece replaced."""
    original = TIERS[path]
    text = getattr(original, "text", original)
    assert old in text
    text = text.replace(old, new)
    return {path: Executable(text) if isinstance(original, Executable) else text}


def skill(name, body="Do it.\n"):
    return f"---\nname: {name}\ndescription: A skill.\n---\n{body}"


def alarms(repo, command, files):
    return repo.stage({**TIERS, **files}).check(command).alarms
