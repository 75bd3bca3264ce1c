"""Programs that run a script or another program, and where on their command line it stands."""

from __future__ import annotations

from driftgate.base.paths import file_name
from driftgate.base.record import NamedTuple

SHELLS = frozenset({"sh", "bash", "zsh", "dash", "ksh", "fish"})


class Launcher(NamedTuple):
    """Each field but the last is a list of words."""

    verbs: str = ""
    """Subcommands that may stand before the operand."""
    valued: str = ""
    """Options that take the next word."""
    opaque: str = ""
    """Options after which no script can be told: inline code, a module, another working directory."""
    operand: str = "script"
    """`script`: a file with a script's suffix. `file`: any file. `program`: a command. `either`: script or command.

    `package`: a script, or a folder that is written with `./`.
    """


_SHELL = Launcher(valued="-o -O +o --rcfile -euo -eo -uo -euxo", opaque="-s -n", operand="file")
_NODE = Launcher(
    verbs="watch",
    valued="-r --require --import --loader --experimental-loader --env-file --tsconfig --project -P -C --conditions",
    opaque="-e --eval -p --print --run --test --cwd --dir",
)
_PACKAGE_RUNNER = Launcher(
    verbs="exec dlx x",
    valued="-p --package",
    opaque="-c --call -C --dir --cwd --prefix -F --filter -w --workspace --workspaces -r --recursive",
    operand="program",
)
_ENVIRONMENT_RUNNER = Launcher(verbs="run exec", opaque="-C --directory -P --project -p", operand="program")
_POWERSHELL = Launcher(
    valued="-executionpolicy -ep -windowstyle", opaque="-command -c -encodedcommand -workingdirectory -wd"
)

LAUNCHERS = {
    **dict.fromkeys((*SHELLS, "source", "."), _SHELL),
    **dict.fromkeys(("node", "nodejs", "tsx", "ts-node", "vite-node", "jiti", "zx"), _NODE),
    **dict.fromkeys(("npx", "pnpx", "bunx", "npm", "pnpm", "yarn"), _PACKAGE_RUNNER),
    **dict.fromkeys(("poetry", "pipenv", "pdm", "rye", "hatch", "bundle"), _ENVIRONMENT_RUNNER),
    **dict.fromkeys(("pwsh", "powershell"), _POWERSHELL),
    **dict.fromkeys(("python", "py", "pypy"), Launcher(valued="-W -X", opaque="-c -m")),
    **dict.fromkeys(("ruby", "perl", "lua"), Launcher(valued="-I -r -l", opaque="-e -E -S -C")),
    "go": Launcher(verbs="run", opaque="-C -c -e", operand="package"),
    "cmd": Launcher(verbs="/c /C /d /D /s /S call", operand="program"),
    **dict.fromkeys(("dart", "swift", "elixir", "nu"), Launcher(verbs="run", opaque="-C -c -e")),
    **dict.fromkeys(("exec", "nohup", "time", "setsid"), Launcher(valued="-a", operand="program")),
    "php": Launcher(valued="-d -c", opaque="-r"),
    "java": Launcher(opaque="-cp -classpath --class-path -p --module-path"),
    "bun": Launcher(verbs="run", valued="-r --preload --env-file", opaque="-e --eval -p --print --cwd -F --filter"),
    "deno": Launcher(verbs="run", valued="-c --config --import-map"),
    "env": Launcher(valued="-u", opaque="-C --chdir -S", operand="program"),
    "nice": Launcher(valued="-n", operand="program"),
    "timeout": Launcher(valued="-s --signal -k --kill-after", operand="program"),
    "uv": Launcher(
        verbs="run",
        valued="--with -w --with-requirements --with-editable --python -p --project --package --extra --group "
        "--only-group --env-file --index --index-url --config-file --cache-dir",
        opaque="-m --module",
        operand="either",
    ),
}


def is_inline_flag(option: str) -> bool:
    """Whether a shell takes the next word for a command line: `-c`, `-lc`."""
    return option[:1] == "-" and option[1:].isalpha() and "c" in option


def program_name(command: str) -> str:
    """`python` for `/usr/bin/python3.12` or `python.exe`."""
    name = file_name(command).removesuffix(".exe")
    return name.rstrip("0123456789.") if name.startswith(("python", "pypy")) else name
