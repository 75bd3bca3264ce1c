"""The commands that an instruction file gives for a job, such as running the tests."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.analysis.instructions.claims import Claim
from driftgate.analysis.instructions.statements import AREAS, NEGATIONS, Statement

_NODE_RUNNERS = ("npm", "pnpm", "yarn", "bun")
_PYTHON_RUNNERS = ("uv", "poetry", "pdm", "pipenv", "hatch")
_RIVALS = (_NODE_RUNNERS, _PYTHON_RUNNERS, ("make", "just", "task"), ("mvn", "gradle"))
_TEST_RUNNERS = (("pytest", "unittest"), ("jest", "vitest", "mocha"))
_PROGRAMS = frozenset(
    """npx node deno pytest python python3 pip tox nox ruff black flake8 pylint mypy pyright cargo go dotnet swift
    flutter dart bundle rake rspec composer phpunit mix jest vitest mocha eslint prettier biome tsc bazel cmake
    ctest""".split()  # noqa: SIM905
).union(*_RIVALS)
_JOBS = {
    **dict.fromkeys(("test", "tests", "testing"), "test"),
    **dict.fromkeys(("lint", "linter", "linting"), "lint"),
    **dict.fromkeys(("format", "formatter", "formatting"), "format"),
    **dict.fromkeys(("typecheck", "type-check"), "typecheck"),
    **{job: job for job in ("build", "install", "deploy")},
}
_ALIASES = {"i": "install", "ci": "install", "sync": "install", "t": "test"}
_NOT_SCRIPTS = ("add", "remove", "publish", "pack", "link", "audit", "view", "info", "version", "login", "exec", "dlx")
_ELSEWHERE = ("-g", "--global", "--prefix", "--cwd", "--dir", "-C", "--filter", "-w", "--workspace", "--directory")
_DOUBTS = NEGATIONS | {"instead", "rather", "if", "unless", "or", "also", "alternatively", "e.g", "was", "example"}
_LIMITS = ("in", "for", "under", "inside", "within", "from", "on")
_EVERYWHERE = frozenset(
    """the a an this every each all any your root repo repository project change changes commit commits code with
    using via by run use command suite full whole dependencies before after you stop commit committing push pushing
    always please development , :""".split()  # noqa: SIM905
)


def command_claims(statement: Statement) -> Iterator[Claim]:
    """Which of some rival programs runs a script or the tests, and which command a sentence gives for its job."""
    said = _before_contrast(statement.words)
    prose = [word for word in said if not word.startswith("`")]
    if statement.is_counterexample or not _DOUBTS.isdisjoint(prose):
        return
    codes = [word[1:] for word in said if word.startswith("`")]
    commands = [words for code in codes for words in _commands(code)]
    place = statement.area | _limits(said)
    for words in commands:
        if script := _script(words):
            rivals = next(group for group in _RIVALS if words[0] in group)
            where = place - {"server"} if script in ("dev", "start") else place  # "start the server" limits nothing
            yield Claim("command", (where, rivals, script), words[0], statement)
        runner = _spelled_alike(words).partition(" ")[0]
        yield from (Claim("command", (place, group), runner, statement) for group in _TEST_RUNNERS if runner in group)
    jobs = {_JOBS[word] for word in prose if word in _JOBS}
    if len(codes) == len(commands) == len(jobs) == 1:
        rest = frozenset(word for word in prose if word not in _JOBS and word not in _EVERYWHERE)
        yield Claim("command", (place, jobs.pop(), rest), _spelled_alike(commands[0]), statement)


def _before_contrast(words: tuple[str, ...]) -> tuple[str, ...]:
    """What is prescribed in "Use `pnpm test`, never `npm test`" ends at the turn."""
    for index, word in enumerate(words[:-1]):
        if word in ("not", "never", "instead", "rather") and any(later[0] == "`" for later in words[index:]):
            return words[:index] if any(earlier[0] == "`" for earlier in words[max(index - 2, 0) : index]) else words
    return words


def _commands(code: str) -> Iterator[list[str]]:
    parts = [part.split() for part in code.split("&&")]
    if not any(words[:1] == ["cd"] for words in parts):
        for words in filter(None, parts):
            words[0] = {"./gradlew": "gradle", "./mvnw": "mvn"}.get(words[0], words[0])
            if words[0] in _PROGRAMS and not any(word.partition("=")[0] in _ELSEWHERE for word in words):
                yield words


def _script(words: list[str]) -> str | None:
    """The script, target or tool that one of the rival programs is told to run."""
    program, *arguments = (word for word in words if not word.startswith("-"))
    is_run = arguments[:1] == ["run"]
    arguments = arguments[is_run:]
    if not arguments or not any(program in group for group in _RIVALS):
        return None
    script = arguments[0] if is_run else _ALIASES.get(arguments[0], arguments[0])
    if not is_run and (script in _NOT_SCRIPTS or (script == "install" and len(arguments) > 1)):
        return None
    return script


def _spelled_alike(words: list[str]) -> str:
    """`npm run test` is `npm test`, and flags do not make another command."""
    program, *arguments = (word for word in words if not word.startswith("-"))
    kept = [_ALIASES.get(word, word) for word in arguments if word not in ("run", "exec")]
    is_launcher = program in ("npx", "python", "python3") or (program in _PYTHON_RUNNERS and "run" in arguments)
    return " ".join(kept if is_launcher else [program, *kept])


def _limits(words: tuple[str, ...]) -> frozenset[str]:
    """What follows "in" or "for", any path and any part of the project: where the command applies."""
    found = {word for word in words if "/" in word and " " not in word}
    is_limiting = False
    for word in words:
        if word in _LIMITS or word in (",", "with", "run") or " " in word:
            is_limiting = word in _LIMITS
        elif is_limiting and word not in _EVERYWHERE and word not in _JOBS:
            found.add(word)
    return frozenset(found | AREAS.intersection(words))
