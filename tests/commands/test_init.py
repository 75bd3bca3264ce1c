import pytest
import yaml

from driftgate.commands.init.origin import Origin
from tests.support import Repo, layout

CONFIG = ".pre-commit-config.yaml"
INIT = "driftgate init --repo https://example.invalid/driftgate --rev 1.10"
OURS = {"repo": "https://example.invalid/driftgate", "rev": "1.10", "hooks": [{"id": "driftgate"}]}
THEIRS = "repos:\n  - repo: meta\n    hooks:\n      - id: identity\n"


def is_subsequence(short, long):
    rest = iter(long)
    return all(line in rest for line in short)


def test_a_new_file_and_a_second_run(repo):
    run = repo.commit(layout("three-tools")).run(INIT)
    assert (run.code, "Claude Code, Codex and Gemini CLI" in run.out, "baseline" in run.out) == (0, True, False)
    assert yaml.safe_load(repo.read(CONFIG))["repos"] == [OURS]
    before = repo.contents()
    assert "already" in repo.run(INIT).out
    assert repo.contents() == before


@pytest.mark.parametrize(
    "old",
    [
        THEIRS,
        THEIRS.rstrip(),
        THEIRS.replace("\n", "\r\n"),
        "\ufeff" + THEIRS,
        f"# ours\n---\n{THEIRS}\n# the service\nci:\n  skip: []\n",
        "repos:\n-   repo: meta\n    hooks:\n    -   id: identity  # why\n",
        "repos:\n- repo: meta\n  hooks:\n  - id: identity\n    exclude: |+\n      x\n      # y\n\n\nfail_fast: true\n",
        "repos:\n  -\n    repo: meta\n    hooks: []\n",
        "repos:\n  - {repo: meta, hooks: []}\n...\n",
        "repos:\n",
        "repos: # none yet\nfail_fast: true\n",
        "fail_fast: true\n",
        "# nothing yet\n",
    ],
)
def test_an_existing_file_only_gains_lines(repo, old):
    assert repo.commit({CONFIG: old}).run(INIT).code == 0
    new = repo.read(CONFIG).decode()
    assert is_subsequence(old.splitlines(keepends=True), new.splitlines(keepends=True))
    assert new.count("\r\n") in (0, new.count("\n"))
    before, after = yaml.safe_load(old) or {}, yaml.safe_load(new)
    after["repos"].remove(OURS)
    assert after == {**before, "repos": before.get("repos") or []}


def test_the_entry_goes_last_in_the_files_own_style(repo):
    repo.commit({CONFIG: "repos:\n-   repo: meta\n    hooks: []\n\n# next\nci: {}\n"}).run(INIT)
    assert repo.read(CONFIG).decode().endswith('rev: "1.10"\n    hooks:\n    -   id: driftgate\n\n# next\nci: {}\n')


@pytest.mark.parametrize(
    ("old", "cause"),
    [
        ("a: &b []\nrepos: *b\n", "add this entry"),
        ("repos: [\n", "not valid YAML"),
        ("- a\n", "mapping"),
        (b"\xff\xfe", "UTF-16"),
    ],
)
def test_a_file_that_cannot_be_extended_is_left_whole(repo, old, cause):
    before = repo.commit({CONFIG: old}).contents()
    run = repo.run(INIT)
    assert (run.code, cause in run.err, repo.contents()) == (2, True, before)


@pytest.mark.parametrize(
    ("path", "words"), [(".cursor/rules/a.mdc", "for Cursor."), ("AGENTS.md", "reads AGENTS.md"), ("a.py", "no agent")]
)
def test_it_names_the_tools_that_only_have_instructions(repo, path, words):
    assert words in repo.commit({path: "Be kind.\n"}).run(INIT).out


def test_one_of_the_seven_counts_as_present(repo):
    assert "already" in repo.commit({CONFIG: THEIRS.replace("identity", "parity-check")}).run(INIT).out


def test_old_findings_bring_the_offer_of_a_baseline(repo):
    assert "driftgate baseline" in repo.commit({".mcp.json": "{"}).run(INIT).out


def test_check_writes_nothing(repo):
    assert (repo.run(f"{INIT} --check").code, repo.contents()) == (1, {})


def test_a_revision_is_not_invented(repo, monkeypatch):
    monkeypatch.setattr("driftgate.cli.init.installed_from", lambda: Origin())
    run = repo.run("driftgate init --repo https://example.invalid/fork")
    assert (run.code, "--rev REV" in run.err, repo.contents()) == (2, True, {})


def test_outside_git(tmp_path):
    assert "git init" in Repo(tmp_path, git=False).run(INIT).err


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("repos", ["[]", "[]  # none yet", "[{repo: meta, hooks: [{id: identity}]}]"])
def test_a_bracketed_list_is_extended_and_the_other_lines_stay(repo, repos, newline):
    above, below = f"# ours{newline}exclude:   'a'{newline}", f"{newline}ci:{newline}      skip: [ x ]{newline}"
    repo.commit({CONFIG: f"{above}repos: {repos}{newline}{below}"})
    old = yaml.safe_load(repo.read(CONFIG))
    assert repo.run(INIT).code == 0
    text = repo.read(CONFIG).decode()
    assert yaml.safe_load(text) == {**old, "repos": [*old["repos"], OURS]}
    assert (text.startswith(above), text.endswith(below), repos.partition("#")[2] in text) == (True, True, True)
    assert text.count("\n") == text.count(newline)
