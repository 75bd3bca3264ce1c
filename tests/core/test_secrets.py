"""Whatever any part takes for a credential is hidden everywhere."""

import pytest

from driftgate.base.secrets import HIDDEN, holds_secret, is_literal_secret, redact
from tests.support.agents import hook, page

VALUE = "q7Zr2mK9x4Lw0011"
NAMES = ["GITHUB_PAT", "DB_PASS", "auth", "Cookie", "sig", "API_KEY", "client_secret", "X-Auth-Token", "PWD"]
FORMS = ["{}={}", "{} = {}", '"{}": "{}"', "{}: {}", "--{} {}", "https://a.invalid/?{}={}", "{}: Bearer {}"]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("form", FORMS)
def test_what_is_reported_or_refused_is_hidden(name, form):
    text = form.format(name, VALUE)
    assert is_literal_secret(name, VALUE)
    assert holds_secret(text)
    assert VALUE not in redact(f"Set {text} first.")


@pytest.mark.parametrize("text", ["DB_PASSWORD=abc", "tool --api-key not-very-random", "postgres://me:s3cr3t@db/x"])
def test_short_and_plain_values_are_hidden_where_they_are_set(text):
    assert HIDDEN in redact(text)


@pytest.mark.parametrize(
    "text", ["Identify Key Entities", "a one-pass self-check", "auth = context.state", "max_tokens=4096"]
)
def test_prose_and_code_stay(text):
    assert redact(text) == text


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("command", ["check -v", "parity", "check --format sarif", "port skill audit --from codex"])
def test_a_drifted_line_is_printed_without_it(repo, name, command):
    repo.commit(
        {".claude/skills/audit/SKILL.md": f"{page()}Set {name}={VALUE}\n", ".agents/skills/audit/SKILL.md": page()}
    )
    out = repo.run(f"driftgate {command}").out
    assert (f"{name}={HIDDEN}" in out, VALUE in out) == (True, False)


def test_a_remedy_is_printed_without_it(repo):
    repo.commit({".claude/settings.json": hook("PreToolUse", matcher=f"Bash(curl -H GITHUB_PAT={VALUE})")})
    assert f"GITHUB_PAT={HIDDEN}" in repo.check().only("hook-never-fires")["remedy"]
