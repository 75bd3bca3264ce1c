"""Antigravity's MCP servers: `.agents/mcp_config.json`."""

from driftgate.tools.reading.servers import lenient as read

__all__ = ["read"]
