import hashlib
import json

import pytest

from tests.support import Repo
from tests.support.agents import CODEX_CONFIG, CODEX_HOOKS, GEMINI_SETTINGS, hook, loading

FOLDERS = ".gemini/trustedFolders.json"


@pytest.fixture
def home(tmp_path):
    return Repo(tmp_path / "home", git=False)


def trusting(folder):
    return f'[projects."{folder}"]\ntrust_level = "trusted"\n'


def test_without_a_home_trust_is_skipped(repo):
    assert loading(repo.stage({CODEX_CONFIG: ""})).states["trust-missing"] == "skipped"


def test_codex_trusts_the_repository_itself_not_its_parent(repo, home):
    repo.stage({CODEX_CONFIG: ""})
    home.write({CODEX_CONFIG: trusting(repo.root.parent)})
    assert loading(repo, f"--home {home.root}").only("trust-missing")["label"] == "TRUST_GATE_NOT_SET"
    home.write({CODEX_CONFIG: trusting(repo.root)})
    assert loading(repo, f"--home {home.root}").found == []


def test_a_codex_approval_holds_until_the_hook_is_edited(repo, home):
    identity = '{"event_name":"session_start","hooks":[{"async":false,"command":"a","timeout":600,"type":"command"}]}'
    approval = f'[hooks.state."{repo.root}/{CODEX_HOOKS}:session_start:0:0"]\n'
    approval += f'trusted_hash = "sha256:{hashlib.sha256(identity.encode()).hexdigest()}"\n'
    home.write({CODEX_CONFIG: trusting(repo.root) + approval})
    assert loading(repo.stage({CODEX_HOOKS: hook("SessionStart", "a")}), f"--home {home.root}").found == []
    repo.stage({CODEX_HOOKS: hook("SessionStart", "b")})
    assert loading(repo, f"--home {home.root}").found == [f"WARN trust-missing {CODEX_HOOKS}"]


@pytest.mark.parametrize(
    ("rules", "is_trusted"),
    [
        ({}, False),
        ({"": "TRUST_FOLDER"}, True),
        ({"/other": "TRUST_PARENT"}, True),
        ({"": "TRUST_FOLDER", "/repo": "DO_NOT_TRUST"}, False),
        ({"/rep": "TRUST_FOLDER"}, False),
    ],
)
def test_geminis_longest_rule_decides(repo, home, rules, is_trusted):
    home.write({FOLDERS: json.dumps({f"{repo.root.parent}{path}": level for path, level in rules.items()})})
    found = loading(repo.stage({GEMINI_SETTINGS: "{}"}), f"--home {home.root}").found
    assert found == ([] if is_trusted else [f"WARN trust-missing {GEMINI_SETTINGS}"])


def test_geminis_record_of_hooks(repo, home):
    records = {FOLDERS: {str(repo.root): "TRUST_FOLDER"}, ".gemini/trusted_hooks.json": {str(repo.root): ["n:a"]}}
    home.write({path: json.dumps(value) for path, value in records.items()})
    assert loading(repo.stage({GEMINI_SETTINGS: hook("AfterAgent", "a", name="n")}), f"--home {home.root}").found == []
    repo.stage({GEMINI_SETTINGS: hook("AfterAgent", "b", name="n")})
    finding = loading(repo, f"--home {home.root}").only("hook-needs-approval")
    assert finding["label"] == "GEMINI_HOOKS_FINGERPRINT_RISK"


def test_codex_asks_again_for_a_new_timeout_and_gemini_only_for_a_new_command(repo):
    repo.commit(dict.fromkeys((CODEX_HOOKS, GEMINI_SETTINGS), hook("SessionStart")))
    repo.stage(dict.fromkeys((CODEX_HOOKS, GEMINI_SETTINGS), hook("SessionStart", timeout=2000)))
    assert loading(repo, "--changed").found == [f"INFO hook-needs-approval {CODEX_HOOKS}"]
    repo.commit().stage({GEMINI_SETTINGS: hook("SessionStart", "other")})
    assert loading(repo, "--changed").found == [f"INFO hook-needs-approval {GEMINI_SETTINGS}"]
