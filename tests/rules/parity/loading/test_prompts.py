import pytest

from tests.support import Link
from tests.support.agents import CLAUDE_SETTINGS, CODEX_CONFIG, loading, page

OWN, SHARED = ".claude/skills/audit/SKILL.md", ".agents/skills/audit/SKILL.md"
COMMAND, AGENT = ".claude/commands/explain.md", ".claude/agents/audit.md"
LOOSE = "---\nname: audit\ndescription: Audits in two steps: read, report.\n---\n\nRead it all.\n"


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        (LOOSE, "frontmatter-not-strict"),
        (page("argument-hint: [a] [b]"), "frontmatter-not-strict"),
        (page("license: MIT", "license: MIT"), "frontmatter-not-strict"),
        (page("metadata:", "  version: '1'", "  version: '2'"), "frontmatter-not-strict"),
        (page().replace("Audits the code.", "x" * 1025), "skill-not-portable"),
    ],
)
def test_only_a_shared_skill_must_suit_every_reader(repo, text, rule):
    assert loading(repo.stage({OWN: text})).found == []
    assert loading(repo.stage({SHARED: text})).found == [f"WARN {rule} {SHARED}"]


def test_a_description_at_the_limit(repo):
    assert loading(repo.stage({SHARED: page().replace("Audits the code.", "x" * 1024)})).found == []


def test_a_strict_tool_in_use_speaks_for_itself(repo):
    repo.stage({SHARED: LOOSE, ".github/skills/b/SKILL.md": page(name="b")})
    assert loading(repo).found == [f"WARN skill-not-loaded {SHARED}"]


@pytest.mark.parametrize(
    ("path", "text", "is_reported"),
    [
        (COMMAND, "Explain $ARGUMENT.\n", True),
        (COMMAND, "Explain $ARGUEMENTS.\n", True),
        (COMMAND, "Explain $ARGS.\n", True),
        (COMMAND, "Explain {{args}}.\n", True),
        (OWN, page() + "Explain $ARGUMENT.\n", True),
        (".gemini/commands/explain.toml", 'prompt = "Explain $ARGUMENTS."\n', True),
        (COMMAND, "Explain $ARGUMENTS, $ARGUMENTS[0] and $1.\n", False),
        (COMMAND, "For each ARGUMENT, explain $ARGUMENT.\n", False),
        (COMMAND, "Run `tool $ARGS` for $ARGUMENTS.\n", False),
        (COMMAND, "Gemini CLI has `{{args}}`.\n", False),
        (OWN, page() + "Recipes take {{args}} and $ARGS.\n", False),
        (".gemini/commands/explain.toml", 'prompt = "Explain {{args}}."\n', False),
    ],
)
def test_the_placeholder_for_the_arguments(repo, path, text, is_reported):
    assert loading(repo.stage({path: text})).found == [f"WARN placeholder-unfilled {path}"] * is_reported


@pytest.mark.parametrize(
    ("path", "text", "is_reported"),
    [
        (OWN, "Run $SKILL_DIR/scripts/a.sh.", False),
        (OWN, "Run ${CLAUDE_SKILL_ROOT}/scripts/a.sh.", True),
        (OWN, "Run ${CLAUDE_PLUGIN_ROOT}/scripts/a.sh.", True),
        (SHARED, "Run ${CLAUDE_SKILL_DIR}/scripts/a.sh.", True),
        (OWN, "Run ${CLAUDE_SKILL_DIR}/scripts/a.sh.", False),
        (OWN, "Set CLAUDE_SKILL_ROOT to this folder, and run $CLAUDE_SKILL_ROOT/scripts/a.sh.", False),
        (OWN, "Run $CLAUDE_SKILL_ROOT/scripts/a.sh, where `$CLAUDE_SKILL_ROOT` is this folder.", False),
        (OWN, "A plugin would say ${CLAUDE_PLUGIN_ROOT}/hooks/b.sh.", False),
        (OWN, "Run $OUT_DIR/scripts/a.sh.", False),
    ],
)
def test_a_variable_before_a_bundled_file(repo, path, text, is_reported):
    repo.stage({path: page() + text, path.replace("SKILL.md", "scripts/a.sh"): ""})
    assert loading(repo).found == [f"WARN placeholder-unfilled {path}"] * is_reported


def test_one_reader_that_fills_a_variable_in_is_enough(repo):
    files = {SHARED: page() + "Run ${CLAUDE_SKILL_DIR}/a.sh.", ".agents/skills/audit/a.sh": ""}
    assert loading(repo.stage({**files, ".claude/skills": Link("../.agents/skills")})).found == []


@pytest.mark.parametrize(
    ("path", "text", "verdict"),
    [
        (".claude/skills/keys.md", "# Keys Skill\n\nRotate them.\n", "WARN skill-not-loaded"),
        (".claude/skills/keys.md", "# Skill: Rotate keys\n\nSo.\n", "WARN skill-not-loaded"),
        (".claude/skills/keys.md", "# Keys\n\nNotes that two skills share.\n", None),
        (".claude/skills/guide.md", "# Writing a skill\n\nSo.\n", None),
        (AGENT, "---\ncontext: fork\n---\n\nRead.\n", "FAIL agent-not-loaded"),
        (AGENT, "# Auditor\n\nYou are an auditor.\n", "WARN agent-not-loaded"),
        (AGENT, "# Conventions\n\nAll agents report by line.\n", None),
    ],
)
def test_a_file_without_usable_frontmatter(repo, path, text, verdict):
    assert loading(repo.stage({path: text})).found == ([f"{verdict} {path}"] if verdict else [])


@pytest.mark.parametrize("role", [AGENT, ".codex/agents/audit.md"])
def test_a_role_that_a_skill_reads_is_no_subagent(repo, role):
    assert loading(repo.stage({role: "You are an auditor.\n", OWN: page() + f"Read `{role}`.\n"})).found == []


@pytest.mark.parametrize(
    ("link", "text", "rule"), [(SHARED, page(), "skill-not-loaded"), (AGENT, "---\nname: a\n---\n", "agent-not-loaded")]
)
def test_a_finding_leads_to_the_link_too(repo, link, text, rule):
    repo.stage({CODEX_CONFIG: "", "notes/a.md": text, link: Link("../" * link.count("/") + "notes/a.md")})
    finding = loading(repo).only(rule)
    assert (finding["path"], [place["path"] for place in finding["related"]]) == ("notes/a.md", [link])


def test_a_pointer_that_has_replaced_its_original(repo):
    pointer = page().replace("Read it all.", f"Follow `{SHARED}`.")
    assert loading(repo.stage({OWN: pointer, SHARED: page()})).found == []
    assert loading(repo.stage({SHARED: pointer})).found == [f"WARN skill-points-to-itself {SHARED}"]


@pytest.mark.parametrize(
    ("allowed", "text", "is_reported"),
    [
        ("Bash(./setup.sh)", "State: !`./setup.sh $ARGUMENTS`", True),
        ("[Read, 'Bash(./setup.sh)']", '```!\n"./setup.sh" --all\n```', True),
        ("Bash(./setup.sh)", "!`./setup.sh`", False),
        ("Bash(./setup.sh), Bash(./setup.sh:*)", "!`./setup.sh --all`", False),
        ("Bash(./setup.sh), Bash", "!`./setup.sh --all`", False),
        ("Bash(git diff)", "!`git diff HEAD`", False),
    ],
)
def test_an_exact_rule_does_not_allow_arguments(repo, allowed, text, is_reported):
    repo.stage({COMMAND: f"---\nallowed-tools: {allowed}\n---\n\n{text}\n"})
    assert loading(repo).found == [f"WARN inline-command-refused {COMMAND}"] * is_reported


@pytest.mark.parametrize(
    ("allowed", "text", "is_reported"),
    [
        ("Bash(git *)", "!`git log $(git merge-base HEAD main)..`", True),
        ("Bash(git *)", '!`git log --author="$(git config user.name)" || true`', True),
        ("Read", "```!\necho Here:\nbasename $(pwd)\n```", True),
        ("Bash", "!`basename $(pwd)`", False),
        ("Bash(*)", "!`basename $(pwd)`", False),
        ("Bash(basename $(pwd))", "!`basename $(pwd)`", False),
        ("Bash(ls *)", '!`ls "$(pwd)/src"`', False),
        ("Bash(echo *)", "!`echo '$(pwd)' $((1 + 2))`", False),
        ("Bash(echo *)", "Run `echo $(pwd)`.", False),
    ],
)
def test_no_pattern_allows_a_nested_command(repo, allowed, text, is_reported):
    repo.stage({COMMAND: f"---\nallowed-tools: {allowed}\n---\n\n{text}\n"})
    assert loading(repo).found == [f"WARN inline-command-refused {COMMAND}"] * is_reported


@pytest.mark.parametrize("permissions", ['{"allow": ["Bash"]}'])
def test_the_settings_can_allow_a_nested_command(repo, permissions):
    repo.stage({COMMAND: "!`basename $(pwd)`\n", CLAUDE_SETTINGS: f'{{"permissions": {permissions}}}'})
    assert loading(repo).found == []


@pytest.mark.parametrize("path", [OWN, AGENT, COMMAND])
@pytest.mark.parametrize(
    ("description", "line"),
    [
        ('Use for "close bug #7" or "close it".', 3),
        ("Posts to #news and waits: no more.", 3),
        ("Counts the # of files.", 3),
        ("Checks the parts (title, # name, steps).", 3),
        ("Audits the code\n  for bug #7 and others.", 4),
        ("Use when: closing bug #7.", None),
        ("Closes bug #7.\nargument-hint: [a] [b]", None),
        ('"Closes bug #7."', None),
        (">\n  Closes bug #7.", None),
        ("Audits C# code.", None),
        ("Audits the code # keep this short", None),
        ("Audits the code #TODO reword", None),
        ("Audits the code. #draft", None),
        ("Audits the code  #draft", None),
    ],
)
def test_a_description_that_ends_at_a_hash(repo, path, description, line):
    report = repo.stage({path: page().replace("Audits the code.", description)}).check(
        "driftgate check --select description-cut"
    )
    assert [one["line"] for one in report.findings] == ([line] if line else [])


@pytest.mark.parametrize(
    ("text", "is_reported"),
    [
        ('Run `sh "$CLAUDE_PLUGIN_ROOT/scripts/a.sh"`.', True),
        ("Run `sh $CLAUDE_SKILL_DIR/b.sh`.", True),
        ("Run `sh ${CLAUDE_PLUGIN_ROOT}/scripts/a.sh`.", False),
        ("A test runs `$CLAUDE_PLUGIN_ROOT/scripts/other.sh`.", False),
        ("Run `sh $CLAUDE_PROJECT_DIR/scripts/a.sh`.", False),
        ('A hook has `"command": "$CLAUDE_PLUGIN_ROOT/scripts/a.sh"`.', False),
        ("Run `export CLAUDE_PLUGIN_ROOT=.; sh $CLAUDE_PLUGIN_ROOT/scripts/a.sh`.", False),
    ],
)
def test_a_variable_without_its_braces_is_left_to_a_shell_that_lacks_it(repo, text, is_reported):
    files = {".claude-plugin/plugin.json": '{"name": "kit"}', "scripts/a.sh": "", "skills/audit/b.sh": ""}
    found = loading(repo.stage({**files, "skills/audit/SKILL.md": page() + text})).found
    assert found == ["WARN placeholder-unfilled skills/audit/SKILL.md"] * is_reported


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("`!git status`\r\n", 1),
        ("- **Types:** `!cat src/types.ts 2>/dev/null`", 1),
        ("Status: !`git status`", 0),
        ("Ask the user to type `!gh auth login`", 0),
        ("Start a line with `!` for the shell.\n\n`!git status`", 0),
        ("Example: `!git status`", 0),
        ("Never: `!important`", 0),
    ],
)
def test_a_mark_inside_the_backticks(repo, text, count):
    path = ".claude/commands/ship.md"
    assert loading(repo.stage({path: text})).found == [f"WARN inline-command-unrun {path}"] * count
