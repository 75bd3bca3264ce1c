"""Cursor's rule files."""

from driftgate.formats import frontmatter
from driftgate.formats.globs import ANY_COMMON
from driftgate.tools.reading.rules import RuleForm

FORM = RuleForm("globs", frontmatter.LOOSE, ANY_COMMON, lambda fields, _: fields.get("alwaysApply") in (True, "true"))
