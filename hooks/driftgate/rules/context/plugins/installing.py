"""How a plugin's own pages tell people to install it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from driftgate.analysis.loading.roots import plugins
from driftgate.analysis.references.sentences import line_at
from driftgate.analysis.standing import README
from driftgate.base.errors import NotApplicable
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import quote
from driftgate.model.finding import WARN, Cause, Finding, Span
from driftgate.project import Project
from driftgate.project.documents import glance
from driftgate.rules.rule import rule

_PAGES = (README, "INSTALL.md", "INSTALLATION.md")
_BY_PLACE = r"s? (?:add +(?=[^\s`])|install +(?=[.~]|[\w:@.-]{0,99}/))[^\s`]+"
_NAME_AFTER_ADD = lazy_regex(r" add +[\w-]+@[\w-]+$")
_WARNS_OF_IT = lazy_regex(r"(?i)\bnot\b|n't\b|\bno such\b")


@rule(WARN)
def plugin_install_command(project: Project) -> Iterator[Finding]:
    """A plugin's README gives a command to install it that Claude Code refuses.

    There is no `claude plugin add`, and `claude plugin install` takes only a name from a marketplace: no URL, path or
    `owner/repo`. `INSTALL.md` and `INSTALLATION.md` count too, at the top and in the plugin's folder.

    Example: `claude plugin install https://github.com/acme/kit`.

    Remedy: give `claude plugin marketplace add acme/kit`, then `claude plugin install NAME@MARKETPLACE`.
    """
    offered = [(root, tool) for root, tools in plugins(project).items() for tool in tools if tool.plugins.command]
    if not offered:
        raise NotApplicable
    pages = {page: (root, tool) for root, tool in offered for name in _PAGES for page in (name, root.place(name))}
    for page, (root, tool) in pages.items():
        command, manifest = tool.plugins.command, root.place(tool.plugins.manifest)
        if not (project.scope.has(page) or project.scope.has(manifest)) or not project.snapshot.is_file(page):
            continue
        text = glance(project, page)
        given = re.finditer(re.escape(command) + _BY_PLACE, text)
        if found := next((one for one in given if not _WARNS_OF_IT.search(line_at(text, one.start()))), None):
            message = f"{tool.title} refuses {quote(found[0])}: it installs a plugin only by its name in a marketplace"
            remedy = f"Give `{command} marketplace add SOURCE`, then `{command} install NAME@MARKETPLACE`."
            if _NAME_AFTER_ADD.search(found[0]):
                message = f"{tool.title} refuses {quote(found[0])}: it has no such subcommand"
                remedy = "Replace `add` with `install`."
            cause = Cause("install-commands", f"{tool.title} refuses the commands to install that these pages give")
            line = text.count("\n", 0, found.start()) + 1
            yield Finding(page, message, remedy, line, related=(Span(manifest),), subject=tool.name, cause=cause)
