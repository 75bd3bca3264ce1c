import pytest

from tests.support import Link

AGENTS = {"AGENTS.md": "# Rules\n\nKeep commits small.\nName things well.\nTest what you change.\n"}


@pytest.mark.parametrize(
    "files",
    [
        {".claude/settings.json": "{}"},
        {"CLAUDE.md": "Read @AGENTS.md."},
        {"CLAUDE.md": Link("AGENTS.md")},
        {"CLAUDE.md": AGENTS["AGENTS.md"].replace("\n", "\r\n")},
        {"CLAUDE.md": "<!-- nothing yet -->\n"},
        {"CLAUDE.md": "@a.md\n", "a.md": "@AGENTS.md\n"},
        {"CLAUDE.md": "Be terse.\n", ".claude/rules/all.md": Link("../../AGENTS.md")},
        {".claude/CLAUDE.md": "@../AGENTS.md\n"},
        {"web/CLAUDE.md": "Be terse.\n"},
        {"docs/pt-BR/AGENTS.md": "Seja gentil.\n", "docs/pt-BR/CLAUDE.md": "Seja breve.\n"},
        {"CLAUDE.md": "@AGENTS.md\n", "assets/AGENTS.md": "For our users.\n"},
        {"GEMINI.md": "@./AGENTS.md\n"},
        {"GEMINI.md": "Be terse.\n", ".gemini/settings.json": '{"context": {"fileName": "AGENTS.md"}} // both'},
        {".gemini/settings.json": "{,"},
        {".gemini/config.yaml": "review: on\n"},
        {"AGENTS.override.md": "Ignore the rest.\n"},
        {"AGENTS.md": "See CLAUDE.md.\n", "CLAUDE.md": "Keep commits small.\nName things well.\n"},
        {"AGENTS.md": "See docs/ai.md.\n", "CLAUDE.md": "@docs/ai.md\n", "docs/ai.md": "Be kind.\n"},
        {"CLAUDE.md": "@AGENTS.md\n", ".codex/AGENTS.md": "For Codex.\n"},
    ],
)
def test_the_tool_gets_it_or_needs_none(repo, check, files):
    repo.commit({**AGENTS, **files})
    assert check().alarms == []


@pytest.mark.parametrize(
    ("files", "place", "cause"),
    [
        ({"CLAUDE.md": "Read `@AGENTS.md` first.\n"}, "CLAUDE.md", "only an import loads it"),
        ({"CLAUDE.md": "Keep commits small.\nName things well.\n"}, "CLAUDE.md", "lacks 1 line of it, from line 5"),
        ({"GEMINI.md": "Be terse.\n"}, "GEMINI.md", "does not import it"),
        ({".gemini/settings.json": "{}", "web/AGENTS.md": "Web.\n"}, "AGENTS.md", "only GEMINI.md"),
        ({"AGENTS.override.md": ""}, "AGENTS.override.md", "hides it"),
        ({"CLAUDE.md": "@AGENTS.md\n", "web/AGENTS.md": "Web.\n"}, "web/AGENTS.md", "in that folder or above it"),
        (
            {"CLAUDE.md": "@AGENTS.md\n", "docs/ui/AGENTS.md": "UI.\n"},
            "docs/ui/AGENTS.md",
            "in that folder or above it",
        ),
    ],
)
def test_the_tool_never_gets_it(repo, check, files, place, cause):
    repo.commit({**AGENTS, **files})
    assert check().alarms == [f"WARN bridge-missing-reference {place}"]
    assert cause in check().only("bridge-missing-reference")["message"]


@pytest.mark.parametrize(
    ("before", "change"),
    [
        ({"CLAUDE.md": "@AGENTS.md\n"}, {"CLAUDE.md": "Be terse.\n"}),
        ({"CLAUDE.md": "@a.md\n", "a.md": "@AGENTS.md\n"}, {"a.md": "Nothing.\n"}),
        ({"CLAUDE.md": AGENTS["AGENTS.md"]}, {"AGENTS.md": "Start afresh every day.\n"}),
        ({".gemini/settings.json": '{"context": {"fileName": ["AGENTS.md"]}}'}, {".gemini/settings.json": "{}"}),
        ({".gemini/settings.json": "{}", "GEMINI.md": "@AGENTS.md\n"}, {"GEMINI.md": None}),
    ],
)
def test_cutting_a_working_bridge_is_a_regression(repo, check, before, change):
    repo.commit({**AGENTS, **before}).stage(change)
    finding = check("--changed").only("bridge-missing-reference")
    assert (finding["level"], finding["regression"]) == ("FAIL", True)


@pytest.mark.parametrize("new", [{"CLAUDE.md": "Be terse.\n"}, {".gemini/settings.json": "{}"}])
def test_taking_up_a_tool_never_blocks(repo, check, new):
    repo.commit(AGENTS).stage(new)
    assert check("--changed").only("bridge-missing-reference")["level"] == "WARN"
