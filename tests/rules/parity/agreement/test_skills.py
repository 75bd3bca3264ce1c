import pytest

from tests.support import Executable, Link

CLAUDE, SHARED, GEMINI = (f"{root}/skills/ship" for root in (".claude", ".agents", ".gemini"))
CODEX = {".codex/config.toml": ""}
STEPS = "Build it.\nTest it.\nAsk before you ship it.\n"
DRIFT = f"WARN skill-drifted {SHARED}/SKILL.md"
CHANGED = "parity-check --changed"


def skill(folder, body=STEPS, name="ship", description="Ships.", more=""):
    return {f"{folder}/SKILL.md": f"---\nname: {name}\ndescription: {description}\n{more}---\n\n{body}"}


BOTH = {**skill(CLAUDE), **skill(SHARED)}


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("Build it,\nthen test it.\n", "Build  it, then\r\ntest it."),
        ("Claude Code reads CLAUDE.md.\n", "Codex reads AGENTS.md.\n"),
        ("Claude reads CLAUDE.md.\n", "Gemini CLI reads GEMINI.md.\n"),
        (
            "Run .claude/skills/ship/go.sh, see .claude/settings.json",
            "Run .agents/skills/ship/go.sh, see .codex/config.toml",
        ),
        ("Use `Read`, `Edit` and Bash.", "Use `read_file`, `replace` and run_shell_command."),
        ("Then call /review.", "Then call $review."),
        (STEPS, f"<!-- Made by sync.sh -->\n{STEPS}"),
        (STEPS, f"# DO NOT EDIT: generated from {CLAUDE}/SKILL.md\n{STEPS}"),
        (STEPS, f"Follow `{CLAUDE}/SKILL.md`."),
        (STEPS, "See [the skill](../../../.claude/skills/ship/SKILL.md)."),
        (f"@{SHARED}/SKILL.md", STEPS),
        ("Read `skills/ship/SKILL.md` first.", "# Ship\n\nFollow skills/ship/SKILL.md."),
        (STEPS, "Follow skills/ship/SKILL.md."),
    ],
)
def test_no_difference(repo, ours, theirs):
    repo.write({**skill(CLAUDE, ours, more="allowed-tools: Bash\n"), **skill(SHARED, theirs), **skill("skills/ship")})
    assert repo.check("parity-check").found == []


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (skill(SHARED, STEPS.replace("Ask before you ship", "Ship")), "- Ask before you ship it. + Ship it."),
        (skill(SHARED, STEPS + "Celebrate.\n"), "the body + Celebrate."),
        (skill(SHARED, f"A copy of {CLAUDE}/SKILL.md.\nBuild it.\nTest it.\n"), "the body"),
        (skill(SHARED, name="send"), "the name"),
        (skill(SHARED, description="Sends."), "the description"),
        ({f"{CLAUDE}/notes.md": "N\n"}, f"only {CLAUDE} has `notes.md`"),
        (
            {**skill(CLAUDE, "Read docs/ship.md. Ask."), **skill(SHARED, "Read docs/ship.md. Go."), "docs/ship.md": ""},
            "Go.",
        ),
    ],
)
def test_drift(repo, files, words):
    run = repo.write({**BOTH, **files}).check("parity-check")
    assert run.found == [DRIFT]
    finding = run.only("skill-drifted")
    assert words in " ".join((finding["message"], *finding["details"]))


@pytest.mark.parametrize(
    ("ours", "theirs", "differs"),
    [("a\n", "a\r\n", False), ("a\n", "b\n", True), (Executable("a\n"), "a\n", True), (b"\xff1", b"\xff2", True)],
)
def test_bundled_files(repo, ours, theirs, differs):
    repo.write({**BOTH, f"{CLAUDE}/go.sh": ours, f"{SHARED}/go.sh": theirs, f"{SHARED}/agents/openai.yaml": "a: b\n"})
    assert repo.check("parity-check").found == [f"WARN skill-drifted {SHARED}/go.sh"] * differs


def test_a_large_asset_is_compared_without_being_read(repo):
    repo.commit({**BOTH, f"{CLAUDE}/a.bin": b"1" * 5_000_000, f"{SHARED}/a.bin": b"2" * 5_000_000})
    assert repo.check("parity-check").found == [f"WARN skill-drifted {SHARED}/a.bin"]


def test_a_credential_in_the_differing_line_is_not_printed(repo):
    line = "Send the header with this request, please: token = madeUp0000Secret{}\n"
    assert "madeUp" not in repo.write({**skill(CLAUDE, line.format(1)), **skill(SHARED, line.format(2))}).check().out


@pytest.mark.parametrize(
    "other",
    [
        {".claude/skills": Link("../.agents/skills")},
        {CLAUDE: Link("../../.agents/skills/ship")},
        {".claude/skills/other-name": Link("../../.agents/skills/ship")},
        skill(".claude/skills/other-name"),
        {".claude/commands/ship.md": "Ship it.\n"},
        {".claude/settings.json": "{}", ".gitignore": ".claude/skills\n"},
        {".claude/skills": Link("../../elsewhere")},
        {".claude/settings.json": "{}", ".driftgate.toml": "platforms = ['codex', 'gemini']"},
        {"CLAUDE.md": "Be kind.\n"},
    ],
)
def test_not_missing(repo, other):
    assert repo.write({**skill(SHARED), **other}).check("parity-check").found == []


@pytest.mark.parametrize(
    ("files", "label", "lacking"),
    [
        ({**skill(CLAUDE), **CODEX}, "MISSING_FROM_CODEX", ".agents/skills"),
        ({**skill(CLAUDE), **CODEX, ".gemini/settings.json": "{}"}, "CLAUDE_ONLY", ".agents/skills"),
        ({**skill(SHARED), ".claude/settings.json": "{}"}, "MISSING_FROM_CLAUDE", ".claude/skills"),
    ],
)
def test_missing_is_one_finding_for_all_tools(repo, files, label, lacking):
    finding = repo.write(files).check("parity-check").only("skill-missing")
    assert (finding["label"], [place["path"] for place in finding["related"]]) == (label, [lacking])


def test_in_geminis_folder_only(repo):
    assert repo.write({**skill(GEMINI), **CODEX}).check("parity-check").found == [
        f"WARN skill-gemini-only {GEMINI}/SKILL.md"
    ]


def test_a_need_is_judged_for_each_tool(repo):
    repo.write({**skill(CLAUDE, "Call EnterPlanMode."), **CODEX})
    assert repo.check("parity-check").only("platform-only")["label"] == "INTENTIONALLY_CLAUDE_ONLY"
    repo.write({".gemini/settings.json": "{}"})
    assert repo.check("parity-check").only("skill-missing")["label"] == "MISSING_FROM_GEMINI"


def test_a_copy_that_does_not_load_is_one_finding(repo):
    repo.write({**skill(CLAUDE), f"{SHARED}/SKILL.md": "Other text.\n"})
    assert {finding["rule"] for finding in repo.check("parity-check").findings} == {"skill-not-loaded"}


def test_editing_one_copy_blocks_and_names_the_side(repo):
    run = repo.commit(BOTH).stage(skill(CLAUDE, "New.\n")).check(CHANGED)
    assert run.found == [f"FAIL skill-drifted {SHARED}/SKILL.md"]
    assert "driftgate port skill ship --from claude --write" in run.only("skill-drifted")["remedy"]


@pytest.mark.parametrize(
    ("before", "change", "found"),
    [
        ({**BOTH, **skill(CLAUDE, "Old.\n")}, skill(CLAUDE, "New.\n"), [DRIFT]),
        (skill(CLAUDE), skill(SHARED, "New.\n"), [DRIFT]),
        ({**BOTH, **skill(CLAUDE, "Old.\n")}, skill(".claude/skills/b", "Call EnterWorktree.", "b"), []),
        (BOTH, {f"{CLAUDE}/go.sh": "go\n"}, [f"FAIL skill-drifted {SHARED}/SKILL.md"]),
        ({**BOTH, **CODEX}, {f"{SHARED}/SKILL.md": None}, [f"FAIL skill-missing {CLAUDE}/SKILL.md"]),
        (skill(CLAUDE), CODEX, []),
        (BOTH, {f"{CLAUDE}/SKILL.md": None}, []),
    ],
    ids=["old drift", "new copy", "other skill", "bundled file", "copy deleted", "new tool", "tool dropped"],
)
def test_only_what_the_change_breaks_is_a_regression(repo, before, change, found):
    assert repo.commit(before).stage(change).check(CHANGED).alarms == found


@pytest.mark.parametrize(
    "copy",
    [
        {".claude/skills": Link("../.agents/skills")},
        {CLAUDE: Link(f"../../{SHARED}")},
        skill(".claude/skills/other-name"),
    ],
)
def test_deleting_any_form_of_copy_blocks(repo, copy):
    repo.commit({**skill(SHARED), **copy, ".claude/settings.json": "{}"}).stage(dict.fromkeys(copy))
    assert repo.check(CHANGED).found == [f"FAIL skill-missing {SHARED}/SKILL.md"]


def test_an_edit_behind_a_link_blocks(repo):
    repo.commit({**skill("skills/ship"), CLAUDE: Link("../../skills/ship"), **skill(SHARED)})
    assert repo.stage(skill("skills/ship", "New.\n")).check(CHANGED).found == [f"FAIL skill-drifted {SHARED}/SKILL.md"]


@pytest.mark.parametrize("target", ["name = 'ship'", f"path = '{CLAUDE}/**'"])
def test_an_allowed_difference(repo, target):
    repo.write(
        {**skill(CLAUDE), **CODEX, ".driftgate.toml": f"[[allow]]\nrule = 'skill-missing'\n{target}\nreason = 'x'"}
    )
    assert repo.check("parity-check").found == []


@pytest.mark.parametrize("lines", ["version: '{}'", "metadata:\n  author: a\n  version: '{}'"])
def test_copies_that_differ_only_in_their_version(repo, lines):
    own, shared = ".claude/skills/audit/SKILL.md", ".agents/skills/audit/SKILL.md"
    text = f"---\nname: audit\ndescription: Audits.\n{lines}\n---\n\nRead it all.\n"
    repo.commit({own: text.format("1.1"), shared: text.format("1.0")})
    assert "the version" in repo.check("parity-check").only("skill-drifted")["message"]
    repo.run("driftgate port skill audit --from claude --write")
    assert repo.check("parity-check").found == []


def test_an_allow_list_in_gitignore_is_no_sign_of_a_generator(repo):
    text = "---\nname: {}\ndescription: Audits.\n---\n\nRead it all.\n"
    files = {f".agents/skills/{name}/SKILL.md": text.format(name) for name in "ab"}
    files |= {".claude/skills/a/SKILL.md": text.format("a"), ".gitignore": ".claude/skills/*\n!.claude/skills/a\n"}
    assert ".gitignore" in repo.commit(files).check("parity-check").only("skill-missing")["remedy"]
    assert repo.commit({".gitignore": ".claude/skills/b\n"}).check("parity-check").found == []
