import json

import pytest

from tests.support import Executable

GUARD = ".claude/hooks/context-check.sh"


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
