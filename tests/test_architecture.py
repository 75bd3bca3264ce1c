"""The package keeps the shape that docs/architecture.md describes."""

import ast
import re

from driftgate.rules import catalogue
from driftgate.tools import BY_NAME
from tests.support.repos import PROJECT

PACKAGE = PROJECT / "hooks" / "driftgate"
LAYERS = re.findall(r"(?m)^\| `(\w+)/` \|", (PROJECT / "docs/architecture.md").read_text("utf-8"))
MODULES = {path.relative_to(PACKAGE).as_posix(): ast.parse(path.read_text("utf-8")) for path in PACKAGE.rglob("*.py")}
TIER_LAYOUT = ("analysis/tiers/", "rules/deploy/", "rules/manifest/", "rules/prefix/", "rules/tokens/")


def imported(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_only_the_layers_and_two_modules_lie_at_the_top():
    assert {name.partition("/")[0] for name in MODULES} == {*LAYERS, "__init__.py", "__main__.py"}


def test_no_package_imports_one_above_it():
    upward = [
        (name, target)
        for name, tree in MODULES.items()
        for target in imported(tree)
        if "/" in name and target.startswith("driftgate.")
        if target.split(".")[1] in LAYERS[LAYERS.index(name.partition("/")[0]) + 1 :]
    ]
    assert upward == []


def test_outside_its_package_no_code_knows_a_tool_by_name():
    """Neither as a name or a path in a string, nor by importing its package. Docstrings and rule ids may name one."""
    names = "|".join(BY_NAME)
    as_a_name = re.compile(rf"(?i)^(?:{names})$|(?<![\w-])\.(?:{names})|\b(?:{names})(?:\.md|_[A-Z]|\||\))")
    own_places = ("tools/__init__.py", *(f"tools/{name}/" for name in BY_NAME), *TIER_LAYOUT)
    found = []
    for name, tree in MODULES.items():
        if not name.startswith(own_places):
            docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
            texts = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant) and node not in docstrings)
            found += [(name, text) for text in texts if isinstance(text, str) and as_a_name.search(text)]
            found += [(name, one) for one in imported(tree) if re.match(rf"driftgate\.tools\.(?:{names})\b", one)]
    assert found == []


def test_every_module_of_a_hook_declares_a_rule():
    declaring = {f"{entry.package}.{entry.module}" for entry in catalogue().values()}
    modules = {name for name in MODULES if re.match(r"rules/.+/(?!__init__)[^/]+$", name)}
    assert {f"driftgate.{name[:-3].replace('/', '.')}" for name in modules} == declaring


def test_only_the_command_line_and_the_report_print_or_look_at_the_working_directory():
    calls = {
        (name.partition("/")[0], ast.unparse(node.func))
        for name, tree in MODULES.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("print", "os.getcwd", "os.chdir")
    }
    assert {layer for layer, _ in calls} <= {"cli", "output"}
