import pytest

from tests.support import Link


@pytest.mark.parametrize(
    "text",
    [
        "@notes/gone.md",
        "Follow @notes/gone.md, then commit.",
        "- **@gone.md**",
        "(see @./gone)",
        "Scripts are in @package.json.",
        "Start from @src/gone.ts please.",
        "@gone.md#part",
        "| style | @gone.md |",
        "\ufeff# Title\r\n\r\n@gone.md\r\n",
    ],
)
def test_a_missing_file_fails(repo, check, text):
    repo.commit({"CLAUDE.md": text, "src/app.ts": "1\n"})
    assert check().found == ["FAIL import-broken CLAUDE.md"]


@pytest.mark.parametrize("name", ["CLAUDE.md", "GEMINI.md"])
def test_what_is_no_import_is_left_alone(repo, check, name):
    text = """---
see: @front.md
---
Ask @maria, @org/team or ops@corp.example; mail ends in @corp.example or @corp.io.
We use @types/react, @vercel/next.js, @next.js and @kit/ui/README.md, marked @pytest.mark.slow.
Aliases look like @components/Button.tsx or @/lib/util.ts. Send it with curl -d @body.json today.
Write `@code.md` or @path/to/file.md, @notes/<topic>.md, @notes/*.md, @{name}.md.
Thanks to [Jo @jo](https://example.invalid/jo.md).

- Try `cat @listed.md now`.

~~~
@fenced.md
~~~

    @indented.md

<!-- @comment.md -->

@~/.claude/own.md @/etc/own.md @../beside.md @private/own.md
"""
    repo.commit({name: text, ".gitignore": "private/\n", "package.json": '{"dependencies": {"@kit/ui": "1"}}'})
    assert check().found == []


def test_an_import_is_relative_to_its_file_and_the_remedy_says_so(repo, check):
    repo.commit({"AGENTS.md": "Be kind.\n", ".claude/CLAUDE.md": "# Notes\n\nRead @AGENTS.md\n"})
    run = check()
    assert run.found == ["FAIL import-broken .claude/CLAUDE.md"]
    assert (run.findings[0]["line"], run.findings[0]["column"]) == (3, 6)
    assert "`@../AGENTS.md`" in run.findings[0]["remedy"]


def test_claude_resolves_from_a_links_target_and_gemini_from_the_link(repo, check):
    repo.commit({"ai/main.md": "@more.md\n", "ai/more.md": "More.\n", "CLAUDE.md": Link("ai/main.md")})
    assert check().found == []
    repo.commit({"GEMINI.md": Link("ai/main.md")})
    assert check().only("import-broken")["message"].startswith("Gemini CLI")


def test_a_rename_is_stopped_with_the_new_name(repo, check):
    repo.commit({"CLAUDE.md": "@a.md\n", "a.md": "@HOWTO\n", "HOWTO": "Steps to take.\n"})
    repo.stage({"HOWTO": None, "notes/HOWTO": "Steps to take.\n"})
    finding = check("--changed").only("import-broken")
    assert finding["path"] == "a.md"
    assert finding["message"].endswith("HOWTO is now at notes/HOWTO")
    assert finding["remedy"].endswith(" with `@notes/HOWTO`.")


def test_a_fault_in_an_imported_file_comes_with_its_importer(repo, check):
    repo.commit({"CLAUDE.md": "@a.md\n", "a.md": "@gone.md\n", "code.py": ""})
    assert check("CLAUDE.md").found == ["FAIL import-broken a.md"]
    assert check("code.py").found == []


def test_a_file_that_is_not_added_needs_git_add(repo, check):
    repo.stage({"CLAUDE.md": "@new.md\n"}).write({"new.md": "New.\n"})
    finding = check("--changed").only("import-broken")
    assert finding["message"].endswith("new.md is not in git")
    assert finding["remedy"] == "Run `git add new.md`."


def test_the_wrong_letter_case_is_named(repo, check):
    repo.commit({"CLAUDE.md": "@Style.md\n", "style.md": "Tabs.\n"})
    assert "`@style.md`" in check().only("import-broken")["remedy"]


def test_a_pointer_from_the_root_is_fine_where_no_tool_expands_it(repo, check):
    repo.commit({"CLAUDE.md": "Be kind.\n", "web/AGENTS.md": "See @notes/a.md\n", "notes/a.md": "A.\n"})
    assert check().states["import-broken"] == "PASS"


def test_a_tiers_file_imports_what_is_deployed_beside_it(repo, check):
    repo.commit({"ai/AGENTS.manifest": "", "claude/CLAUDE.md": "@MEMORY.md\n"})
    assert check().found == []


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("CLAUDE.md", "@notes/a.mdx", ".mdx"),
        ("CLAUDE.md", "@notes/", "folder"),
        ("CLAUDE.md", "See @notes/a.md:12 now", "`:12`"),
        ("GEMINI.md", "See @notes/a.md.", "`.`"),
    ],
)
def test_what_exists_and_is_not_loaded_is_inert(repo, check, name, text, cause):
    repo.commit({name: text, "notes/a.md": "A.\n", "notes/a.mdx": "B.\n"})
    assert check().found == [f"WARN import-inert {name}"]
    assert cause in check().findings[0]["message"]


@pytest.mark.parametrize(("name", "last"), [("CLAUDE.md", "4.md"), ("GEMINI.md", "5.md")])
def test_each_tool_has_its_own_depth(repo, check, name, last):
    repo.commit({name: "@./1.md\n", **{f"{n}.md": f"@./{n + 1}.md\n" for n in range(1, 8)}})
    assert check().found == [f"WARN import-inert {last}"]


def test_a_cycle_is_harmless(repo, check):
    repo.commit({"CLAUDE.md": "@a.md\n", "a.md": "@CLAUDE.md\n"})
    assert check().found == []


@pytest.mark.parametrize(("name", "reason"), [("src/base.mdc", "no .mdc files"), ("src/__init__.py", "bold text")])
def test_a_replacement_that_would_not_load_either_is_not_offered(repo, name, reason):
    finding = repo.commit({".claude/CLAUDE.md": f"See @{name}\n", name: "A\n"}).check().only("import-broken")
    assert (finding["fix"], reason in finding["remedy"], "@../" in finding["remedy"]) == (None, True, False)


def test_a_source_file_loads_and_may_be_only_a_mention(repo):
    finding = repo.commit({".claude/CLAUDE.md": "See @src/a.py\n", "src/a.py": "A\n"}).check().only("import-broken")
    assert "`@../src/a.py`" in finding["remedy"]
    assert "backticks" in finding["remedy"]
