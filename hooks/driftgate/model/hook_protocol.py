"""How a tool talks to a hook once it runs it, as the conformance suite has seen in whole turns."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal

from driftgate.base.record import NamedTuple

Refusal = Literal[
    "exit 1",
    "exit 2",  # with a reason on standard error
    "exit 2, reason on output",
    "exit 2, no reason",
    "exit above 2",
    "permissionDecision deny",
    "permissionDecision ask",
    "permissionDecision without reason",
    "permissionDecision without event",
    "permissionDecision at the top",
    "permissionDecision block",
    "decision block",
    "decision deny",
    "continue false",
    "permission deny",
    "block true",
]
"""The ways in which people's guards say no."""


class HookProtocol(NamedTuple):
    refusals: tuple[Refusal, ...]
    """Those that stop a call, or the whole turn."""
    text_is_context: tuple[str, ...] = ()
    """The concepts on which plain output goes to the model."""
    longest_context: int = 0
    """In characters, if known. Of a hook's longer text the model gets only the start."""
    text_is_an_error: tuple[str, ...] = ()
    text_is_unseen: tuple[str, ...] = ()
    """Those on which neither the model nor the user gets either stream after status 0."""
    reason_is_on_errors: tuple[str, ...] = ()
    """Those on which the model gets standard error after status 2, and no plain output."""
    takes_context: tuple[str, ...] = ()
    """Those on which the model gets `additionalContext`, if that is in `hookSpecificOutput` with `hookEventName`."""
    last_message: Mapping[str, str] = {}
    """By concept, the field with what the model said last."""
    mistaken_fields: Mapping[str, Mapping[str, str]] = {}
    """By concept, further names that people look for, each with the field that is sent instead."""
    paths_are_absolute: bool = False
    """It makes `file_path` absolute, whatever the model wrote."""
    follows_cd: bool = False
    """A hook starts wherever the agent's shell has gone."""
    stay_variable: str = ""
    """With this in the settings, that shell returns to the root."""
    starts_below: bool = False
    """A session that is started in a subfolder runs the root's hooks, in that subfolder."""
    fills_in_defaults: bool = False
    """It replaces `${NAME:-default}` when it loads the settings, before any shell sees it."""
    quotes_root: bool = False
    """It pastes a quoted path over a root variable that has no braces."""
