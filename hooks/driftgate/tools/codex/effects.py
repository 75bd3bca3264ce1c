"""What has no effect in a project's `config.toml`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from driftgate.base.wording import names, nearest, quote, words
from driftgate.formats.shapes import Fault
from driftgate.tools.codex import TOOL

_FOR_THE_USER = words("""
    openai_base_url chatgpt_base_url apps_mcp_product_sku responses_api_metadata model_provider model_providers notify
    profile profiles experimental_realtime_webrtc_call_base_url experimental_realtime_ws_base_url otel
""")
_TRUST = "projects"
_DEFAULTS = {"model_provider": "openai"}


def idle(settings: dict[str, Any]) -> Iterator[Fault]:
    if _TRUST in settings:  # this is a user's own file, kept in a repository
        return
    ignored = [key for key in settings if key in _FOR_THE_USER and settings[key]]
    if any(settings[key] != _DEFAULTS.get(key) for key in ignored):
        remedy = f"Move {'it' if len(ignored) == 1 else 'them'} to `~/.codex/config.toml`."
        yield Fault(f"ignores {names(ignored)} in a project's settings", remedy, (ignored[0],))
    known = (*TOOL.agents.keys, *(key for form in TOOL.files for key, _ in form.ignored_keys))
    for key in [key for key in settings if key not in known][:20]:
        meant = nearest(key.lower(), TOOL.agents.keys, cutoff=0.92)
        if meant and meant not in (*settings, _TRUST, *_FOR_THE_USER):  # those do nothing here under any name
            yield Fault(f"has no setting {quote(key)}", f"Rename it to `{meant}`.", (key,))
