"""Credentials that are written out in a tool's settings."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from driftgate.analysis.loading.selection import judged, touched
from driftgate.base.errors import NotApplicable
from driftgate.base.wording import listed, quote
from driftgate.formats.document import dotted
from driftgate.model.finding import FAIL, WARN, Cause, Finding
from driftgate.model.tool import FileForm, Tool
from driftgate.project import Project
from driftgate.rules.rule import rule
from driftgate.tools import loaded


@rule(WARN, regresses=True)
def mcp_literal_secret(project: Project) -> Iterator[Finding]:
    """A credential is written out in an MCP server's environment, headers, arguments or address.

    Whoever can read the repository or its history has it, so it is a FAIL in the commit that first writes one, unless
    it may be a stand-in such as `local-dev-key-1`. Variables, paths and placeholders are left alone, and the finding
    never repeats the value.

    Example: `"Authorization": "Bearer 3f9c..."` in `.mcp.json`.

    Remedy: revoke the credential, and pass the new one in an environment variable.
    """
    for server in (server for tool in touched(project, "mcp") for server in loaded.servers(project, tool)):
        from driftgate.analysis.loading.secrets import literal_secrets, sure_credentials

        if places := literal_secrets(server):
            way = server.tool.servers.takes_secrets_through
            finding = Finding(
                server.path,
                f"the server {quote(server.name)} has a credential written out in {listed(places[:5])}",
                f"Revoke it, and pass the new one through {way}.",
                server.line,
                name=server.name,
                subject=server.tool.name,
                cause=Cause(f"secret:{server.name}"),
            )
            yield _stopping_if_new(project, finding, sure_credentials(server), f"Pass it through {way}")


@rule(WARN, regresses=True)
def settings_literal_secret(project: Project) -> Iterator[Finding]:
    """A credential is written out in a tool's settings, outside its MCP servers.

    It gets there through `env`, a hook's command, a command that somebody allowed for good, or a server in a place
    where the tool never looks. Only a value that a machine has plainly made up counts. The commit that first writes it
    is stopped, and the finding never repeats it.

    Example: `"allow": ["Bash(API_TOKEN=3f9c... make deploy)"]` in `.claude/settings.json`.

    Remedy: revoke the credential, and keep the new one in the environment or in a file that git ignores.
    """
    if not judged(project):
        raise NotApplicable
    from driftgate.tools.reading import files

    for tool in judged(project):
        places = (*files.find(project, tool), *_misplaced_settings(project, tool))
        for file in (files.read(project, tool, *one) for one in places if project.scope.has(one[0])):
            from driftgate.analysis.loading.secrets import sure_credentials, sure_credentials_in

            found = list(sure_credentials_in(file.document.value)) if file.document else []
            servers = loaded.servers(project, tool) if found else ()
            reported = [credential for server in servers for credential in sure_credentials(server)]
            found = [(keys, one) for keys, one in found if not any(one in other or other in one for other in reported)]
            if found:
                keys = found[0][0]
                where = quote(dotted(keys))
                message = f"a credential is written out in {where}, where whoever can read the repository has it"
                advice = "Keep it in the environment or in a file that git ignores"
                finding = Finding(file.path, message, f"Revoke it. {advice}.", file.line(*keys), subject=where)
                yield _stopping_if_new(project, finding, [one for _, one in found], advice)


def _misplaced_settings(project: Project, tool: Tool) -> Iterator[tuple[str, FileForm]]:
    """The tool never reads them, but people can."""
    paths = (one.pattern for one in tool.misplaced if one.pattern.endswith(".json") and "*" not in one.pattern)
    return ((path, FileForm(path, (), "", ("comments",))) for path in paths if project.snapshot.is_file(path))


def _stopping_if_new(project: Project, finding: Finding, credentials: list[str], advice: str) -> Finding:
    change = project.change
    if not credentials or finding.path not in change.paths:
        return finding
    from driftgate.analysis.loading.secrets import lacked_one

    remedy = f"{advice}; revoke it if it has left this machine."
    if not change.parents and project.config.regressions == "fail":  # the first commit
        return finding._replace(level=FAIL, remedy=remedy)
    was_sound = partial(lacked_one, credentials, change.old_name(finding.path))
    return finding._replace(was_sound=was_sound, regression_remedy=remedy)
