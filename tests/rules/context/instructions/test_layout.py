import json

import pytest

from tests.support import Executable

GUARD = ".claude/hooks/context-check.sh"
MANIFEST = ".claude-plugin/plugin.json"
PLUGIN = {"name": "kit", "version": "1", "description": "A kit.", "keywords": ["a"], "author": {"name": "A"}}
PLUGIN["repository"] = "https://example.invalid/kit"


def registering(path):
    return json.dumps({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": f"bash {path}"}]}]}})


@pytest.mark.parametrize(
    ("files", "is_run"),
    [
        ({}, False),
        ({".claude/settings.json": json.dumps({"permissions": {"allow": [f"Bash({GUARD})"]}})}, False),
        ({".claude/hooks/all.sh": "# context-check.sh is retired\n", "README.md": GUARD}, False),
        ({".claude/settings.json": registering(GUARD)}, True),
        ({".claude/hooks/all.sh": '"$(dirname "$0")"/context-check.sh\n'}, True),
        ({".husky/pre-commit": GUARD}, True),
        ({".claude/settings.json": "{,"}, True),
    ],
)
def test_a_guard_needs_a_hook_or_a_caller(repo, check, files, is_run):
    repo.commit({GUARD: Executable(), **files})
    assert check().found == ([] if is_run else [f"WARN guard-unregistered {GUARD}"])


@pytest.mark.parametrize("folder", [".gemini", ".cursor", ".github"])
def test_registering_one_tools_copy_does_not_run_anothers(repo, check, folder):
    copy = GUARD.replace(".claude", folder)
    repo.commit({GUARD: Executable(), copy: Executable(), ".claude/settings.json": registering(GUARD)})
    assert check().found == [f"WARN guard-unregistered {copy}"]


@pytest.mark.parametrize(
    ("changes", "levels"),
    [
        ({}, []),
        ({"name": ""}, ["FAIL"]),
        ({"version": None, "description": None}, ["WARN", "WARN"]),
        ({"keywords": None, "author": None}, ["INFO"]),
        ({"agents": ["./agents/a.md", "./agents/gone.md"], "skills": "./gone/"}, ["FAIL", "FAIL"]),
        ({"commands": {"go": {"source": "./gone.md"}}}, ["FAIL"]),
        ({"skills": "./", "hooks": {"Stop": []}, "mcpServers": "https://example.invalid/a.mcpb"}, []),
    ],
)
def test_a_plugin_manifest(repo, check, changes, levels):
    repo.commit({f"kit/{MANIFEST}": json.dumps({**PLUGIN, **changes}), "kit/agents/a.md": "A.\n"})
    assert check().found == [f"{level} plugin-manifest kit/{MANIFEST}" for level in levels]


@pytest.mark.parametrize("content", ['{"name": "kit",}', "[]", ""])
def test_a_manifest_that_does_not_parse_is_one_finding(repo, check, content):
    repo.commit({MANIFEST: content})
    assert check().found == [f"FAIL plugin-manifest {MANIFEST}"]


def test_deleting_a_plugins_component_is_stopped(repo, check):
    repo.commit({MANIFEST: json.dumps({**PLUGIN, "skills": "./skills"}), "skills/a/SKILL.md": "A.\n"})
    repo.stage({"skills/a/SKILL.md": None})
    assert check("--changed").found == [f"FAIL plugin-manifest {MANIFEST}"]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({".cursorrules": "Be kind.\n"}, ["WARN legacy-cursorrules .cursorrules"]),
        ({".cursorrules": "Be kind.\n", ".cursor/rules/a.mdc": "A.\n"}, ["INFO legacy-cursorrules .cursorrules"]),
        ({".cursorrules": "A.\n<!-- KERF-APP-CANONICAL-END \u00b7 your customizations below -->\n"}, []),
        ({"examples/app/.cursorrules": "Be kind.\n"}, []),
        ({".clinerules": "Be kind.\n"}, ["WARN legacy-clinerules .clinerules"]),
        ({".clinerules/a.md": "Be kind.\n"}, []),
    ],
)
def test_legacy_layouts(repo, check, files, expected):
    repo.commit(files)
    assert check().found == expected
