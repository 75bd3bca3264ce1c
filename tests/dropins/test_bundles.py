"""Finding a bundle, trusting it, and copying its files in."""

import hashlib
import json

import pytest

from driftgate.analysis.dropins import is_dropin
from tests.dropins.bundles import (
    DEST,
    KERF,
    MANIFEST,
    NEW,
    OLD,
    PACKAGE,
    PROJECT,
    assert_only_reports,
    manifest_with,
    package_at,
)
from tests.support import Link, Repo, assert_fixes

CURSORRULES = KERF["node_modules/kerfjs/ai/cursorrules"]
WORKSPACE = {**PROJECT, "package.json": "{}", "apps/web/package.json": PROJECT["package.json"]}
STORE = ".pnpm/kerfjs@5.0.0/node_modules/kerfjs"


def test_each_tool_in_use_gets_its_file(repo):
    repo.commit({**KERF, ".cursor/mcp.json": "{}"})
    assert_fixes(repo, "dropin-fix", "dropin-missing", {DEST: NEW, ".cursorrules": CURSORRULES})


@pytest.mark.parametrize(
    "files",
    [
        {".claude/settings.json": None},
        {".driftgate.toml": "[dropins]\nclaude = false\n"},
        {"package.json": '{"name": "kerfjs", "keywords": ["kerfjs"]}'},
        {"package.json": '["kerfjs"'},
        {"package.json": "{}", "examples/a/package.json": PROJECT["package.json"]},
    ],
)
def test_nothing_is_written_unasked(repo, files):
    assert assert_only_reports(repo.commit({**KERF, **files}), []).states["dropin-missing"] == "n/a"


@pytest.mark.parametrize("installed", [{}, {"node_modules/kerfjs/package.json": "{}"}])
def test_a_package_without_its_bundle_is_skipped(repo, installed):
    run = assert_only_reports(repo.commit({**PROJECT, **installed, DEST: OLD}), [])
    assert (run.code, run.states["dropin-stale"], run.states["dropin-bundle-invalid"]) == (0, "skipped", "skipped")


@pytest.mark.parametrize(
    "files",
    [
        {**WORKSPACE, **PACKAGE},
        {**WORKSPACE, **package_at("apps/web/node_modules/kerfjs")},
        {**PROJECT, **package_at(f"node_modules/{STORE}"), "node_modules/kerfjs": Link(STORE)},
        {**PROJECT, **package_at("packages/kerf"), "node_modules/kerfjs": Link("../packages/kerf")},
        {**PROJECT, **package_at("../node_modules/kerfjs")},
    ],
)
def test_the_package_is_resolved_as_node_does(repo, files):
    assert_fixes(repo.commit(files), "dropin-fix", "dropin-missing", {DEST: NEW})


def test_a_workspace_with_its_own_configuration_gets_the_file(repo):
    repo.commit({**WORKSPACE, **PACKAGE, "apps/web/.claude/settings.json": "{}"})
    assert_fixes(repo, "dropin-fix", "dropin-missing", {f"apps/web/{DEST}": NEW})


def test_of_two_installed_versions_the_newer_counts(repo):
    older = {
        "node_modules/kerfjs/ai/skill.md": OLD,
        MANIFEST: manifest_with(version="2.9.0", sha256=hashlib.sha256(OLD.encode()).hexdigest()),
    }
    repo.commit({**WORKSPACE, **KERF, **older, **package_at("apps/web/node_modules/kerfjs")})
    assert_fixes(repo, "dropin-fix", "dropin-missing", {DEST: NEW})


@pytest.mark.parametrize("files", [{DEST: Link("gone.md")}, {f"{DEST}/a": "a"}, {".claude/skills": Link("../../out")}])
def test_nothing_is_created_over_or_through_an_obstacle(repo, files):
    outside = Repo(repo.root.parent / "out", git=False)
    assert_only_reports(repo.commit({**KERF, **files}), [f"WARN dropin-missing {DEST}"])
    assert not outside.contents()


@pytest.mark.parametrize(
    ("manifest", "reason"),
    [
        ("{", "not JSON"),
        ("[]", "no `files` list"),
        ('{"files": [1]}', "no text for `bundle`"),
        (b"\xff\xfe{\0", "UTF-16"),
        (manifest_with(dest=".claude/a\0.md"), "no text for `dest`"),
        (manifest_with(sha256="0" * 64), "does not match"),
        (manifest_with(version="3.0.0"), "has no line"),
        (manifest_with(bundle="ai/gone.md"), "not in the package"),
        (manifest_with(bundle="ai/manifest.json"), "exactly once"),
        (manifest_with(bundle="../../package.json"), "leaves the package"),
        (manifest_with(dest=".claude/../../a.md"), "leaves the repository"),
        (manifest_with(dest="/a/.claude/a.md"), "leaves the repository"),
        (manifest_with(dest=".cursorrules"), "two files"),
        *(
            (manifest_with(dest=dest), "not a place")
            for dest in ("README.md", ".claude/../a.md", ".claude/settings.json", ".github/workflows/a.yml", ".claude")
        ),
    ],
)
def test_an_invalid_bundle_writes_nothing(repo, manifest, reason):
    repo.commit({**KERF, MANIFEST: manifest, ".cursor/mcp.json": "{}"})
    assert reason in assert_only_reports(repo, [f"WARN dropin-bundle-invalid {MANIFEST}"]).findings[0]["message"]


HOUSE = "<!-- house-version: 2.0.0-->\nUse tabs.\n<!-- END -->\n"


def house_bundle(folder, setting):
    digest = hashlib.sha256(HOUSE.encode()).hexdigest()
    entry = {"bundle": "ai/style.md", "dest": ".claude/rules/style.md", "version": "2.0.0", "sha256": digest}
    return {
        ".driftgate.toml": f'[[dropins.bundles]]\n{setting}\nmarker = "<!-- END -->"\nversion-key = "house-version"\n',
        f"{folder}/ai/manifest.json": json.dumps({"files": [entry]}),
        f"{folder}/ai/style.md": HOUSE.replace("\n", "\r\n"),
        ".claude/rules/style.md": "<!-- house-version: 1.0.0 -->\nUse spaces.\n<!-- END -->\nOurs\n",
    }


@pytest.mark.parametrize(
    ("folder", "setting"),
    [("vendor/house", 'manifest = "vendor/house/ai/manifest.json"'), ("node_modules/@a/ui", 'package = "@a/ui"')],
)
def test_other_bundles_come_by_configuration(repo, folder, setting):
    repo.commit(house_bundle(folder, setting))
    assert_fixes(repo, "dropin-fix", "dropin-stale", {".claude/rules/style.md": HOUSE + "Ours\n"})


def test_a_configured_manifest_must_exist(repo):
    repo.commit(house_bundle("vendor/house", 'manifest = "vendor/hose/ai/manifest.json"'))
    assert_only_reports(repo, ["WARN dropin-bundle-invalid vendor/hose/ai/manifest.json"])


@pytest.mark.parametrize(
    ("change", "in_scope"),
    [
        ({"a.js": "1"}, False),
        ({".claude/settings.json": "{ }"}, False),
        ({"pnpm-lock.yaml": "a"}, True),
        ({"apps/a/package.json": "{}"}, True),
        ({DEST: OLD + "Ours"}, True),
    ],
)
def test_a_commit_answers_for_the_copy_and_the_dependencies(repo, change, in_scope):
    repo.commit({**KERF, DEST: OLD}).stage(change)
    assert_only_reports(repo, [f"WARN dropin-stale {DEST}"] * in_scope, "dropin-fix --changed --check")


def test_a_new_copy_blocks_every_commit_until_it_is_added(repo):
    repo.commit(KERF).stage({"yarn.lock": "a"})
    assert_fixes(repo, "dropin-fix --changed", "dropin-missing", {DEST: NEW})
    repo.git("commit", "-qm", "lock")
    assert_only_reports(repo, [f"FAIL dropin-untracked {DEST}"], "dropin-fix --changed")
    assert_only_reports(repo, [])
    assert_only_reports(repo.stage(), [], "dropin-fix --changed")


def test_an_ignored_copy_need_not_be_added(repo):
    repo.commit({**KERF, ".gitignore": "node_modules\n.claude/skills/\n", DEST: NEW})
    assert_only_reports(repo, [], "dropin-fix --changed")


def test_behind_a_new_link_git_is_given_the_link(repo):
    repo.commit({**KERF, "skills/kerf-app/SKILL.md": NEW}).write({".claude/skills": Link("../skills")})
    assert "`git add .claude/skills`" in repo.check("dropin-fix --changed").only("dropin-untracked")["remedy"]


def test_the_marker_tells_a_drop_in_without_the_package(repo):
    with repo.commit({".cursorrules": CURSORRULES, "a.md": "Ours\n"}).project() as project:
        assert [is_dropin(project, path) for path in (".cursorrules", "a.md", "gone")] == [True, False, False]
