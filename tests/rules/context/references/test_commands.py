import json

import pytest

CHECK = "context-check --select command-stale"
COMMIT = f"{CHECK} --changed"
STALE, STOPPED = ["WARN command-stale AGENTS.md"], ["FAIL command-stale AGENTS.md"]


def package(*scripts, **fields):
    return json.dumps({"scripts": dict.fromkeys(scripts, "true"), **fields})


@pytest.mark.parametrize(
    "text",
    [
        "`npm run smoke`",
        "`CI=1 npm run -s smoke -- --fast`",
        "`pnpm smoke`",
        "`yarn smoke --fast`",
        "`bun run smoke`",
        "`pnpm -r run smoke`",
        "`pnpm --filter app smoke`",
        "`yarn workspace app smoke`",
        "```bash\n$ npm ci && npm run smoke  # quick\n```",
        "1. Check:\n\n   ```\n   CI=true pnpm run \\\n     smoke\n   ```",
    ],
)
def test_a_renamed_script_is_stopped_and_told_the_new_name(repo, text):
    repo.commit({"AGENTS.md": text + "\n", "package.json": package("smoke", name="app")})
    assert repo.check(CHECK).found == []
    run = repo.stage({"package.json": package("quick", name="app")}).check(COMMIT)
    assert (run.found, run.only("command-stale")["remedy"]) == (STOPPED, "Replace `smoke` with `quick`.")


@pytest.mark.parametrize(
    ("text", "file", "before", "after"),
    [
        ("`make -j4 all smoke V=1`", "Makefile", "all:\nsmoke:\n\tgo\n", "all:\nquick:\n\tgo\n"),
        ("`make -C web smoke`", "web/Makefile", "a smoke: b\r\n\tgo\r\n", "quick:\r\n\tgo\r\nsmoke := 1\r\n"),
        ("`just smoke now`", "justfile", "@smoke a='b:c' *d: e\n  go\n", "quick:\n  go\nsmoke := '1'\n"),
    ],
)
def test_a_renamed_target_or_recipe(repo, text, file, before, after):
    assert repo.commit({"AGENTS.md": text + "\n", file: before}).check(CHECK).found == []
    run = repo.stage({file: after}).check(COMMIT)
    assert (run.found, run.only("command-stale")["remedy"]) == (STOPPED, "Replace `smoke` with `quick`.")
    assert repo.commit().check(CHECK).found == STALE


def test_an_included_makefile(repo):
    repo.commit({"AGENTS.md": "`make smoke`\n", "Makefile": "include mk/a.mk\n", "mk/a.mk": "smoke:\n"})
    assert repo.stage({"mk/a.mk": "other:\n"}).check(COMMIT).found == STOPPED


def test_plain_variables_do_not_hide_a_missing_target(repo):
    makefile = "OUT := bin\nAPP = $(OUT)/app\nJOBS = a\nJOBS += b\n$(info a: b)\n$(APP) $(JOBS):\n\tgo\n"
    run = repo.commit({"AGENTS.md": "`make b smoke`\n", "Makefile": makefile}).check(CHECK)
    assert "`smoke`" in run.only("command-stale")["message"]


def test_deleting_the_only_makefile(repo):
    repo.commit({"AGENTS.md": "`make smoke`\n", "Makefile": "smoke:\n"})
    assert repo.stage({"Makefile": None}).check(COMMIT).found == STOPPED


@pytest.mark.parametrize(
    ("text", "files"),
    [
        ("`npm run smoke`", {}),
        ("`npm run smoke`", {"package.json": "{"}),
        ("`npm run smoke`", {"package.json": package(), "web/package.json": package("smoke")}),
        ("`npm run smoke --if-present`, `npm run <script>`, `npm run test:*`", {"package.json": package()}),
        ("`pnpm vitest`, `pnpm install`, `bun test`, `bun run a.ts`, `npm ci`", {"package.json": package()}),
        ("`pnpm --filter other smoke`, `cd elsewhere && npm run smoke`", {"package.json": package()}),
        ("Run npm run smoke. Use `pnpm i`, not `npm test`.", {"package.json": package()}),
        ("`npm start`", {"package.json": package(), "server.js": ""}),
        (
            "```yaml\nnpm run smoke\n```\n```\nmake sure it works\n# make smoke\n```",
            {"package.json": "{}", "Makefile": ""},
        ),
        ("`make smoke`", {"Makefile": "include $(KIT)/a.mk\n"}),
        ("`make smoke`", {"Makefile": "%:\n\tgo $@\n"}),
        ("`make smoke`", {"Makefile": "$(NAMES):\n\tgo\n"}),
        ("`make test-a`", {"Makefile": "X = a\n$(addprefix test-,$(X)):\n\tgo\n"}),
        ("`make test-web`, `make a.o`, `make -f other.mk b`", {"Makefile": "test-%:\n\tgo\n"}),
        (
            "`just s`, `just web up`, `just b`",
            {"justfile": "alias s := a\nmod web\nimport 'b.just'\n", "b.just": "b:\n"},
        ),
    ],
)
def test_silent_where_it_is_defined_or_cannot_be_known(repo, text, files):
    assert repo.commit({"AGENTS.md": text + "\n", **files}).check(CHECK).found == []


def test_a_sibling_is_in_reach_only_in_a_workspace(repo):
    files = {"a/AGENTS.md": "`npm run smoke`\n", "a/package.json": package(), "web/package.json": package("smoke")}
    assert repo.commit(files).check(CHECK).found == ["WARN command-stale a/AGENTS.md"]
    assert repo.commit({"package.json": package(workspaces=["*"])}).check(CHECK).found == []


def test_a_fixture_defines_nothing(repo):
    repo.commit({"AGENTS.md": "`npm test`\n", "package.json": package(), "fixtures/a/package.json": package("test")})
    assert repo.check(CHECK).found == STALE


def test_a_removed_script_that_leaves_a_program_or_builtin(repo):
    scripts = json.dumps({"scripts": {"tsc": "tsc -b", "audit": "true"}})
    repo.commit({"AGENTS.md": "`pnpm tsc`, `pnpm audit`\n", "package.json": scripts})
    assert repo.stage({"package.json": package()}).check(COMMIT).found == []


def test_a_new_mention_only_warns(repo):
    repo.commit({"AGENTS.md": "Hello.\n", "package.json": package("smoke")}).stage({"AGENTS.md": "`npm run smok`\n"})
    run = repo.check(COMMIT)
    assert run.found == STALE
    assert "`smoke`" in run.only("command-stale")["remedy"]


def test_a_subagent_written_for_any_repository(repo):
    text = "Be thorough and say what you found.\n" * 40 + "`npm run build:ssr`, `npm test`, `src/server/entry.js`\n"
    assert repo.commit({".claude/agents/a.md": text, "package.json": package("test")}).check(CHECK).found == []
    repo.commit({"src/server/entry.js": "1"})
    assert repo.check(CHECK).found == ["WARN command-stale .claude/agents/a.md"]
