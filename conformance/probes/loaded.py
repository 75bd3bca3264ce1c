"""What a probe reports."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass
class Loaded:
    """What one program took from one folder. Built-in items are left out, and paths are relative to the folder."""

    skills: dict[str, str] = field(default_factory=dict)  # name: description
    agents: dict[str, str] = field(default_factory=dict)  # name: description
    commands: list[str] = field(default_factory=list)
    hooks: list[str] = field(default_factory=list)  # "Event [matcher] command"
    servers: list[str] = field(default_factory=list)
    instructions: list[str] = field(default_factory=list)  # files that are loaded at the start
    refused: list[str] = field(default_factory=list)  # settings and hooks files that are dropped whole
    messages: list[str] = field(default_factory=list)  # the program's own warnings


def hook_name(event: str, matcher: object, action: object) -> str:
    return f"{event} [{matcher or ''}] {action}"
