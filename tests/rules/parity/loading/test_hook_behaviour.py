"""Hooks that run and cannot do their job. What each program heeds is held by the conformance fixtures."""

import json

import pytest

from driftgate.analysis.hooks import new_flaws_in
from driftgate.tools import BY_NAME, loaded
from fuzz.faults import cpu_limit
from tests.support.agents import CLAUDE_SETTINGS, CODEX_HOOKS, GEMINI_SETTINGS, ROOT, guard, hook, loading, page

READ = "command=$(jq -r .tool_input.command)\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("guard.sh", 'printf %s "$TOOL_INPUT" | jq -r .file_path\n'),
        ("guard.sh", 'TOOL_INPUT="${CLAUDE_TOOL_INPUT:-}"\necho "$TOOL_INPUT" |\n  jq -r .tool_input.command\n'),
        ("guard.sh", 'CLAUDE_FILE_PATH="${CLAUDE_FILE_PATH:-}"\nruff check "$CLAUDE_FILE_PATH"\n'),
        ("guard.sh", '[ -f "$FILE_PATH" ] && echo "WARNING: it exists"\nexit 0\n'),
        ("guard.sh", 'jq -r .command <<<"$TOOL_INPUT"\n'),
        ("guard.py", 'import os\nprint(os.environ.get("CLAUDE_TOOL_INPUT", "{}"))\n'),
        ("guard.js", "const input = JSON.parse(process.env.TOOL_INPUT);\n"),
        ("guard.sh", "event=$(cat)\necho \"$event\" | jq -r '.input.command // empty'\n"),
        ("guard.py", 'import json, sys\nprint(json.load(sys.stdin).get("command"))\n'),
    ],
)
def test_input_that_never_comes(repo, name, text):
    run = loading(repo.commit(guard(text, name)))
    assert run.alarms == [f"WARN hook-input-missing tools/{name}"]
    assert run.only("hook-input-missing")["related"][0]["path"] == CLAUDE_SETTINGS


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("guard.sh", 'TOOL_INPUT=$(jq -r .tool_input)\necho "$TOOL_INPUT" | jq -r .command\n'),
        ("guard.sh", 'input="${TOOL_INPUT:-$(cat)}"\n'),
        ("guard.sh", "# There is no $TOOL_INPUT.\nmake lint\n"),
        ("guard.sh", 'read -r TOOL_NAME <name.txt\necho "$TOOL_NAME $FILE $TOOL_VERSION"\n'),
        ("guard.sh", '. "$(dirname "$0")/lib/event.sh"\necho "$TOOL_NAME"\n'),
        ("guard.py", '"""Not os.environ["TOOL_INPUT"]."""\n'),
        ("guard.py", 'import os, sys\nprint(os.getenv("TOOL_INPUT") or sys.stdin.read())\n'),
    ],
)
def test_input_that_may_come(repo, name, text):
    assert loading(repo.commit({**guard(text, name), "tools/lib/event.sh": "TOOL_NAME=$1\n"})).alarms == []


def test_a_variable_in_a_command_and_in_frontmatter(repo):
    inline = ("hooks:", "  PostToolUse:", "    - hooks:", "        - {type: command, command: 'black $FILE'}")
    repo.commit(
        {CLAUDE_SETTINGS: hook("PostToolUse", "black $CLAUDE_FILE_PATHS"), ".claude/agents/a.md": page(*inline)}
    )
    assert loading(repo).alarms == [
        f"WARN hook-input-missing {path}" for path in (".claude/agents/a.md", CLAUDE_SETTINGS)
    ]


@pytest.mark.parametrize(
    "settings",
    [
        hook("PostToolUse", 'for FILE in *.py; do black "$FILE"; done'),
        hook("PostToolUse", "black $FILES", beside={"env": {"FILES": "src"}}),
        hook("PostToolUse", f'{ROOT}/tools/guard.sh "$TOOL_INPUT"'),
    ],
)
def test_a_command_that_has_its_input_after_all(repo, settings):
    assert loading(repo.commit({**guard(READ), CLAUDE_SETTINGS: settings})).alarms == []


@pytest.mark.parametrize(
    ("text", "is_reported"),
    [
        ('cat "$CLAUDE_PROJECT_DIR/notes.md"\n', True),
        ('echo "export A=1" >>"$CLAUDE_ENV_FILE"\n', True),
        ('cat "${CLAUDE_PROJECT_DIR:-.}/notes.md"\n', False),
        ('[ -n "$CLAUDE_ENV_FILE" ] && echo "export A=1" >>"$CLAUDE_ENV_FILE"\n', False),
        ('cd "$CLAUDE_PROJECT_DIR"\n', False),
    ],
)
def test_a_variable_of_another_tool(repo, text, is_reported):
    repo.commit(
        {
            **guard(text, event="SessionStart", matcher=None),
            **guard(text, event="SessionStart", matcher=None, file=CODEX_HOOKS),
        }
    )
    found = loading(repo).findings
    assert [one["message"].split()[0] for one in found] == ["Codex"] * is_reported


@pytest.mark.parametrize(
    ("text", "is_reported"),
    [
        ("file=$(jq -r .tool_input.file_path)\n", True),
        ("file=$(jq -r '.tool_input.file_path // .tool_input.command')\n", False),
        ('file=$(jq -r .tool_input.file_path)\n[ "$file" ] || file=$(git diff --name-only)\n', False),
    ],
)
def test_codex_sends_no_file_path(repo, text, is_reported):
    repo.commit(guard(text, file=CODEX_HOOKS, matcher="Edit|Write"))
    assert loading(repo).alarms == ["WARN hook-input-missing tools/guard.sh"] * is_reported


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("guard.sh", READ + 'case "$command" in *push*)\n  echo "Open a pull request." >&2\n  exit 1;;\nesac\n', 5),
        ("guard.sh", "command -v jq || exit 1\n" + READ + 'echo "$command" | grep -q push && exit 1\n', 4),
        ("guard.py", 'import sys\nif "push" in sys.stdin.read():\n    print("Blocked")\n    sys.exit(1)\n', 4),
        (
            "guard.js",
            'if (pushes()) {\n  console.error("Not allowed");\n  process.exit(1);\n}\n// process.exit(2)\n',
            3,
        ),
    ],
)
def test_a_guard_whose_only_refusal_is_exit_1(repo, name, text, line):
    finding = loading(repo.commit(guard(text, name))).only("hook-answer-ignored")
    assert (finding["level"], finding["path"], finding["line"]) == ("WARN", f"tools/{name}", line)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("guard.sh", 'if ! command -v jq; then\n  echo "jq is missing" >&2\n  exit 1\nfi\n'),
        ("guard.sh", 'if big; then\n  echo "Warning: this is slow" >&2\n  exit 1\nfi\n'),
        ("guard.sh", "if a; then echo Blocked >&2; exit 1; fi\nif b; then echo Blocked >&2; exit 2; fi\n"),
        ("guard.sh", 'if a; then echo Blocked >&2; exit 1; fi\nother-guard\nexit "$?"\n'),
        ("guard.sh", '. "$(dirname "$0")/lib/no.sh"\nif a; then no; exit 1; fi\n'),
        ("guard.py", "import sys\ntry:\n    block_if_needed()\nexcept ValueError:\n    sys.exit(1)\n"),
        ("guard.py", "import sys\nBLOCK = 2\nif a():\n    sys.exit(1)\nsys.exit(BLOCK)\n"),
    ],
)
def test_an_exit_1_that_is_not_the_guard_s_only_no(repo, name, text):
    assert loading(repo.commit({**guard(text, name), "tools/lib/no.sh": "no() { exit 2; }\n"})).alarms == []


def test_exit_1_after_a_call_stops_nothing_anyway(repo):
    assert loading(repo.commit(guard("if a; then echo Blocked; exit 1; fi\n", event="PostToolUse"))).alarms == []


def test_one_script_in_three_tools_is_one_finding_that_an_edit_of_it_brings_up(repo):
    sound, faulty = (f"if a; then echo Blocked >&2; exit {status}; fi\n" for status in (2, 1))
    gemini = guard(sound, file=GEMINI_SETTINGS, event="BeforeTool", matcher="run_shell_command")
    repo.commit({**guard(sound), **guard(sound, file=CODEX_HOOKS), **gemini}).stage(guard(faulty))
    related = loading(repo, "--changed").only("hook-answer-ignored")["related"]
    assert [place["path"] for place in related] == [CLAUDE_SETTINGS, CODEX_HOOKS, GEMINI_SETTINGS]
    assert loading(repo.commit().stage({"other.py": "a = 1\n"}), "--changed").alarms == []


@pytest.mark.parametrize(
    ("command", "is_reported"),
    [
        ("echo 'Run the tests.'", True),
        ("echo 'Run the tests.' >&2", False),
        ("""echo '{"systemMessage": "Run the tests."}'""", False),
    ],
)
def test_codex_takes_only_json_at_the_end_of_a_turn(repo, command, is_reported):
    repo.commit({CODEX_HOOKS: hook("Stop", command), CLAUDE_SETTINGS: hook("Stop", command)})
    assert loading(repo).alarms == [f"WARN hook-answer-ignored {CODEX_HOOKS}"] * is_reported


def test_plain_text_for_gemini_is_reported_only_where_it_is_context_for_another_tool(repo):
    settings = hook("SessionStart", "echo 'Use pnpm here.'")
    assert loading(repo.commit({GEMINI_SETTINGS: settings})).alarms == []
    assert loading(repo.commit({CLAUDE_SETTINGS: settings})).alarms == [f"WARN hook-answer-ignored {GEMINI_SETTINGS}"]


def test_what_a_hook_would_lose_in_another_tool(repo):
    answer = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "No."}
    text = (
        f"jq -r .tool_input.file_path \"$CLAUDE_PROJECT_DIR/a\"\necho '{json.dumps({'hookSpecificOutput': answer})}'\n"
    )
    with repo.commit(guard(text, matcher="Edit")).project() as project:
        [source] = loaded.hooks(project, BY_NAME["claude"])
        lost = {name: [flaw.kind for flaw in new_flaws_in(project, source, BY_NAME[name])] for name in BY_NAME}
    assert {name: kinds for name, kinds in lost.items() if kinds} == {"codex": ["field"], "gemini": ["answer"]}


@pytest.mark.parametrize("name", ["guard.sh", "guard.py", "guard.js"])
@pytest.mark.parametrize(
    "unit", [" ", "\n", "a/", "$TOOL_INPUT ", 'echo "a ', "jq ", "/*", '"""', "exit 1;", "(", "cat >"]
)
def test_a_long_odd_script_does_not_hang(repo, name, unit):
    line = unit * (4000 // len(unit))
    repo.commit({**guard(f"{line}\n" * 45, name), **guard(f"{line}\n" * 45, name, file=CODEX_HOOKS, event="Stop")})
    with cpu_limit(30):
        assert "hook-input-missing" in loading(repo).states


@pytest.mark.parametrize(
    ("read", "is_reported"),
    [
        ("event.tool_output", True),
        ("event?.tool_result", True),
        ("event.tool_response", False),
        ("event.tool_response ?? event.tool_output", False),
    ],
)
def test_a_tools_result_has_one_name(repo, read, is_reported):
    script = f'const event = JSON.parse(require("fs").readFileSync(0));\nsave({read});\n'
    run = loading(repo.commit(guard(script, "log.js", event="PostToolUse")))
    assert run.found == ["WARN hook-input-missing tools/log.js"] * is_reported


def test_the_exit_that_is_cited_is_the_shells_own(repo):
    script = """if ! python3 -c '
import sys
if "--force" in sys.stdin.read(): sys.exit(1)
'; then
  echo "Blocked" >&2
  exit 1
fi
"""
    assert loading(repo.stage(guard(script))).only("hook-answer-ignored")["line"] == 7


@pytest.mark.parametrize(
    ("event", "query", "meant"),
    [
        ("SubagentStop", '.subagent_name // "unknown"', "agent_type"),
        ("SubagentStop", ".agent_output // empty", "last_assistant_message"),
        ("SubagentStop", ".subagent_name // .agent_type", None),
        ("PostCompact", ".summary", "compact_summary"),
        ("PostToolUseFailure", ".tool_response.error // .tool_response.stderr", "error"),
        ("PostToolUseFailure", ".tool_response.error // .error", None),
        ("PostToolUse", ".tool_response.stderr", None),
    ],
)
def test_a_field_of_another_event(repo, event, query, meant):
    script = f"""input=$(cat)\nvalue=$(echo "$input" | jq -r '{query}' | head -20)\necho "$value" >> log\n"""
    run = loading(repo.stage(guard(script, event=event, matcher=None)))
    assert [one["remedy"] for one in run.findings] == ([f"Read `.{meant}` instead."] if meant else [])


@pytest.mark.parametrize(("waits", "count"), [([False], 1), ([False, False], 1), ([False, True], 0), ([True], 0)])
def test_a_worktree_needs_a_hook_that_is_waited_for(repo, waits, count):
    handlers = [{"type": "command", "command": "make tree", "async": not one} for one in waits]
    repo.stage({CLAUDE_SETTINGS: json.dumps({"hooks": {"WorktreeCreate": [{"hooks": handlers}]}})})
    assert loading(repo).found == [f"WARN hook-makes-no-worktree {CLAUDE_SETTINGS}"] * count


@pytest.mark.parametrize(("start", "count"), [("bash", 1), (".", 0)])
def test_a_script_does_not_set_a_variable_for_its_command(repo, start, count):
    settings = hook("PreToolUse", f'{start} {ROOT}/gate.sh; echo "$TOOL_INPUT" | grep -q push && exit 2')
    run = loading(repo.stage({CLAUDE_SETTINGS: settings, "gate.sh": 'TOOL_INPUT="$1"\n'}))
    assert run.found.count(f"WARN hook-input-missing {CLAUDE_SETTINGS}") == count


ANSWER = (
    """jq -n --arg text "$text" '{hookSpecificOutput: {hookEventName: "SessionStart", additionalContext: $text}}'\n"""
)


@pytest.mark.parametrize(
    ("script", "size", "count"),
    [
        (f"cat {ROOT}/notes.md\n", 10_001, 1),
        (f"cat {ROOT}/notes.md\n", 10_000, 0),
        ('file="${CLAUDE_PROJECT_DIR}/notes.md"\n[ -f "$file" ] && cat "$file" 2>/dev/null\n', 10_001, 1),
        (f'text=$(cat "$top/notes.md" || echo "")\n{ANSWER}', 10_001, 1),
        (f'text=$(cat "$top/notes.md")\ntext="${{text:0:9000}}"\n{ANSWER}', 10_001, 0),
        ('text=$(cat "$top/notes.md")\necho "$text" | wc -l\n', 10_001, 0),
        (f"cat {ROOT}/notes.md | head -20\n", 10_001, 0),
        (f"cat {ROOT}/notes.md >> log\n", 10_001, 0),
        ('cat "$HOME/notes.md"\n', 10_001, 0),
    ],
)
def test_a_file_that_is_too_long_to_pass_on(repo, script, size, count):
    repo.stage({**guard(script, event="SessionStart", matcher=None), "notes.md": "語" * size})
    assert loading(repo).found == ["WARN hook-context-cut tools/guard.sh"] * count


@pytest.mark.parametrize(("start", "count"), [('echo "$CLAUDE_FILE_PATHS" |', 1), ('echo "$CLAUDE_FILE_PATHS";', 0)])
def test_a_loop_that_is_fed_does_not_read_the_event(repo, start, count):
    repo.stage({CLAUDE_SETTINGS: hook("PostToolUse", f'{start} while IFS= read -r file; do gofmt "$file"; done')})
    assert loading(repo).found == [f"WARN hook-input-missing {CLAUDE_SETTINGS}"] * count


@pytest.mark.parametrize(("event", "count"), [("SessionStart", 1), ("PreCompact", 1), ("Stop", 0)])
def test_not_every_event_asks_a_model(repo, event, count):
    repo.stage(
        {CLAUDE_SETTINGS: json.dumps({"hooks": {event: [{"hooks": [{"type": "prompt", "prompt": "Save it."}]}]}})}
    )
    assert loading(repo).found == [f"WARN hook-never-fires {CLAUDE_SETTINGS}"] * count
