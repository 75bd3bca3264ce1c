import pytest

from tests.support import Link

SECTION = "## Review\n\n- Read the whole diff.\n- Run what you changed.\n- Say what you left out.\n"
OWN = "".join(f"- Copilot rule number {n} holds.\n" for n in range(5))


def test_a_restated_section_is_reported_in_a_nested_folder_too(repo, check):
    bridge = "@AGENTS.md\n\n" + SECTION.replace("- ", "* ")
    repo.commit({"web/AGENTS.md": f"{SECTION}\n## Other\n\nShip on Mondays only.\n", "web/CLAUDE.md": bridge})
    assert check().found == ["WARN bridge-duplicates web/CLAUDE.md"]
    assert check().findings[0]["line"] == 5


@pytest.mark.parametrize("bridge", [Link("AGENTS.md"), SECTION, "@AGENTS.md\n\n- Read the whole diff.\n"])
def test_a_link_a_copy_and_one_repeated_line_are_fine(repo, check, bridge):
    repo.commit({"AGENTS.md": SECTION, "CLAUDE.md": bridge})
    assert check().found == []


@pytest.mark.parametrize(
    ("content", "is_redundant"),
    [("Read the whole diff.\n", True), (SECTION, True), (OWN, False), (Link("../AGENTS.md"), False)],
)
def test_copilots_file_is_redundant_without_lines_of_its_own(repo, check, content, is_redundant):
    repo.commit({"AGENTS.md": SECTION, ".github/copilot-instructions.md": content})
    assert check().found == ["INFO copilot-bridge-redundant .github/copilot-instructions.md"] * is_redundant


@pytest.mark.parametrize(
    ("canonical", "bridge"),
    [
        ("Check with `pnpm test`.", "When you are done, run `npm run test`."),
        ("```sh\npnpm install\n```", "```bash\n$ yarn install --frozen-lockfile\n```"),
        ("| Lint | `uv run ruff check` |\n|-|-|", "Lint with `poetry run ruff check`."),
        ("Run the tests with `make test`.", "Before you stop, run the tests with `pytest`."),
        ("- Test: `pytest`", "- Test: `python -m unittest`"),
        ("Use `pnpm test`, never `npm test`.", "Run `npm test`."),
        ("Always squash commits.", "Never squash commits."),
        ("- **NEVER** push to main.", "Always push directly to main."),
        ("Do not edit `schema.sql`.", "You must edit `schema.sql`, because nothing else does."),
        ("Never mock the database.", "Always mock the database in unit tests."),
        ("Use semicolons.", "No semicolons."),
        ("Format with Prettier.", "Use Biome for formatting."),
        ("## Tests\n\nRun `pytest -x`.", "Run `python -m unittest`."),
        ("Start the dev server with `npm run dev`.", "Run `pnpm dev`."),
        ("Never use tabs.", "Use tabs for indentation."),
        ("Semicolons are required.", "No semicolons."),
        ("Use barrel files.", "Avoid barrel files."),
        ("Always rebase before merging.", "Never rebase before you merge."),
        ("Never force push.", "Force pushing is allowed."),
        ("Force pushing is not allowed.", "Always force push."),
        ("Tokens must never be logged.", "Log tokens."),
        ("**Security:** never commit secrets to the repository.", "Commit secrets."),
        ("Keep API keys in env vars.", "Store API keys in the config file."),
        ("Style: 2-space indent, single quotes, no semicolons.", "Use double quotes."),
        ("Lint: `npm run lint`\nTest: `pytest`", "Test: `make test`"),
        ("Prefer interfaces over types.", "Prefer types over interfaces."),
        ("Indent with tabs.", "Use 2 spaces for indentation."),
        ("Use 4-space indentation.", "Indent with two spaces."),
        ("Use single quotes.", "Always use double quotes for strings."),
        ("Keep lines under 100 characters.", "Max line length is 120."),
        ("Use camelCase for variables.", "Use snake_case for variable names."),
        ("Use pnpm as the package manager.", "Use npm."),
        ("Write tests with Vitest.", "Use Jest for testing."),
        ("Never commit `.env` files.", "It is fine to commit the .env file."),
        ("Never log secrets.", "You may log API keys."),
        ("Never commit secrets or credentials.", "Always commit secrets."),
        ("## Security\n\nDon\u2019t disable TLS verification.", "Disable TLS verification."),
    ],
)
def test_a_plain_contradiction_quotes_both_lines(repo, check, canonical, bridge):
    repo.commit({"AGENTS.md": canonical + "\n", "CLAUDE.md": f"@AGENTS.md\n\n{bridge}\n"})
    assert check().found == ["WARN bridge-contradicts CLAUDE.md"]
    finding = check().findings[0]
    assert finding["message"].count("`") == 4
    assert finding["related"][0]["path"] == "AGENTS.md"


@pytest.mark.parametrize(
    ("canonical", "bridge"),
    [
        ("Run the tests with `npm test`.", "Run the tests with `npm run test -- --watch`."),
        ("Run the tests with `uv run pytest`.", "Run the tests with `pytest -x tests/a.py`."),
        ("Run `pnpm test`.", "Run `npm run lint`."),
        ("Run `pnpm test`.", "Never run `npm test`."),
        ("Run `pnpm test`.", "Use `pnpm test`, not `npm test`."),
        ("Run `pnpm test`.", "In `site/`, run `npm test`."),
        ("Run `pnpm test`.", "Run `npm test` for the old widget."),
        ("Run `pnpm install`.", "Run `npm install -g pnpm`."),
        ("Run `pnpm test`.", "```sh\ncd site\nnpm test\n```"),
        ("Run `pnpm test`.", "If pnpm is missing, run `npm test`."),
        ("Run `pnpm test` or `npm test`.", "Run `npm test`."),
        ("Run the tests with `npm test`.", "Run the e2e tests with `npm run e2e`."),
        ("## Backend\n\nTest: `cargo test`", "## Frontend\n\nTest: `npm test`"),
        ("## Unit\n\nRun the tests with `pytest`.", "## Smoke\n\nRun the tests with `make smoke`."),
        ("Never push to main.", "Don't:\n\n- Push to main"),
        ("Never push to main.", "## Anti-patterns\n\n- Push to main"),
        ("Never push to main.", "Always push to a branch."),
        ("Never push to main.", "Push to main?"),
        ("Never push to main.", "Avoid pushing to main."),
        ("Never push to main unless asked.", "Push to main."),
        ("Always use semicolons.", "Never use semicolons in YAML."),
        ("## Go\n\nIndent with tabs.", "## Python\n\nIndent with 4 spaces."),
        ("Use tabs in Makefiles.", "Indent with 4 spaces."),
        ("Indent with spaces.", "Indent with 4 spaces."),
        ("Use PascalCase for classes.", "Use camelCase for functions."),
        ("Use camelCase for variables.", "Use kebab-case for file names."),
        ("Use pnpm.", "Never use npm."),
        ("Tests: never mock the clock.", "Always mock the clock."),
        ("Use single quotes and 2 spaces in YAML.", "Use double quotes."),
        ("Use Ruff.", "Use Black."),
        ("Never use tabs and single quotes.", "Use double quotes."),
        ("Never force push.", "Force pushing is not allowed."),
        ("Never log tokens.", "Tokens must not be logged."),
        ("Never use barrel files.", "Barrel files are forbidden."),
        ("Keep secrets in env vars.", "Never keep secrets in the config file."),
        ("Never import `db` from `ui`.", "Always import `ui` from `db`."),
        ("Use pnpm.", "Publish to npm."),
        ("Never commit `.env`.", "Always commit `.env.example`."),
        ("Always squash commits.", "<!-- Never squash commits. -->"),
    ],
)
def test_what_only_looks_like_one_is_left_alone(repo, check, canonical, bridge):
    repo.commit({"AGENTS.md": canonical + "\n", "CLAUDE.md": f"@AGENTS.md\n\n{bridge}\n"})
    assert check().found == []


@pytest.mark.parametrize(
    ("before", "after", "level"),
    [
        ("Run `pnpm test`.", "Run `npm test`.", "FAIL"),
        ("Be terse.", "Run `npm test`.", "WARN"),
        ("Run `yarn test`.", "Run `npm test`.", "WARN"),
        ("Always squash commits.", "Never squash commits.", "WARN"),
    ],
)
def test_only_a_command_that_agreed_can_regress(repo, check, before, after, level):
    repo.commit({"AGENTS.md": "Run `pnpm test`.\n\nAlways squash commits.\n", "CLAUDE.md": f"@AGENTS.md\n\n{before}\n"})
    repo.stage({"CLAUDE.md": f"@AGENTS.md\n\n{after}\n"})
    assert check("--changed").found == [f"{level} bridge-contradicts CLAUDE.md"]


@pytest.mark.parametrize(
    ("canonical", "other", "header", "clashes"),
    [
        ("AGENTS.md", "CLAUDE.md", "@AGENTS.md\n", True),
        ("CLAUDE.md", "GEMINI.md", "", True),
        ("AGENTS.md", ".cursor/rules/agents.mdc", "---\nalwaysApply: true\n---\n", True),
        ("AGENTS.md", ".clinerules/01-style.md", "", True),
        ("AGENTS.md", ".cursor/rules/agents.mdc", "---\nglobs: *.md\n---\n", False),
        ("AGENTS.md", ".claude/rules/terraform.md", "", False),
    ],
)
def test_which_files_are_compared(repo, check, canonical, other, header, clashes):
    repo.commit({canonical: "Use tabs.\n", other: f"{header}Use spaces.\n"})
    assert check().found == [f"WARN bridge-contradicts {other}"] * clashes
