"""How Claude Code reads a skill's frontmatter."""

from driftgate.formats import frontmatter

DIALECT = frontmatter.FORGIVING
