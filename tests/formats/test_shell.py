import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from driftgate.formats.shell import Setting, runs_of_arguments, runs_of_line
from driftgate.tools import ROOT_VARIABLES

ROOTS = Setting(".", ("CLAUDE_PROJECT_DIR",), ROOT_VARIABLES)


def told(runs):
    """`!` marks a direct run, `?` a guarded one, `$` one through an unset variable."""
    return " ".join(
        run.path + "!" * run.is_direct + "?" * run.is_guarded + "$" * bool(run.unset_variable) for run in runs
    )


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("$CLAUDE_PROJECT_DIR/a/x.sh", "a/x.sh!"),
        ("${CLAUDE_PROJECT_DIR}/a/x.sh", "a/x.sh!"),
        ('"$CLAUDE_PROJECT_DIR"/a/x.sh', "a/x.sh!"),
        ('"${CLAUDE_PROJECT_DIR:-.}/my tools/x"', "my tools/x!"),
        ('"$(git rev-parse --show-toplevel)/a/x.sh"', "a/x.sh!"),
        ('"$(git rev-parse --show-toplevel 2>/dev/null || pwd)"/x.sh', "x.sh!"),
        ('"${GEMINI_PROJECT_DIR:-$(pwd)}"/x.sh', "x.sh!"),
        ("$GEMINI_PROJECT_DIR/x.sh", "x.sh!$"),
        ('cd "$GEMINI_PROJECT_DIR" && ./x.sh', "x.sh!"),
        ("core/bin/hook arg other/file.sh", "core/bin/hook!"),
        ("bash -euo pipefail ./a/x.sh", "a/x.sh"),
        ("A=1 env B=2 timeout 5 /usr/bin/python3.12 -u x.py > out/log.txt 2>&1", "x.py"),
        ("uv run --frozen --with rich a/x.py", "a/x.py"),
        ("uv --directory sub run python x.py", "sub/x.py"),
        ('cd "$CLAUDE_PROJECT_DIR/sub" && npx -y tsx ../x.ts', "x.ts"),
        ("(cd sub; ./x.sh) && ./y.sh", "sub/x.sh! y.sh!"),
        ("Set-Location sub; node x.js", "sub/x.js"),
        ("f() { a/x.sh; }; true", "a/x.sh!?"),
        ("node -r dotenv/config.js a/x.mjs", "a/x.mjs"),
        ("go run cmd/main.go hooks", "cmd/main.go"),
        ("pwsh -NoProfile -ExecutionPolicy Bypass -File a/x.ps1", "a/x.ps1"),
        ("bash -lc 'exec ./x.sh --flag'", "x.sh!"),
        ('root=$(git rev-parse --show-toplevel); sh "$root/x.sh"', "x.sh"),
        ("jq . | ./x.sh || true", "x.sh!"),
        ('[ -n "$CI" ] || ./x.sh', "x.sh!"),
        ("python3 x.py || python x.py", "x.py x.py"),
        ("chmod +x x.sh && ./x.sh", "x.sh?"),
        ("[ -x a/x.sh ] && a/x.sh", "a/x.sh!?"),
        ("if [[ -d a && -n $B ]]; then ./a/x.sh; fi", "a/x.sh!?"),
        ('test -f "$SOME" || exit 0; ./x.sh', "x.sh!?"),
        ('[ -n "$GEMINI_PROJECT_DIR" ] && $GEMINI_PROJECT_DIR/x.sh', "x.sh!?$"),
        ('python3 a/x.py || python3 "$HOME/x.py"', "a/x.py?"),
        ("npm run build && node out/x.js", "out/x.js?"),
        ('case "$f" in a/b|c/d) ./x.sh ;; e/f) : ;; esac; ./y.sh', "x.sh! y.sh!"),
    ],
)
def test_the_scripts_of_a_line(line, expected):
    assert told(runs_of_line(line, ROOTS)) == expected


@pytest.mark.parametrize(
    "line",
    [
        "pnpm fix",
        ': "${GEMINI_PROJECT_DIR:=$PWD}"; "$GEMINI_PROJECT_DIR"/x.sh',
        "x.sh",
        "~/bin/x.sh",
        "$HOME/x.sh",
        "/opt/x.sh",
        "../sibling/x.sh",
        "powershell -File D:/a/x.ps1",
        "./hooks/$NAME.sh",
        "sh hooks/*.sh",
        "${MINE:-.}/x.sh",
        'cd "$ELSEWHERE" && ./x.sh',
        "python -m tools.x a/b.py",
        "node -e 'a/b.js'",
        "npx -y @scope/server.js a/b.js",
        "npx prettier a/b.js",
        "pnpm --filter web exec tsx x.ts",
        "uv run ruff check a/b.py",
        "uv run --unheard-of a/b tool",
        "deno run npm:a/b.js",
        "echo a/b.sh # ./c.sh",
        "cat <<EOF\n./x.sh\nEOF",
        "files=(a/b c/d)",
        'sh "unclosed/x.sh',
    ],
)
def test_what_cannot_be_known_is_left_alone(line):
    assert runs_of_line(line, ROOTS) == ()


def test_a_path_with_backslashes_is_read_as_windows_reads_it():
    [run] = runs_of_line("node .claude\\hooks\\x.js", ROOTS)
    assert (run.path, run.form) == (".claude/hooks/x.js", "windows")


def test_arguments_follow_the_script():
    [run] = runs_of_line('python3 x.py --event "a b" 2>/dev/null', ROOTS)
    assert run.arguments == ("--event", "a b")


def test_without_a_shell_only_braced_variables_are_read():
    assert told(runs_of_arguments(["node", "${CLAUDE_PROJECT_DIR}/a b.js"], ROOTS)) == "a b.js"
    assert told(runs_of_arguments(["node", "$CLAUDE_PROJECT_DIR/x.js"], ROOTS)) == ""
    assert told(runs_of_arguments(["./x"], ROOTS, folder="sub")) == "sub/x!"
    assert told(runs_of_arguments(["./x"], ROOTS, folder="${ELSEWHERE}")) == ""


PIECES = [*"'\"`\\(){};|&<>#\n ", "$(", "${", "$X", "sh -c ", "cd ", "case a in ", "[[ ", "./x.sh ", "A=", "env ", ".."]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_gives_only_paths_inside_the_project(line):
    assert all(run.path.split("/")[0] not in ("", "..") for run in runs_of_line(line, ROOTS))
