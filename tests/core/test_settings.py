import jsonschema
import pytest
import tomli

from driftgate.project.settings.schema import schema
from driftgate.tools import TOOLS

SETTINGS = ".driftgate.toml"
BROKEN_LINK = "See [this](gone.md).\n"
WARNING = "WARN link-broken AGENTS.md"
EVERY_KEY = """
exclude = ["legacy/**"]
platforms = ["claude", "codex"]
regressions = "warn"
levels = { line-budget = "off" }
allow = [{ rule = "link-broken", path = "AGENTS.md", reason = "comes later" }]
extra-events = { claude = ["Later"] }
extra-tools = { gemini = ["later"] }
[budgets]
canonical-lines = 200
characters-per-token = 3.5
token-estimate = "lines"
[tiers]
first-memory = "first.md"
tokens = { HINT = { claude = "a", codex = "b" } }
exempt = ["ai/x.md"]
guard = "continuation guard: ask."
[dropins]
cursor = false
bundles = [{ package = "@acme/ui", marker = "<!-- END -->", version-key = "acme-version" }]
"""


@pytest.fixture
def repo(repo):
    return repo.commit({"AGENTS.md": BROKEN_LINK})


def test_a_file_with_every_kind_of_key_opens(repo):
    jsonschema.validate(tomli.loads(EVERY_KEY), schema(TOOLS))
    assert repo.write({SETTINGS: EVERY_KEY}).check().alarms == []


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("foo = 1", "unknown key `foo`; the valid keys are `"),
        ("exlude = []", "unknown key `exlude`; the nearest valid key is `exclude`"),
        ("[tiers]\nfirst_memory = 'x'", "the nearest valid key is `tiers.first-memory`"),
        ("exclude = 'x'", "`exclude` must be a list"),
        ("platforms = ['vim']", "`platforms[0]` must be 'claude', 'codex', 'gemini', "),
        ("[levels]\nline-budget = 'loud'", "`levels.line-budget` must be"),
        ("[[allow]]\nrule = 'x'\nname = 'y'", "`allow[0]` needs `reason`"),
        ("[[allow]]\nrule = 'x'\nname = 'y'\nreason = ''", "must not be empty"),
        ("[[allow]]\nrule = 'x'\nreason = 'z'", "needs `path`, `name` or `cause`"),
        ("[budgets]\nload-tokens = true", "must be a whole number"),
        ("[budgets]\ncharacters-per-token = 0", "must be above 0"),
    ],
)
def test_a_bad_setting_is_exit_2_here_and_invalid_for_editors(repo, settings, message):
    run = repo.write({SETTINGS: settings}).run("driftgate check")
    assert (run.code, run.out) == (2, "")
    assert message in run.err
    assert not jsonschema.Draft7Validator(schema(TOOLS)).is_valid(tomli.loads(settings))


@pytest.mark.parametrize(
    ("content", "cause"),
    [("\n= 1", f"{SETTINGS}:2"), ("a = 1".encode("utf-16"), "UTF-16"), ('tiers.root = "\\u0000"', "NUL")],
)
def test_unreadable_settings_name_the_cause(repo, content, cause):
    run = repo.write({SETTINGS: content}).run("driftgate check")
    assert (run.code, cause in run.err) == (2, True)


def test_an_unknown_rule_is_only_a_notice(repo):
    run = repo.write({SETTINGS: "[levels]\nlink-brokn = 'off'"}).check()
    assert (run.code, run.found, "did you mean `link-broken`" in run.err) == (0, [WARNING], True)


@pytest.mark.parametrize(("level", "found"), [("off", []), ("info", ["INFO"]), ("fail", ["FAIL"])])
def test_levels_from_pyproject(repo, level, found):
    repo.write({"pyproject.toml": f"[tool.driftgate.levels]\nlink-broken = '{level}'"})
    assert [finding["level"] for finding in repo.check().findings] == found


def test_a_mistyped_tier_root_is_not_silent(repo):
    run = repo.write({SETTINGS: "tiers.root = 'dot_cnfig'"}).run("manifest-sync")
    assert (run.out, "`tiers.root` names no folder" in run.err) == ("0 FAIL, 0 WARN, 0 PASS\n", True)


def test_raising_a_rule_does_not_raise_its_lesser_findings(repo):
    repo.write({SETTINGS: "[levels]\nline-budget = 'fail'", "AGENTS.md": "- Be kind.\n" * 130})
    assert repo.check().found == ["INFO line-budget AGENTS.md"]


def test_someone_else_s_broken_pyproject_is_not_our_business(repo):
    assert repo.write({"pyproject.toml": "= broken"}).check().found == [WARNING]


def test_exclude_adds_to_the_defaults_and_can_undo_one(repo):
    repo.write(
        {f"{folder}/AGENTS.md": BROKEN_LINK for folder in ("legacy", "examples", "tests/fixtures/a", "app_templates")}
    )
    assert repo.check().found == [WARNING, "WARN link-broken legacy/AGENTS.md"]
    repo.write({SETTINGS: "exclude = ['legacy/**', '!examples/']"})
    assert repo.check().found == [WARNING, "WARN link-broken examples/AGENTS.md"]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (f"<!-- driftgate: ignore link-broken -->\n{BROKEN_LINK}", []),
        ("See [this](gone.md). <!-- driftgate: ignore path-stale, link-broken -->\n", ["INFO suppression-unused"]),
        (f"{BROKEN_LINK}\n\n<!-- driftgate: ignore-file link-broken -->\n", []),
        (f"<!-- driftgate: ignore link-broken -->\n\n{BROKEN_LINK}", ["INFO suppression-unused", "WARN link-broken"]),
        (f"`<!-- driftgate: ignore link-broken -->`\n{BROKEN_LINK}", ["WARN link-broken"]),
    ],
)
def test_comments(repo, text, found):
    assert repo.write({"AGENTS.md": text}).check().found == [f"{one} AGENTS.md" for one in found]


def test_an_unused_allow_is_reported_only_by_a_run_that_can_tell(repo):
    repo.commit({SETTINGS: "[[allow]]\nrule = 'link-broken'\npath = 'docs/**'\nreason = 'old'"})
    assert repo.check().found == [f"INFO suppression-unused {SETTINGS}", WARNING]
    assert repo.check("driftgate check AGENTS.md").found == [WARNING]
    assert repo.check("parity-check").found == []
