"""Asks the real Claude Code, Codex and Gemini CLI what they load, and holds driftgate to their answers."""
