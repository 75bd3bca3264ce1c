import random
import subprocess

import pytest
from wcmatch import glob as wcglob

from driftgate.formats.glob_syntax import MAX_EXPANSIONS, expand_braces, split_commas
from driftgate.formats.globs import Globs, PathIndex, gitignore_matcher
from driftgate.tools import BY_NAME

CLAUDE, CLINE, COPILOT, CURSOR = (
    BY_NAME[name].codec("rules").FORM.globs for name in ("claude", "cline", "copilot", "cursor")
)


NAMES = ["a", "b", "ab", "ba", "aab", ".a", "a.b", "c"]
ATOMS = ["a", "b", "ab", ".b", "*", "*", "?", "[ab]", "[!a]", "[a-c]", "[[:alpha:]]", "\\a"]


def random_path(rng):
    return "/".join(rng.choices(NAMES, k=rng.randint(1, 4)))


def random_glob(rng, atoms):
    def segment():
        text = "".join(rng.choices(atoms, k=rng.randint(1, 3)))
        return "**" if rng.random() < 0.25 else text.replace("***", "*").replace("**", "*")

    return "/".join(segment() for _ in range(rng.randint(1, 4)))


@pytest.mark.parametrize("seed", range(4))
def test_agrees_with_wcmatch(seed):
    rng = random.Random(seed)
    flags = wcglob.GLOBSTAR | wcglob.DOTGLOB | wcglob.BRACE | wcglob.FORCEUNIX
    for _ in range(100):
        glob = random_glob(rng, [*ATOMS, "{a,b}", "{a,{b,c}a}"])
        paths = sorted({random_path(rng) for _ in range(40)})
        expected = set(wcglob.globfilter(paths, glob, flags=flags))
        assert set(PathIndex(paths).matching(Globs([glob], COPILOT._replace(floating=False)))) == expected, glob


@pytest.mark.parametrize("seed", range(4))
def test_agrees_with_git(seed, tmp_path):
    rng = random.Random(seed)
    odd = ["[]a]", "[^b]", "[c-a]", "[a", "[a-]", "[!]", "\\", " "]
    ignored, asked = set(), []
    for number in range(100):
        lines = [
            rng.choice(["", "", "", "!", "/", "!/", "#"])
            + random_glob(rng, ATOMS * 4 + odd).replace("\\/", "/")
            + rng.choice(["", "", "/"])
            for _ in range(rng.randint(1, 5))
        ]
        (tmp_path / str(number)).mkdir()
        (tmp_path / str(number) / ".gitignore").write_text("\n".join(lines) + "\n")
        matches = gitignore_matcher(lines)
        paths = [random_path(rng) for _ in range(30)]
        asked += [f"{number}/{path}" for path in paths]
        ignored |= {f"{number}/{path}" for path in paths if matches(path)}
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    command = ["git", "-c", "core.excludesFile=", "check-ignore", "--stdin"]
    answer = subprocess.run(command, cwd=tmp_path, input="\n".join(asked), capture_output=True, text=True, check=True)
    assert ignored == set(answer.stdout.splitlines())


def test_a_trailing_slash_asks_about_a_folder():
    matches = gitignore_matcher(["build/"])
    assert (matches("x/build/"), matches("x/build"), matches("x/build/a")) == (True, False, True)


@pytest.mark.parametrize(
    "glob",
    "*.ts b.ts a a/** src src/ src/* src/** /src/**/*.ts SRC/**/*.TS *.{ts,tsx} [a-c].ts ?.ts **/*.ts".split(),  # noqa: SIM905
)
def test_claude_matches(glob):
    assert list(PathIndex(["README", "src/a/b.ts"]).matching(Globs([glob], CLAUDE))) == ["src/a/b.ts"]


@pytest.mark.parametrize(
    "globs", ["src/*.ts", "a/**/*", "/*.ts", "src/**.ts", "./src/**", "*.@(ts|js)", "*.ts !src/a/b.ts", "!x", "[b.ts"]
)
def test_claude_does_not_match(globs):
    assert not Globs(globs.split(), CLAUDE).matches("src/a/b.ts")


@pytest.mark.parametrize(
    ("dialect", "glob", "path", "expected"),
    [
        (COPILOT, "*.py", "src/a.py", True),
        (COPILOT, "/*.py", "src/a.py", False),
        (COPILOT, "src", "src/a.py", False),
        (CLINE, "*.md", "docs/a.md", False),
        (CLINE, "./docs/**", "docs/.a.md", True),
        (CLINE, "**/*.@(ts|js)", "a/b.js", True),
        (CLINE, "**/*.@(ts|js)", "a/b.py", False),
        (CLINE, "v{1..3}/*", "v2/a", True),
        (CURSOR, "*.py", "src/a.py", True),
        (CURSOR, "app/(shop)/[id]/*", "app/(shop)/[id]/page.tsx", True),
        (CLAUDE, "app/[id]/*", "app/[id]/page.tsx", False),
    ],
)
def test_dialects(dialect, glob, path, expected):
    assert Globs([glob], dialect).matches(path) is expected


def test_globs_are_relative_to_a_folder():
    index = PathIndex(["src/a.ts", "web/src/b.ts"])
    assert list(index.matching(Globs(["src/*.ts"], CLAUDE), "web")) == ["web/src/b.ts"]


def test_index_finds_whole_names():
    index = PathIndex(["a", "a/b", "İ/a", "ba"])
    assert list(index.containing("\0a\0")) == ["a"]
    assert list(index.containing("/A\0", ignore_case=True)) == ["İ/a"]
    assert list(PathIndex([]).containing("")) == []


def test_braces():
    assert expand_braces("a{b,c{d,}}{e}{") == ["ab{e}{", "acd{e}{", "ac{e}{"]
    assert len(expand_braces("{a,b}" * 60)) == MAX_EXPANSIONS
    assert split_commas("*.{a,b}, c d,,") == ["*.{a,b}", "c d"]


def test_globs_that_make_a_backtracking_matcher_hang():
    assert not Globs(["*a" * 40 + "?b"], COPILOT).matches("a" * 200)
    assert not Globs(["**/a/" * 40 + "b"], COPILOT).matches("a/" * 200 + "a")


def test_a_glob_too_costly_to_compile_errs_towards_matching():
    costly = "{a,b}/*/" * 200
    assert Globs([costly], CLAUDE).matches("c")
    assert Globs(["*", f"!{costly}"], COPILOT).matches("c")
    assert not Globs(["{a,b}" * 10], CLAUDE).matches("c")
