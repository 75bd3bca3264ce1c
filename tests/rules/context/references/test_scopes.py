import pytest

from tests.support import Link

CHECK = "context-check --select rule-scope-orphan,rule-scope-ignored"
COMMIT = f"{CHECK} --changed"
CLAUDE, CURSOR, CLINE = ".claude/rules/a.md", ".cursor/rules/a.mdc", ".clinerules/a.md"
COPILOT, WINDSURF = ".github/instructions/a.instructions.md", ".windsurf/rules/a.md"


def rule(header):
    return f"---\n{header}\n---\nBe brief.\n"


@pytest.mark.parametrize(
    ("path", "header"),
    [
        (CLAUDE, "paths: *.{ts,js}"),
        (CLAUDE, "paths:\n  - src/api/**\n  - '!*.md'"),
        (CURSOR, "globs: **/*.ts, .cursor/**"),
        (COPILOT, 'applyTo: "src/**/*.ts"'),
        (CLINE, 'paths: ["./src/**/*.@(ts|js)"]'),
        (WINDSURF, "trigger: glob\nglobs: *.ts"),
    ],
)
def test_deleting_the_last_match_is_stopped(repo, path, header):
    assert repo.commit({path: rule(header), "src/api/a.ts": "1", "src/api/b.ts": "2"}).check(CHECK).found == []
    assert repo.stage({"src/api/a.ts": None}).check(COMMIT).found == []
    assert repo.commit().stage({"src/api/b.ts": None}).check(COMMIT).found == [f"FAIL rule-scope-orphan {path}"]
    assert repo.commit().check(CHECK).found == [f"WARN rule-scope-orphan {path}"]


@pytest.mark.parametrize(
    ("path", "header", "better"),
    [
        (CLAUDE, "paths: ./src/**", "src/**"),
        (CLAUDE, "paths: [**/*.ts]", "**/*.ts"),
        (COPILOT, 'applyTo: "src"', "src/**"),
        (CLINE, 'paths: ["src"]', "src/**"),
    ],
)
def test_another_dialect_is_told_the_right_glob(repo, path, header, better):
    finding = repo.commit({path: rule(header), "src/a.ts": "1"}).check(CHECK).only("rule-scope-orphan")
    assert finding["remedy"].endswith(f" with `{better}`.")


def test_a_move_is_told_where_to_and_the_line(repo):
    repo.commit({CLAUDE: rule("paths:\n  - docs/**\n  - api/**"), "docs/a.md": "A", "api/a.ts": "1"})
    finding = repo.stage({"api/a.ts": None, "http/a.ts": "1"}).check(COMMIT).only("rule-scope-orphan")
    assert (finding["line"], finding["remedy"]) == (4, "Update the glob: `api/a.ts` is now at `http/a.ts`.")


def test_only_a_rule_file_that_was_sound_regresses(repo):
    repo.commit({"src/a.ts": "1"})
    assert repo.stage({CLAUDE: rule("paths: lib/**")}).check(COMMIT).found == [f"WARN rule-scope-orphan {CLAUDE}"]
    repo.commit({CLAUDE: rule("paths: src/**")})
    assert repo.stage({CLAUDE: rule("paths: lib/**")}).check(COMMIT).found == [f"FAIL rule-scope-orphan {CLAUDE}"]


def test_globs_that_cannot_be_judged(repo):
    files = {CLAUDE: rule("paths: dist/**, *.log, .env*, kit/*.sh"), ".gitignore": "dist/\n*.log\n.env\n"}
    assert repo.commit({**files, "kit": Link("tools"), "tools/a.sh": "1"}).check(CHECK).found == []


def test_a_nested_rule_starts_in_its_folder(repo):
    repo.commit({f"web/{CLAUDE}": rule("paths: src/*.ts, *.py"), "web/src/a.ts": "1", "a.py": "2"})
    assert "`*.py`" in repo.check(CHECK).only("rule-scope-orphan")["message"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (CLAUDE, rule("globs: src/**")),
        (CLAUDE, rule("Paths: src/**")),
        (CLAUDE, rule("paths: []")),
        (CLAUDE, rule("paths: 3")),
        (CLAUDE, rule("paths:\n  - **/*.ts")),
        (CLAUDE, "\n" + rule("paths: src/**")),
        (CLINE, rule("paths: src/**")),
        (CURSOR, rule("paths: src/**")),
        (COPILOT, "Be brief.\n"),
        (WINDSURF, rule("trigger: glob")),
    ],
)
def test_a_scope_without_effect(repo, path, text):
    assert repo.commit({path: text, "src/a.ts": "1"}).check(CHECK).found == [f"WARN rule-scope-ignored {path}"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (CLAUDE, "Be brief.\n"),
        (CLAUDE, rule("paths: src/**\nglobs: src/**")),
        (CLAUDE, rule('paths: "**"')),
        (CLAUDE, rule("globs: src/**\nalwaysApply: true")),
        (CLINE, rule("paths: []")),
        (CURSOR, rule("globs:\nalwaysApply: false")),
        (COPILOT, rule("description: For reviews.")),
    ],
)
def test_a_scope_that_does_what_it_says(repo, path, text):
    assert repo.commit({path: text, "src/a.ts": "1"}).check(CHECK).found == []


def test_a_spare_glob_beside_a_live_one(repo):
    rule, check = ".claude/rules/style.md", "context-check --select rule-scope-orphan"
    repo.commit({rule: '---\npaths: ["**/*.py", "**/*.rb", "spec/**", "**/*.go"]\n---\n', "a.py": "", "a.go": ""})
    assert repo.check(check).found == []
    assert repo.stage({"a.go": None}).check(f"{check} --changed").found == [f"FAIL rule-scope-orphan {rule}"]
    assert "*.go" in repo.commit().check(check).only("rule-scope-orphan")["message"]


@pytest.mark.parametrize(
    ("text", "is_reported"),
    [
        ("# Glob: web/**\n", True),
        ('paths:\n  - "web/*.ts"\n', True),
        ("# Paths: how to write them\n", False),
        ("# Glob: **/*\n", False),
    ],
)
def test_globs_outside_the_frontmatter(repo, text, is_reported):
    found = repo.commit({".claude/rules/a.md": text}).check("context-check --select rule-scope-ignored").found
    assert found == ["WARN rule-scope-ignored .claude/rules/a.md"] * is_reported


def test_vs_code_still_matches_a_bare_glob_after_a_move(repo):
    repo.commit({COPILOT: rule('applyTo: "*.py"'), "a.py": "1"})
    assert repo.stage({"a.py": None, "src/a.py": "1"}).check(COMMIT).found == []


def test_a_negation_takes_nothing_back_in_cline(repo):
    assert repo.commit({CLINE: rule('paths: ["src/**", "!**/*.ts"]'), "src/a.ts": "1"}).check(CHECK).found == []
