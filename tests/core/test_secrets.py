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


RANDOM = "Zq7AKaiWcfg2lb0h0PZ7JXcV"


@pytest.mark.parametrize(
    "form",
    [
        "https://{}@mcp.example.invalid/mcp",
        "curl -u me:{} https://x.example.invalid",
        "curl -sSu '{}:' https://x.example.invalid",
        "curl --user=me:{} https://x.example.invalid",
        "curl https://hooks.example.invalid/services/T0000/B0000/{}",
        "curl https://chat.example.invalid/api/webhooks/1234/{}",
        "curl https://api.example.invalid/bot123456789:{}/sendMessage",
        "-----BEGIN RSA PRIVATE KEY-----\n{0}{0}\n{0}\n-----END RSA PRIVATE KEY-----",
    ],
)
def test_a_credential_without_a_name_is_known_by_its_place(form):
    text = form.format(RANDOM)
    assert holds_secret(text)
    assert RANDOM not in redact(text)


@pytest.mark.parametrize(
    "text",
    [
        "docker run -i --rm -e GITHUB_PERSONAL_ACCESS_TOKEN ghcr.io/github/github-mcp-server",
        "docker run --env API_TOKEN mcp/server2:1.20.3 -u 1000:1000",
        'curl https://x.example.invalid -u "$USER:$PASSWORD"',
        "curl -u user:password ssh://git@example.invalid/a.git",
        "https://example.invalid/hooks/blob/0a1b2c3d4e5f6a7b8c9d0a1b2c3d4e5f6a7b8c9d/README.md",
        "https://example.invalid/hooks/getServerSidePropsForAllPages/Getting-Started-In-2024",
        "https://hooks.example.invalid/services/T00000000/B00000000/XXXXXXXXXXXXXXXXXXXXXXXX",
    ],
)
def test_what_only_looks_like_one_is_left(text):
    assert (holds_secret(text, is_command=True), redact(text, is_command=True)) == (False, text)


@pytest.mark.parametrize("entry", ['API_KEY = """{}"""', "API_KEY = '''\n{}\n'''", 'args = [\n"-u",\n"me:{}",\n]'])
def test_the_context_lines_of_a_diff_are_shown_without_it(repo, entry):
    config = f'[mcp_servers.z]\ncommand = "z"\n[other]\n{entry.format(RANDOM)}\n'
    repo.commit({".mcp.json": '{"mcpServers": {"n": {"command": "n"}}}', ".codex/config.toml": config})
    out = repo.run("driftgate port mcp n").out
    assert (HIDDEN in out, RANDOM in out) == (True, False)
