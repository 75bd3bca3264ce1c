"""The docs say what the product does."""

import re
import subprocess
import sys

import jsonschema
import pytest
import tomli

from driftgate.project import FOREIGN_FOLDERS
from driftgate.project.settings.schema import schema
from driftgate.rules import catalogue
from driftgate.rules.pages import page
from driftgate.tools import TOOLS
from scripts.generate_reference import generated
from tests.support.repos import PROJECT

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]
README = PAGES[0].read_text("utf-8")
CONFIGURATION = (PROJECT / "docs" / "configuration.md").read_text("utf-8")


def test_the_generated_files_are_current():
    stale = [path.name for path, text in generated().items() if path.read_text("utf-8") != text]
    assert not stale, "run `python scripts/generate_reference.py`"


@pytest.mark.parametrize("rule", catalogue())
def test_explain_gives_the_page_that_the_docs_have(repo, rule):
    run, one = repo.run(f"driftgate explain {rule}"), page(catalogue()[rule])
    assert run.out.startswith(f"{rule} ({one.hook}): {one.level}")
    assert "Example:" in run.out
    assert "Remedy:" in run.out
    assert f"**{one.standing}.** " + run.out.split("\n\n", 1)[1] in (PROJECT / "docs" / "rules.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("rule", "standing"),
    [
        ("hooks-disabled", "FAIL"),
        ("hook-script-missing", "FAIL; WARN in the cases below"),
        ("skill-drifted", "WARN; FAIL when your change causes it; INFO in the cases below"),
    ],
)
def test_explain_says_when_the_level_varies(repo, rule, standing):
    assert repo.run(f"driftgate explain {rule}").out.splitlines()[0] == f"{rule} (parity-check): {standing}"


def test_explain_lists_the_rules_and_suggests_the_nearest(repo):
    assert all(rule in repo.run("driftgate explain").out for rule in catalogue())
    run = repo.run("driftgate explain skil-drift")
    assert (run.code, "`skill-drifted`" in run.err) == (2, True)


def test_the_readme_shows_the_demo_s_real_output():
    demo = subprocess.run([sys.executable, PROJECT / "scripts" / "demo.py"], capture_output=True, text=True)
    assert demo.returncode == 0, demo.stdout + demo.stderr
    [example] = re.findall(r"```console\n(.*?)```", README, re.DOTALL)
    assert [line for line in example.splitlines() if line not in demo.stdout.splitlines()] == []


def test_the_settings_page_is_complete_and_its_example_valid():
    jsonschema.Draft7Validator.check_schema(schema(TOOLS))
    jsonschema.validate(tomli.loads(re.findall(r"```toml\n(.*?)```", CONFIGURATION, re.DOTALL)[0]), schema(TOOLS))
    keys = [*schema(TOOLS)["properties"], *schema(TOOLS)["properties"]["budgets"]["properties"]]
    assert [name for name in (*keys, *FOREIGN_FOLDERS) if f"`{name}`" not in CONFIGURATION] == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_each_page_is_listed_and_its_links_lead_somewhere(path):
    prose = re.sub(r"```.*?```|`[^`]*`", "", path.read_text("utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (path.parent / target).exists()] == []
    assert path.name == "README.md" or f"(docs/{path.name})" in README
