import pytest
import tomli
import yaml

from driftgate.commands.init.origin import Origin
from tests.commands.init_support import INIT, only_gains_lines, refusal, set_up
from tests.support import Repo, layout

CONFIG = ".pre-commit-config.yaml"
OURS = {"repo": "https://example.invalid/driftgate", "rev": "1.10", "hooks": [{"id": "driftgate"}]}
MERGES = {"default_install_hook_types": ["pre-commit", "pre-merge-commit"]}
THEIRS = "repos:\n  - repo: meta\n    hooks:\n      - id: identity\n"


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
    assert only_gains_lines(old, new)
    assert new.count("\r\n") in (0, new.count("\n"))
    before, after = yaml.safe_load(old) or {}, yaml.safe_load(new)
    after["repos"].remove(OURS)
    assert after == {**before, **MERGES, "repos": before.get("repos") or []}


def test_the_entry_goes_last_in_the_files_own_style(repo):
    repo.commit({CONFIG: "repos:\n-   repo: meta\n    hooks: []\n\n# next\nci: {}\n"}).run(INIT)
    assert repo.read(CONFIG).decode().endswith('rev: "1.10"\n    hooks:\n    -   id: driftgate\n\n# next\nci: {}\n')


@pytest.mark.parametrize(
    ("old", "cause"),
    [
        ("a: &b []\nrepos: *b\n", "add this entry"),
        ("repos: [\n", "not valid YAML"),
        ("- a\n", "mapping"),
        ("a: &a [*a]\n", "not valid YAML"),
        ("default_install_hook_types: pre-commit\n", "a list that has pre-commit and pre-merge-commit"),
        ("a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(9)), "alias"),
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
    old = THEIRS.replace("identity", "parity-check")
    repo.commit({CONFIG: old}).run(INIT)
    assert yaml.safe_load(repo.read(CONFIG)) == {**MERGES, **yaml.safe_load(old)}


def test_old_findings_bring_the_offer_of_a_baseline(repo):
    assert "driftgate baseline" in repo.commit({".mcp.json": "{"}).run(INIT).out


def test_check_writes_nothing(repo):
    assert (repo.run(f"{INIT} --check").code, repo.contents()) == (1, {})


def test_a_revision_is_not_invented(repo, monkeypatch):
    monkeypatch.setattr("driftgate.commands.init.pre_commit_config.installed_from", lambda: Origin())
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
    assert yaml.safe_load(text) == {**old, **MERGES, "repos": [*old["repos"], OURS]}
    assert (above.partition(newline)[2] in text, text.endswith(below), repos.partition("#")[2] in text) == (
        True,
        True,
        True,
    )
    assert text.count("\n") == text.count(newline)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n  - pre-commit # ours\n", "\n  - pre-commit # ours\n  - pre-merge-commit\n"),
        (" [ 'pre-commit' ] # ours\n", " [ 'pre-commit', pre-merge-commit ] # ours\n"),
        (" [\n   pre-commit\n]\n", " [\n   pre-merge-commit,\n   pre-commit\n]\n"),
        (" [pre-push]\n", " [pre-push, pre-commit, pre-merge-commit]\n"),
        (" [pre-merge-commit, pre-commit]\n", " [pre-merge-commit, pre-commit]\n"),
    ],
)
def test_a_list_of_hook_types_gains_merges(repo, old, new):
    set_up(repo.commit({CONFIG: f"default_install_hook_types:{old}{THEIRS}"}))
    assert repo.read(CONFIG).decode().startswith(f"default_install_hook_types:{new}repos:")


def test_a_yml_name_is_kept_and_given_to_pre_commit(repo):
    run = set_up(repo.commit({".pre-commit-config.yml": THEIRS}), "--runner pre-commit")
    assert list(repo.contents()) == [".pre-commit-config.yml"]
    assert "Next: pre-commit install --config .pre-commit-config.yml && git add" in run.out


@pytest.mark.parametrize("old", ["", '# ours\n[[repos]]\nrepo = "builtin"\nhooks = [{ id = "check-json" }]\n'])
def test_prek_s_own_file(repo, old):
    assert "Next: prek install" in set_up(repo.commit({"prek.toml": old, CONFIG: THEIRS})).out
    new = repo.read("prek.toml").decode()
    assert only_gains_lines(old, new)
    assert tomli.loads(new) == {**MERGES, "repos": [*tomli.loads(old).get("repos", []), OURS]}
    set_up(repo, "--ci")
    assert tomli.loads(repo.read("prek.toml").decode())["repos"][-1]["hooks"][0]["args"] == ["--strict"]


@pytest.mark.parametrize(
    ("hook", "args"),
    [
        ("id: driftgate", ["--strict"]),
        ("id: driftgate\n        args: [--check]", ["--check", "--strict"]),
        ("args:\n        - --check\n        id: driftgate", ["--check", "--strict"]),
        ("{id: driftgate}", ["--strict"]),
    ],
)
def test_ci_makes_an_existing_entry_strict(repo, hook, args):
    set_up(repo.commit({CONFIG: f"{THEIRS}      - {hook}\n      - id: last\n"}), "--ci")
    [entry] = yaml.safe_load(repo.read(CONFIG))["repos"]
    assert entry["hooks"] == [{"id": "identity"}, {"id": "driftgate", "args": args}, {"id": "last"}]


def test_ci_records_the_baseline_once(repo, tmp_path):
    files, name = {"AGENTS.md": "See [a](a.md).\n"}, ".driftgate-baseline.json"
    assert f"git add {CONFIG} {name}" in set_up(repo.commit(files), "--ci").out
    assert yaml.safe_load(repo.read(CONFIG))["repos"][0]["hooks"] == [{"id": "driftgate", "args": ["--strict"]}]
    twin = Repo(tmp_path / "twin").commit(files)
    twin.run("driftgate baseline")
    assert (repo.read(name), repo.run("driftgate check --strict").code) == (twin.read(name), 0)

    repo.commit({"AGENTS.md": "See [a](a.md) and [b](b.md).\n"}).run(f"{INIT} --ci")
    assert repo.check().alarms == ["WARN link-broken AGENTS.md"]


def test_a_bad_baseline_stops_everything_before_the_first_write(repo):
    assert "cannot be used" in refusal(repo.commit({".driftgate-baseline.json": "{"}), "--ci")


def test_git_add_is_not_advised_for_an_ignored_file(repo):
    assert "git add" not in set_up(repo.commit({".gitignore": CONFIG})).out


def test_from_a_subfolder_the_advice_says_where(repo):
    assert "Next, at the top of the repository: " in repo.commit({"src/a.py": ""}).run(INIT, "src").out


def test_a_file_deleted_only_on_disk_is_not_replaced(repo):
    assert "not on disk" in refusal(repo.commit({CONFIG: THEIRS}).write({CONFIG: None, "a": ""}))
