import pytest

CHECK = "context-check --select link-broken"
COMMIT = f"{CHECK} --changed"


@pytest.mark.parametrize(
    ("text", "file"),
    [
        ("[a](../docs/a.md#top)", "docs/a.md"),
        ("[a](docs/a.md)", "docs/a.md"),
        ('![a](a.png "A")', "web/a.png"),
        ("[a]: a.md", "web/a.md"),
        ("[a]: LICENSE", "web/LICENSE"),
        ("[a](read%20me.md)", "web/read me.md"),
        ("[a](<read me.md>)", "web/read me.md"),
        ("[a](app/(shop)/page.tsx)", "web/app/(shop)/page.tsx"),
        ("[a](mdc:docs/a.md)", "docs/a.md"),
        ("[a](a.py:12)", "web/a.py"),
        ("[a](guides/)", "web/guides/a.md"),
    ],
)
def test_a_deleted_target_is_a_regression(repo, text, file):
    assert repo.commit({"web/AGENTS.md": text + "\n", file: "1\n"}).check(CHECK).found == []
    assert repo.stage({file: None}).check(COMMIT).found == ["FAIL link-broken web/AGENTS.md"]
    assert repo.commit().check(CHECK).found == ["WARN link-broken web/AGENTS.md"]


def test_the_remedy_is_the_new_link(repo):
    repo.commit({"web/AGENTS.md": "[a](a.md)\n", "web/a.md": "A\n"}).stage({"web/a.md": None, "docs/b c.md": "A\n"})
    assert repo.check(COMMIT).only("link-broken")["remedy"].endswith(" with `../docs/b%20c.md`.")
    assert repo.commit().check(CHECK).only("link-broken")["remedy"].endswith(" with `../docs/b%20c.md`.")


def test_what_cannot_be_judged(repo):
    targets = "https://example.invalid/a.md mailto:a@example.invalid #top /a.md ~/a.md ../out.md {baseDir}/a.md url"
    targets += " path/to/a.md dist/a.md docs/page www.example.invalid/a"
    text = " ".join(f"[a]({target})" for target in targets.split())
    text += "\n\n`[a](b.md)` <!-- [a](b.md) -->\n\nExample: [a](b.md)\n\n```\n[a](b.md)\n```\n"
    files = {"AGENTS.md": text, ".gitignore": "dist/\n", "docs/page.md": "1", "a/b/AGENTS.md": "[a](../../issues/1)"}
    assert repo.commit(files).check(CHECK).found == []


def test_a_new_or_old_fault_does_not_block(repo):
    repo.commit({"AGENTS.md": "Hello.\n", "x/a.md": "1"}).stage({"AGENTS.md": "[a](a.md)\n"})
    assert repo.check(COMMIT).found == ["WARN link-broken AGENTS.md"]
    assert repo.commit().stage({"x/a.md": None}).check(COMMIT).found == []


def test_a_target_that_is_not_added(repo):
    repo.commit({"AGENTS.md": "Hello.\n"}).stage({"AGENTS.md": "[a](a.md)\n"}).write({"a.md": "1"})
    assert repo.check(COMMIT).only("link-broken")["remedy"] == "Run `git add a.md`."
    assert repo.check(CHECK).found == []


def test_a_skill_links_from_its_root_and_its_templates_link_elsewhere(repo):
    folder = ".agents/skills/ship"
    files = {"SKILL.md": "[a](notes/a.md)\n", "notes/a.md": "[b](notes/b.md) [c](c.md)\n", "notes/b.md": "B\n"}
    files["templates/readme.md"] = "[d](docs/d.md)\n"
    repo.commit({f"{folder}/{name}": text for name, text in files.items()})
    assert repo.check(f"{COMMIT} {folder}/SKILL.md").found == [f"WARN link-broken {folder}/notes/a.md"]


def test_a_well_known_name_without_an_extension_is_no_placeholder(repo):
    assert repo.commit({"AGENTS.md": "[a](LICENSE) [b](URL)\n"}).check(CHECK).found == ["WARN link-broken AGENTS.md"]


def test_a_sample_that_its_inner_fence_cuts_short_is_still_a_sample(repo):
    text = "```markdown\n```py\n1\n```\n[a](a.md)\n```\n\n```\n[b](b.md)\n"
    assert repo.commit({"AGENTS.md": text}).check(CHECK).only("link-broken")["line"] == 9


@pytest.mark.parametrize(
    ("path", "link", "remedy"),
    [
        ("web/AGENTS.md", "../../docs/a.md", "Replace `../../docs/a.md` with `../docs/a.md`."),
        ("web/AGENTS.md", "./docs/a.md", "Replace `./docs/a.md` with `../docs/a.md`."),
        (".claude/skills/ship/SKILL.md", "./docs/a.md", "Replace `./docs/a.md` with `../../../docs/a.md`."),
        (".claude/commands/ship.md", "./docs/a.md", None),
        ("web/AGENTS.md", "../../other/a.md", None),
        ("AGENTS.md", "../AGENTS.md", None),
    ],
)
def test_a_link_that_starts_in_the_wrong_folder(repo, path, link, remedy):
    run = repo.commit({path: f"[a]({link})\n", "docs/a.md": "A\n"}).check(CHECK)
    assert [finding["remedy"] for finding in run.findings] == ([remedy] if remedy else [])


def test_the_root_s_namesake_does_not_stand_in_for_a_deleted_neighbour(repo):
    repo.commit({"web/AGENTS.md": "[a](./a.md)\n", "web/a.md": "A\n", "a.md": "Other\n"}).stage({"web/a.md": None})
    assert repo.check(COMMIT).found == ["FAIL link-broken web/AGENTS.md"]


def test_a_link_that_the_agent_is_told_to_write(repo):
    assert repo.commit({"AGENTS.md": "Add a line with [Notes](notes.md) to each index.\n"}).check(CHECK).found == []


@pytest.mark.parametrize(
    ("text", "is_reported"),
    [
        ("See [it](forms/plan.md).", True),
        ("See [it](forms/plan.md) if it exists.", False),
        ("[it](out/plan.md)", False),
    ],
)
def test_a_skill_s_page_that_gitignore_catches(repo, text, is_reported):
    skill = ".claude/skills/ship/SKILL.md"
    repo.commit({skill: text, ".claude/skills/ship/forms/log.md": "", ".gitignore": "plan.md\n"})
    assert repo.check(CHECK).found == [f"WARN link-broken {skill}"] * is_reported


@pytest.mark.parametrize(
    ("text", "is_reported"),
    [
        ("Then see [Rollback](#rollback).\n\n## Deploy\n", True),
        ("Then see [Rollback](#rollback).\n\n## 3. Roll-back plan\n", False),
        ("Then see [Deploy](#rollback).\n\n## Deploy\n", False),
        ('Then see [it](#rollback).\n\n<a id="rollback"></a>\n', False),
        ("- [Rollback](#rollback)\n\n## Deploy\n", False),
    ],
)
def test_a_section_that_is_gone(repo, text, is_reported):
    found = repo.commit({"AGENTS.md": text}).check("context-check --select section-missing").found
    assert found == ["WARN section-missing AGENTS.md"] * is_reported
