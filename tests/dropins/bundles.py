"""The kerfjs layout, and copies of its skill in other versions."""

import json

from tests.support import layout

KERF = layout("kerf")
DEST = ".claude/skills/kerf-app/SKILL.md"
MANIFEST = "node_modules/kerfjs/ai/manifest.json"
MARKER = "<!-- KERF-APP-CANONICAL-END · your customizations below -->\n"
NEW = KERF["node_modules/kerfjs/ai/skill.md"]
OLD = NEW.replace("2.10.0", "2.9.0").replace("a key", "an id")
EDITED = OLD.replace("an id", "an id, and ask first")
PACKAGE = {name: text for name, text in KERF.items() if name.startswith("node_modules/")}
PROJECT = {name: text for name, text in KERF.items() if name not in PACKAGE}


def package_at(folder):
    return {name.replace("node_modules/kerfjs", folder): text for name, text in PACKAGE.items()}


def manifest_with(**changes):
    manifest = json.loads(KERF[MANIFEST])
    manifest["files"][0].update(changes)
    return json.dumps(manifest, indent=2)


def assert_only_reports(repo, found, command="dropin-fix"):
    before = repo.contents()
    run = repo.check(command)
    assert run.found == found
    assert repo.contents() == before
    return run
