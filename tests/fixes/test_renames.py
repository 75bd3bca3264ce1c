"""The safe fixes: following a rename that git has witnessed, a mode, and letter case."""

import json

import pytest

from tests.support import Executable, Link
from tests.support.agents import CLAUDE_SETTINGS, CODEX_CONFIG, GEMINI_SETTINGS, hook, page, server
from tests.support.fixes import assert_fixes, assert_left, renamed

FIX = "driftgate fix --changed"
TEXT = "A line that is long enough for git to follow.\n"
SCRIPT = Executable("#!/bin/sh\necho checked\n")


@pytest.mark.parametrize(
    ("rule", "document", "old", "new"),
    [
        ("path-stale", "AGENTS.md", "`docs/a.md:12`", "`guide/a.md:12`"),
        ("path-stale", "AGENTS.md", "é `./docs/` and `docs/a.md#x`", "é `./guide/` and `guide/a.md#x`"),
        ("path-stale", "AGENTS.md", "`DOCS=1 bash docs/run.sh --docs`", "`DOCS=1 bash guide/run.sh --docs`"),
        ("path-stale", "web/AGENTS.md", "`../docs/a.md`, `docs/a.md`", "`../guide/a.md`, `guide/a.md`"),
        ("link-broken", "AGENTS.md", '[the docs](./docs/a.md#x "docs")', '[the docs](./guide/a.md#x "docs")'),
        ("link-broken", "AGENTS.md", "[`docs/a.md`](docs/a.md)", "[`guide/a.md`](guide/a.md)"),
        (
            "link-broken",
            "AGENTS.md",
            "[b](docs/b%20c.md) [b](<docs/b c.md>)",
            "[b](guide/b%20c.md) [b](<guide/b c.md>)",
        ),
        ("link-broken", "AGENTS.md", "[a]\n\n[a]: docs/a.md", "[a]\n\n[a]: guide/a.md"),
        ("link-broken", "web/AGENTS.md", "[a](../docs/a.md) [d](docs/)", "[a](../guide/a.md) [d](guide/)"),
        ("link-broken", ".cursor/rules/a.mdc", "[a](mdc:docs/a.md)", "[a](mdc:guide/a.md)"),
        ("import-broken", "CLAUDE.md", "See @./docs/a.md, @docs/b\\ c.md", "See @./guide/a.md, @guide/b\\ c.md"),
        ("import-broken", ".claude/CLAUDE.md", "@../docs/a.md", "@../guide/a.md"),
    ],
)
def test_a_reference_follows_in_its_own_style(repo, rule, document, old, new):
    def saved(text):
        return f"\ufeff# Über\n\n{text}\n\nNo line end".replace("\n", "\r\n")

    files = {"docs/a.md": TEXT, "docs/b c.md": TEXT * 2, "docs/run.sh": SCRIPT, document: saved(old)}
    assert_fixes(renamed(repo, files, "docs", "guide"), FIX, rule, {document: saved(new)})


@pytest.mark.parametrize(
    ("old", "to", "new"),
    [
        ("`pricing.py`", "web/src/prices.py", "`prices.py`"),
        ("`src/pricing.py`", "web/lib/pricing.py", "`lib/pricing.py`"),
        ("`src/pricing.py`", "shared/pricing.py", "`shared/pricing.py`"),
        ("`python3 src/pricing.py -q`", "web/my src/a.py", "`python3 'my src/a.py' -q`"),
        ("[p](src/pricing.py)", "shared/a (b).py", "[p](../shared/a%20%28b%29.py)"),
    ],
)
def test_a_path_keeps_its_starting_point_where_it_can(repo, old, to, new):
    renamed(repo, {"web/AGENTS.md": f"See {old}.\n", "web/src/pricing.py": TEXT}, "web/src/pricing.py", to)
    assert_fixes(repo, FIX, "path-stale" if "`" in old else "link-broken", {"web/AGENTS.md": f"See {new}.\n"})


def test_the_links_of_a_document_that_has_moved_lead_where_they_did(repo):
    old, new = ".claude/rules/a.md", ".claude/rules/web/a.md"
    renamed(repo, {old: f"{TEXT}[b](../../docs/b.md)\n", "docs/b.md": "B\n"}, old, new)
    assert_fixes(repo, FIX, "link-broken", {new: f"{TEXT}[b](../../../docs/b.md)\n"})


def test_renames_in_history_are_followed_one_after_another(repo):
    renamed(repo, {"CLAUDE.md": "`docs/a.md`\n\n@docs/a.md\n", "docs/a.md": TEXT}, "docs", "guide")
    renamed(repo, {}, "guide/a.md", "guide/b.md").commit()
    assert_fixes(repo, "driftgate fix", "path-stale", {"CLAUDE.md": "`guide/b.md`\n\n@guide/b.md\n"})


def test_a_folder_that_fifty_files_name_takes_three_commands(repo):
    names = [f".claude/skills/s{number}/SKILL.md" for number in range(50)]
    files = {name: page(name=name.split("/")[2]) + "Read `docs/api/a.md`, [b](../../../docs/b.md).\n" for name in names}
    renamed(repo, {**files, "docs/api/a.md": TEXT, "docs/b.md": TEXT * 2}, "docs", "guide")
    assert "`driftgate fix --changed` can fix 100 findings." in repo.run("driftgate check --changed").out
    assert_fixes(repo, FIX, "link-broken", {name: text.replace("docs/", "guide/") for name, text in files.items()})


@pytest.mark.parametrize("text", ["`src/old.py`", "[a](src/old.py)", "@src/old.py"])
def test_a_deleted_file_has_no_successor(repo, text):
    repo.commit({"CLAUDE.md": f"{text}\n", "src/old.py": TEXT, "lib/old.py": "other\n"}).stage({"src/old.py": None})
    before = repo.contents()
    assert (repo.run(f"{FIX} --unsafe").code, repo.contents()) == (1, before)


def test_one_empty_file_for_another_is_a_guess(repo):
    repo.commit({"AGENTS.md": "`src/a.py`\n", "src/a.py": ""}).stage({"src/a.py": None, "tests/b.py": ""})
    assert_left(repo, FIX, "path-stale")


@pytest.mark.parametrize(
    ("rule", "form"), [("path-stale", "`{}`"), ("link-broken", "[a](./{})"), ("import-broken", "@{}")]
)
def test_a_reference_gets_the_capitals_that_git_has(repo, rule, form):
    repo.commit({"CLAUDE.md": form.format("Docs/style.md"), "docs/Style.md": TEXT})
    assert_fixes(repo, "driftgate fix", rule, {"CLAUDE.md": form.format("docs/Style.md")})


def test_a_skill_s_file_gets_its_capitals_and_is_followed(repo):
    old, new = ".claude/skills/audit/skill.md", ".claude/skills/audit/SKILL.md"
    repo.commit({old: page(), "README.md": f"[audit]({old}), unlike other/skill.md\n"})
    after = {old: None, new: page(), "README.md": f"[audit]({new}), unlike other/skill.md\n"}
    assert_fixes(repo, "driftgate fix", "skill-not-loaded", after)


@pytest.mark.parametrize(
    ("rule_file", "scope"),
    [
        (".claude/rules/a.md", 'paths:\n  - "src/{0}/**/*.ts" # not src/api\n  - "!src/{0}/gen/**"\n  - lib/**'),
        (".claude/rules/a.md", 'paths: ["**/{0}/*.ts"]'),
        (".cursor/rules/a.mdc", "description: src/api/**\nglobs: lib/**,src/{0}/**"),
        (".github/instructions/a.instructions.md", "applyTo: 'src/{0}/a.ts'"),
    ],
)
def test_a_glob_follows(repo, rule_file, scope):
    files = {rule_file: f"---\n{scope.format('api')}\n---\nBe brief.\n", "src/api/a.ts": TEXT, "lib/b.ts": ""}
    renamed(repo, files, "src/api", "src/http")
    assert_fixes(repo, FIX, "rule-scope-orphan", {rule_file: f"---\n{scope.format('http')}\n---\nBe brief.\n"})


def test_a_glob_that_would_take_in_other_files_is_unsafe(repo):
    rule, text = ".claude/rules/a.md", "---\npaths: [{}/**]\n---\nBe brief.\n"
    renamed(repo, {rule: text.format("api"), "api/a.ts": TEXT, "lib/b.ts": ""}, "api/a.ts", "lib/a.ts")
    assert_fixes(repo, f"{FIX} --unsafe", "rule-scope-orphan", {rule: text.format("lib")})


def test_a_symlink_follows_its_target(repo):
    files = {"skills/audit/SKILL.md": page(), ".claude/skills/audit": Link("../../skills/audit/")}
    renamed(repo, files, "skills", "shared")
    assert_fixes(repo, FIX, "symlink-broken", {".claude/skills/audit": Link("../../shared/audit/")})


def test_a_symlink_that_has_moved_keeps_its_target(repo):
    old, new = ".claude/rules/a.md", ".claude/rules/web/a.md"
    renamed(repo, {"docs/a.md": TEXT, old: Link("../../docs/a.md")}, old, new)
    assert_fixes(repo, FIX, "symlink-broken", {new: Link("../../../docs/a.md")})


@pytest.mark.parametrize(
    ("old", "to", "new"),
    [
        ('"$CLAUDE_PROJECT_DIR"/scripts/a.sh -q', "bin", '"$CLAUDE_PROJECT_DIR"/bin/a.sh -q'),
        ('"$CLAUDE_PROJECT_DIR"/scripts/a.sh', "my bin", "\"$CLAUDE_PROJECT_DIR\"/'my bin/a.sh'"),
        ('sh "$CLAUDE_PROJECT_DIR/scripts/a.sh"', "my bin", 'sh "$CLAUDE_PROJECT_DIR/my bin/a.sh"'),
        ('cd "$CLAUDE_PROJECT_DIR"/scripts && ./a.sh', "bin", 'cd "$CLAUDE_PROJECT_DIR"/bin && ./a.sh'),
        (
            '"$CLAUDE_PROJECT_DIR"/scripts/a.sh "$HOME"/scripts/a.sh x/scripts/a.sh scripts/a.sh.log',
            "bin",
            '"$CLAUDE_PROJECT_DIR"/bin/a.sh "$HOME"/scripts/a.sh x/scripts/a.sh scripts/a.sh.log',
        ),
    ],
)
def test_a_hook_command_follows(repo, old, to, new):
    renamed(repo, {CLAUDE_SETTINGS: hook("Stop", old), "scripts/a.sh": SCRIPT}, "scripts", to)
    assert_fixes(repo, FIX, "hook-script-missing", {CLAUDE_SETTINGS: hook("Stop", new)})


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            CLAUDE_SETTINGS,
            hook("Stop", "$CLAUDE_PROJECT_DIR/@/a.sh é", beside={"permissions": {"allow": ["Bash(./@/a.sh)"]}}),
        ),
        (GEMINI_SETTINGS, "// once scripts/a.sh\n" + hook("AfterAgent", "$GEMINI_PROJECT_DIR/@/a.sh")),
        (
            CODEX_CONFIG,
            "[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = 'command'\n"
            "command = '$(git rev-parse --show-toplevel)/@/a.sh' # x\n",
        ),
        (
            ".claude/agents/audit.md",
            page(
                "hooks:",
                "  Stop:",
                "    - hooks:",
                "        - type: command",
                "          command: $CLAUDE_PROJECT_DIR/@/a.sh",
            ),
        ),
    ],
    ids=["escapes", "comment", "literal string", "frontmatter"],
)
def test_the_rest_of_the_file_stays_as_written(repo, name, text):
    renamed(repo, {name: text.replace("@", "scripts"), "scripts/a.sh": SCRIPT}, "scripts", "bin")
    assert_fixes(repo, FIX, "hook-script-missing", {name: text.replace("@", "bin")})


def test_a_command_in_frontmatter_is_not_split_by_a_space(repo):
    text = page("hooks:", "  Stop:", "    - hooks: [{type: command, command: $CLAUDE_PROJECT_DIR/bin/a.sh}]")
    renamed(repo, {".claude/agents/audit.md": text, "bin/a.sh": SCRIPT}, "bin", "my bin")
    assert_left(repo, FIX, "hook-script-missing")


def test_a_hook_that_runs_a_namesake_in_another_folder_stays(repo):
    commands = ("cd $CLAUDE_PROJECT_DIR/web && ./bin/a.sh", "$CLAUDE_PROJECT_DIR/@/a.sh")
    text = json.dumps({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": one} for one in commands]}]}})
    files = {CLAUDE_SETTINGS: text.replace("@", "bin"), "bin/a.sh": SCRIPT, "web/bin/a.sh": Executable()}
    renamed(repo, files, "bin", "tools")
    assert_fixes(repo, FIX, "hook-script-missing", {CLAUDE_SETTINGS: text.replace("@", "tools")})


def test_a_server_s_script_follows(repo):
    renamed(repo, {".mcp.json": server(command="node", args=["./tools/a.js"]), "tools/a.js": TEXT}, "tools", "my tools")
    assert_fixes(repo, FIX, "mcp-command-missing", {".mcp.json": server(command="node", args=["./my tools/a.js"])})


def test_a_file_that_settings_name_follows(repo):
    config = '[agents.audit]\ndescription = "Audits."\nconfig_file = "./{}/audit.toml"\n'
    files = {CODEX_CONFIG: config.format("roles"), ".codex/roles/audit.toml": 'developer_instructions = "Read it."\n'}
    renamed(repo, files, ".codex/roles", ".codex/team")
    assert_fixes(repo, FIX, "agent-not-loaded", {CODEX_CONFIG: config.format("team")})


def test_a_file_that_is_inserted_into_settings_follows(repo):
    settings = json.dumps({"command": {"audit": {"template": "{file:./prompts/a.md}"}}})
    renamed(repo, {"opencode.json": settings, "prompts/a.md": TEXT}, "prompts", "texts")
    assert_fixes(repo, FIX, "config-unreadable", {"opencode.json": settings.replace("prompts", "texts")})


def test_a_script_becomes_executable(repo):
    repo.commit({CLAUDE_SETTINGS: hook("Stop", "$CLAUDE_PROJECT_DIR/a.sh"), "a.sh": SCRIPT.text})
    assert_fixes(repo, "driftgate fix", "hook-script-not-executable", {"a.sh": SCRIPT})
