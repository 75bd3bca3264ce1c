"""The docs say what the product does."""

import os
import re
import subprocess
import sys

import jsonschema
import pytest
import tomli

from conformance.answers import read_record
from driftgate.project import FOREIGN_FOLDERS
from driftgate.project.settings.schema import schema
from driftgate.rules import catalogue
from driftgate.rules.pages import page
from driftgate.tools import TOOLS
from scripts.generate_reference import generated
from tests.support.examples import EXAMPLES, build
from tests.support.repos import PROJECT

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]
README = PAGES[0].read_text("utf-8")
TRANSCRIPT = re.compile(r"<!-- example: ([\w-]+) -->\n```console\n(.*?)```", re.DOTALL)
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
        ("hook-script-missing", "FAIL; WARN or INFO in the cases below"),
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
    example = re.findall(r"```console\n(.*?)```", README, re.DOTALL)[0]
    assert [line for line in example.splitlines() if line not in demo.stdout.splitlines()] == []


@pytest.mark.parametrize(
    ("path", "shown"),
    [
        pytest.param(path, shown, id=f"{path.name}-{shown[1]}")
        for path in PAGES
        for shown in TRANSCRIPT.finditer(path.read_text("utf-8"))
    ],
)
def test_a_page_shows_real_output(repo, monkeypatch, path, shown):
    """The commands run on the example that the comment names. With UPDATE_DOCS=1 the page gets their output."""
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)  # `init` looks for pre-commit
    build(repo, EXAMPLES[shown[1]])
    real = "".join(f"$ {command}\n{repo.run(command).out}" for command in re.findall(r"(?m)^\$ (.*)", shown[2]))
    if os.environ.get("UPDATE_DOCS"):
        path.write_text(path.read_text("utf-8").replace(shown[0], shown[0].replace(shown[2], real)), "utf-8")
    else:
        assert real == shown[2], "run `UPDATE_DOCS=1 pytest tests/test_docs.py -k shows_real`"


def test_the_conformance_page_has_today_s_counts():
    answers, text = read_record().answers, (PROJECT / "docs" / "conformance.md").read_text("utf-8")
    cells = re.findall(r"\| (\d+) / (\d+) ", text)
    loaded = sum(answer.loaded for answer in answers.values())
    assert [sum(map(int, column)) for column in zip(*cells, strict=True)] == [loaded, len(answers) - loaded]
    assert f"{len(answers):,} fixtures" in text


def test_the_settings_page_is_complete_and_its_example_valid():
    jsonschema.Draft7Validator.check_schema(schema(TOOLS))
    jsonschema.validate(tomli.loads(re.findall(r"```toml\n(.*?)```", CONFIGURATION, re.DOTALL)[0]), schema(TOOLS))
    keys = [*schema(TOOLS)["properties"], *schema(TOOLS)["properties"]["budgets"]["properties"]]
    assert [name for name in (*keys, *FOREIGN_FOLDERS) if f"`{name}`" not in CONFIGURATION] == []


def anchors(path):
    headings = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8"))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_each_page_is_listed_and_its_links_lead_somewhere(path):
    prose = re.sub(r"```.*?```|`[^`]*`", "", path.read_text("utf-8"), flags=re.DOTALL)
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", prose):
        target = path.parent / (name or path.name)
        assert target.exists()
        assert not anchor or anchor in anchors(target)
    assert path.name == "README.md" or f"(docs/{path.name})" in README
