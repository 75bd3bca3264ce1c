"""How Copilot reads a skill's frontmatter."""

from driftgate.formats import frontmatter

DIALECT = frontmatter.LOOSE
