"""deploy-check from the repository alone."""

import json

import pytest

from tests.support import Link
from tests.tiers.dotfiles import SETTINGS, TEMPLATE, TIERS, alarms, edited

ADAPTER = "codex/hooks/inject-context.sh"
SESSION = 'SESSION="$sid"'


@pytest.mark.parametrize(
    ("command", "dangles"),
    [
        ("$HOME/.claude/hooks/gone.sh done", True),
        ('bash "${HOME}/.claude/hooks/gone one.sh"', True),
        ("cat | A=1 python3 ~/.claude/hooks/sub/gone.py || true", True),
        ('"$HOME"/.config/codex/hooks/chime.sh', True),
        ("${XDG_CONFIG_HOME:-$HOME/.config}/claude/hooks/gone.sh", True),
        ("{{ .chezmoi.homeDir }}/.claude/hooks/gone.sh", True),
        ("sh -c '~/.claude/hooks/gone.sh'", True),
        ('"$HOME/.claude/hooks/chime.sh"; echo', False),
        ("~/.claude/hooks/chime.sh --log ~/.claude/hooks/a.log >> ~/.claude/hooks/b.log", False),
        ("[ -x ~/.claude/hooks/gone.sh ] && ~/.claude/hooks/gone.sh", False),
        ("echo ~/.claude/hooks/gone.sh", False),
        ("~/.claude/hooks/$NAME.sh", False),
        ("~/.claude/hooks/ignored.sh", False),
        (".claude/hooks/gone.sh; $CLAUDE_PROJECT_DIR/.claude/hooks/gone.sh; ~/bin/gone.sh", False),
    ],
)
def test_which_commands_dangle(repo, command, dangles):
    files = {**edited(SETTINGS, '"~/.claude/hooks/chime.sh"', json.dumps(command)), "claude/.gitignore": "ignored.sh\n"}
    assert alarms(repo, "deploy-check", files) == [f"FAIL deploy-hook-dangling {SETTINGS}"] * dangles


def test_deleting_a_script_behind_a_link_is_caught(repo):
    repo.commit({**TIERS, "claude/hooks/chime.sh": Link("../../bin/chime"), "bin/chime": "a"}).stage(
        {"bin/chime": None}
    )
    assert repo.check("deploy-check --changed").only("deploy-hook-dangling")["line"] == 4


def test_a_template_is_read_despite_its_placeholders(repo):
    top = 'log_dir = {{HOME}}/logs/${USER}-a\nnotify = ["sh", "__HOME__/.config/codex/hooks/gone.sh"]\n'
    top += "[projects.@A@]\n[projects.@B@]\n"
    repo.commit({**TIERS, **edited(TEMPLATE, "40_000\n", f"40_000\n{top}${{SERVERS}}\n")})
    [finding] = repo.check("deploy-check").findings
    assert (finding["rule"], finding["line"]) == ("deploy-hook-dangling", 3)


def test_one_file_that_does_not_parse_does_not_hide_the_other(repo):
    run = repo.stage({**TIERS, SETTINGS: "{", **edited(TEMPLATE, "= 30", "= 3")}).check("deploy-check")
    assert run.found == [f"FAIL deploy-config-invalid {SETTINGS}", f"FAIL deploy-inject-hook {TEMPLATE}"]
    assert run.states["deploy-hook-dangling"] == "skipped"


@pytest.mark.parametrize(
    ("path", "text", "level"),
    [
        (SETTINGS, '{"env": {"API_KEY": "$A",}}', "FAIL"),
        (TEMPLATE, 'model = "a"\n[hooks\n', "FAIL"),
        (SETTINGS, '{"timeout": {{ .timeout }}}', "WARN"),
        (TEMPLATE, "model = MODEL_NAME\n", "WARN"),
        (TEMPLATE, "{{ if .work }}\na = 1\n{{ else }}\na = 2\n{{ end }}\n", "WARN"),
        (SETTINGS, "\n", None),
    ],
)
def test_settings_that_do_not_parse_fail_unless_a_placeholder_may_be_why(repo, path, text, level):
    found = alarms(repo, "driftgate check", {path: text})
    assert found == ([f"{level} deploy-config-invalid {path}"] if level else [])


HOOKS_JSON = {"hooks": {"UserPromptSubmit": [{"hooks": [{"command": f"~/.config/{ADAPTER}", "timeout": 30}]}]}}


@pytest.mark.parametrize(
    ("files", "flagged"),
    [
        (edited(TEMPLATE, "timeout = 30", "timeout = 300"), True),
        (edited(TEMPLATE, "timeout = 30", "timeout = 30000"), True),
        (edited(TEMPLATE, "timeout = 30", 'timeout = "30"'), True),
        (edited(TEMPLATE, "timeout = 30", "# timeout = 30"), True),
        (edited(TEMPLATE, "UserPromptSubmit", "SessionStart"), True),
        (edited(TEMPLATE, ".config/codex", ".claude"), True),
        ({TEMPLATE: None}, True),
        (edited(SETTINGS, ', "timeout": 30000', ""), True),
        (edited(SETTINGS, "30000", "60"), True),
        (edited(SETTINGS, "30000", "30"), False),
        (edited(TEMPLATE, "timeout = 30", "timeout = {{TIMEOUT}}"), False),
        ({SETTINGS: "{}"}, False),
        ({TEMPLATE: "{{HOOKS}}\n"}, False),
        ({TEMPLATE: "", "codex/hooks.json": json.dumps(HOOKS_JSON)}, False),
        ({TEMPLATE: "", ADAPTER: None}, False),
    ],
)
def test_the_inject_hook_and_its_bound(repo, files, flagged):
    assert alarms(repo, "deploy-check", files) == [f"FAIL deploy-inject-hook {next(iter(files))}"] * flagged


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        (".session_id')", ".id') # session_id", "does not read `session_id`"),
        (".session_id')", ".id'); session_id=$sid; echo $session_id", "does not read `session_id`"),
        ("--tool codex)", "--tool claude)\nhint='node engine resolve-session --tool codex'", "--tool claude"),
        (" --tool codex)", ")\nhint='node engine resolve-session --tool codex'", "without `--tool`"),
        ("guard='", 'old="$(node "$engine" ensure-current --root .)"\nguard=\'', "`ensure-current`"),
        (" --tool codex)", ' "$@")\nset -- --tool codex', None),
        ("guard='", 'echo "from $PPID" >> "$log"\nguard=\'', None),
        ("ensure-session", "status", "does not call `ensure-session`"),
        (" --tool codex", "", "without `--tool`"),
        ("--tool codex", "--tool=claude", "--tool claude"),
        ("--tool codex)", '--tool "$T")\nT=claude', "--tool claude"),
        (SESSION, 'SESSION="${sid:-$PPID}"', "PPID"),
        (SESSION, 'SESSION="${sid:-default}"', "`default`"),
        (SESSION, 'SESSION="${1:-default}"', "`default`"),
        (".session_id'", '.session_id ?? "default"\'', "`default`"),
        ("guard='", "s=$(jq -r '.session_id // \"default\"')\nguard='", "`default`"),
        ("guard='", '[ -n "$sid" ] || sid=default\nguard=\'', "`default`"),
        ("ensure-session", "ensure-current", "`ensure-current`"),
        ("--tool codex", "\\\n  --tool \\\n  'codex'", None),
        ("--tool codex", '--tool "$(basename "$0")"', None),
        (SESSION, f'{SESSION} THEME="${{THEME:-default}}"', None),
        (SESSION, f"{SESSION} THEME=default", None),
        ("No task is known.", "No session or default task; never run ensure-current or read PPID.", None),
    ],
)
def test_the_adapters_contract(repo, old, new, fault):
    findings = repo.stage({**TIERS, **edited(ADAPTER, old, new)}).check("deploy-check").findings
    assert [(one["rule"], fault and fault in one["message"]) for one in findings] == (
        [("deploy-adapter-contract", True)] if fault else []
    )


def test_an_adapter_may_leave_the_work_to_a_shared_script(repo):
    shared = TIERS[ADAPTER].text.replace("--tool codex", '--tool "$1"')
    files = {ADAPTER: 'exec sh "$AI_CONFIG_ROOT/ai/lib/adapter.sh" codex\n', "ai/lib/adapter.sh": shared}
    assert alarms(repo, "deploy-check", files) == []
