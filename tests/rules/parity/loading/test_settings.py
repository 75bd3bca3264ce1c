"""The paths that settings name, and settings that have no effect."""

import json

import pytest

from tests.support import Executable, Link
from tests.support.agents import CLAUDE_SETTINGS, CODEX_CONFIG, GEMINI_SETTINGS, codex_agent, loading, page, server

TEXT = "Data flows one way.\n"
AUTO_MODE = '{"permissions": {"defaultMode": "auto"}}'


def gemini_names(*names):
    return {GEMINI_SETTINGS: json.dumps({"context": {"fileName": names}})}


def deny(*rules, place="deny"):
    return {CLAUDE_SETTINGS: json.dumps({"permissions": {place: rules}}, indent=2)}


@pytest.mark.parametrize(
    ("path", "text", "named"),
    [
        (
            CLAUDE_SETTINGS,
            '{"statusLine": {"type": "command", "command": "\\"$CLAUDE_PROJECT_DIR\\"/a/b.sh"}}',
            "a/b.sh",
        ),
        (CLAUDE_SETTINGS, '{"apiKeyHelper": "bash a/b.sh"}', "a/b.sh"),
        (CLAUDE_SETTINGS, '{"permissions": {"additionalDirectories": ["./a/", "../other", "~/b"]}}', "a/b.md"),
        (CODEX_CONFIG, 'model_instructions_file = "../a/b.md"', "a/b.md"),
        (CODEX_CONFIG, 'project_doc_fallback_filenames = ["TEAM.md", "OTHER.md"]', "TEAM.md"),
        (GEMINI_SETTINGS, '{"context": {"fileName": ["AGENTS.md", "a/b.md"]}}', "a/b.md"),
        (GEMINI_SETTINGS, '{"context": {"fileName": "TEAM.md"}}', "TEAM.md"),
        (GEMINI_SETTINGS, '{"tools": {"discoveryCommand": "a/b.sh"}}', "a/b.sh"),
        (".mcp.json", server(command="npx", args=["db", "--config=a/b.json"]), "a/b.json"),
        (CODEX_CONFIG, '[mcp_servers.db]\ncommand = "make"\ncwd = "a"', "a/Makefile"),
    ],
)
@pytest.mark.parametrize("new_name", [None, "moved/c.txt"])
def test_deleting_or_renaming_what_a_setting_names_stops_the_commit(repo, path, text, named, new_name):
    assert loading(repo.commit({path: text, named: Executable(TEXT)})).alarms == []
    repo.stage({named: None, **({new_name: Executable(TEXT)} if new_name else {})})
    assert loading(repo, "--changed").alarms == [f"FAIL setting-path-missing {path}"]


@pytest.mark.parametrize(
    ("files", "change"),
    [
        ({**gemini_names("AGENTS.md", "TEAM.md"), "TEAM.md": TEXT}, {"TEAM.md": None, "AGENTS.md": TEXT}),
        ({**gemini_names("AGENTS.md", "GEMINI.md"), "AGENTS.md": TEXT, "GEMINI.md": "A\n"}, {"GEMINI.md": None}),
        ({**gemini_names("AGENTS.md", "TEAM.md"), "AGENTS.md": TEXT, "TEAM.md": Link("AGENTS.md")}, {"TEAM.md": None}),
        ({**gemini_names("TEAM.md"), "TEAM.md": TEXT}, {"TEAM.md": None, **gemini_names("AGENTS.md")}),
        ({CODEX_CONFIG: 'project_doc_fallback_filenames = ["A.md"]', "AGENTS.md": TEXT, "A.md": "A\n"}, {"A.md": None}),
        ({".mcp.json": server(command="db", args=["a.db"]), "a.db": TEXT}, {"a.db": None, ".gitignore": "*.db\n"}),
        ({".mcp.json": server(command="db", args=["serve"]), "serve/a.md": TEXT}, {"serve/a.md": None}),
        ({**deny("Read(./.env)"), ".env": TEXT}, {".env": None}),
    ],
)
def test_a_removal_that_costs_the_tool_nothing(repo, files, change):
    assert loading(repo.commit(files).stage(change), "--changed").alarms == []


def test_a_name_that_was_only_ever_a_candidate(repo):
    assert loading(repo.commit({**gemini_names("AGENTS.md", "TEAM.md"), "AGENTS.md": TEXT})).alarms == []


def test_codex_s_files_lie_beside_its_settings(repo):
    repo.commit({CODEX_CONFIG: 'model_instructions_file = ".codex/brief.md"', ".codex/brief.md": TEXT})
    assert "with `brief.md`" in loading(repo).only("setting-path-missing")["remedy"]


def test_a_rename_out_of_a_deny_rule(repo):
    repo.commit({**deny("Edit(/deploy/**)"), "deploy/hosts.txt": TEXT})
    repo.stage({"deploy/hosts.txt": None, "ops/hosts.txt": TEXT})
    assert loading(repo, "--changed").alarms == [f"WARN setting-path-missing {CLAUDE_SETTINGS}"]
    assert loading(repo.stage(deny("Edit(/deploy/**)", "Edit(/ops/**)")), "--changed").alarms == []


@pytest.mark.parametrize(
    ("place", "rule"),
    [
        *(("allow", rule) for rule in ("mcp__*", "*", "mcp__db*", "mcp__db__x(a:b)", "Write(src/**)")),
        *(
            ("deny", rule)
            for rule in ("", "Bash(ls) ", "Read(a):*", "Glob(a/**)", "mcp__db__x(a)", "Bash:ls", "Bash(:*)")
        ),
        *(("ask", rule) for rule in ("WebFetch(https://a.example)", "WebSearch(a*)", "Bash(git * main:*)")),
        *(("allow", f"Bash({one})") for one in ("gh: run:*", "uv *, make *", "CI=*:*", "node tools/:*")),
    ],
)
def test_a_permission_rule_without_effect(repo, place, rule):
    finding = loading(repo.commit(deny("Skill", rule, place=place))).only("permission-rule-ignored")
    assert (finding["level"], finding["line"]) == ("WARN", 5)


def test_permission_rules_that_work_or_may(repo):
    both = [
        "Bash(echo (a)",
        "Bash(rm -rf /*:*)",
        "Bash(rm -rf /:*)",
        "Bash(git:*)",
        "Bash(npm run test:unit)",
        "Bash(run_in_background:true)",
        "mcp__db__*",
        "WebFetch(domain:a.example)",
        "WebFetch(*)",
        "NewTool(a)",
    ]
    rules = {"allow": [*both, "Edit", "Write(a)", "MultiEdit", 3], "deny": [*both, "mcp__*", "*", "mcp__db__x(a:b)"]}
    assert loading(repo.commit({CLAUDE_SETTINGS: json.dumps({"permissions": rules})})).alarms == []


def test_a_list_in_one_rule_of_allowed_tools_is_one_cause(repo):
    grants = {"a": "Bash(uv *, make *)", "b": "Read, Bash(git add:*, git commit:*)", "c": "Bash(uv *), Bash(make *)"}
    repo.commit(
        {f".claude/commands/{name}.md": page(f"allowed-tools: {one}", name=name) for name, one in grants.items()}
    )
    found = [one for one in loading(repo).findings if one["rule"] == "permission-rule-ignored"]
    assert [(one["path"][-4:], one["line"]) for one in found] == [("a.md", 4), ("b.md", 4)]
    assert found[0]["cause"] == found[1]["cause"]


def test_a_mode_that_only_a_user_may_choose_is_fine_among_dotfiles(repo):
    assert loading(repo.commit({CLAUDE_SETTINGS: AUTO_MODE, ".zshrc": TEXT})).alarms == []


def test_rules_with_one_fault_are_one_finding(repo):
    message = loading(repo.commit(deny("Write(a)", "Write(b)"))).only("permission-rule-ignored")["message"]
    assert message.endswith("so `Write(a)` and `Write(b)` deny nothing")


@pytest.mark.parametrize(
    ("path", "text", "is_reported"),
    [
        (CODEX_CONFIG, 'model_provider = "a"\n[model_providers.a]\nname = "A"', True),
        (CODEX_CONFIG, 'approvalPolicy = "never"', True),
        (CODEX_CONFIG, 'a_newer_setting = 1\nmodel = "gpt-5"', False),
        (CODEX_CONFIG, 'notify = ["say"]\n[projects."/srv"]\ntrust_level = "trusted"', False),
        (GEMINI_SETTINGS, '{"contextFileName": "AGENTS.md"}', True),
        (GEMINI_SETTINGS, '{"contextFileName": "AGENTS.md", "context": {"fileName": "AGENTS.md"}}', False),
        (GEMINI_SETTINGS, '{"general": {"preferredEditor": "code"}}', True),
        (GEMINI_SETTINGS, '{"general": {"preferredEditor": "$EDITOR"}, "output": 3}', False),
        (CLAUDE_SETTINGS, '{"PostToolUse": [{"hooks": []}]}', True),
        (CLAUDE_SETTINGS, '{"allowManagedHooksOnly": true}', True),
        (CLAUDE_SETTINGS, AUTO_MODE, True),
        (CLAUDE_SETTINGS, AUTO_MODE.replace("auto", "acceptEdits"), False),
        (f"home/{CLAUDE_SETTINGS}", AUTO_MODE, False),
        (CLAUDE_SETTINGS, '{"claudeMdExcludes": ["vendor/CLAUDE.md"]}', True),
        (CLAUDE_SETTINGS, '{"claudeMdExcludes": ["**/vendor/**", "/srv/CLAUDE.md", "C:/a/**"]}', False),
    ],
)
def test_a_setting_without_effect(repo, path, text, is_reported):
    assert loading(repo.commit({path: text})).alarms == [f"WARN setting-ignored {path}"] * is_reported


@pytest.mark.parametrize(
    ("path", "text", "line"),
    [
        (".claude/agents/audit.md", page("model: Sonnet 4.5"), 4),
        (".claude/commands/audit.md", page("model: sonnet-4.5"), 4),
        (CLAUDE_SETTINGS, '{"model": "Claude Opus"}', 1),
        (".codex/agents/audit.toml", codex_agent('model = "GPT 5"'), 4),
        (GEMINI_SETTINGS, '{"model": {"name": "Gemini Pro"}}', 1),
        *(
            (".claude/agents/audit.md", page(f"model: {name}"), None)
            for name in ("Sonnet", "opus[1m]", "us.vendor.a-4.5:0")
        ),
        (".github/agents/audit.agent.md", page("model: Claude Sonnet 4.5"), None),
    ],
)
def test_a_model_that_cannot_be_a_name(repo, path, text, line):
    found = [(one["rule"], one["line"]) for one in loading(repo.commit({path: text})).findings]
    assert found == [("model-not-a-name", line)] * bool(line)


def test_a_file_that_claude_code_excludes_is_not_judged_as_loaded(repo):
    files = {
        "CLAUDE.md": TEXT,
        "other/CLAUDE.md": "@gone.md\n",
        "other/.claude/rules/a.md": "---\npaths: gone/**\n---\nA\n",
    }
    assert {line.split()[2] for line in repo.commit(files).check().alarms} == files.keys() - {"CLAUDE.md"}
    assert repo.commit({CLAUDE_SETTINGS: '{"claudeMdExcludes": ["**/other/**"]}'}).check().alarms == []


def test_an_import_that_the_settings_exclude_is_meant(repo):
    repo.commit({"CLAUDE.md": "@more.md\n", "more.md": TEXT, CLAUDE_SETTINGS: '{"claudeMdExcludes": ["**/more.md"]}'})
    assert repo.check("context-check").alarms == []


@pytest.mark.parametrize(
    ("rule", "count"), [("curl:* | sh", 1), ("git:*|gh:*", 1), ("curl * | sh", 0), ("npm run test:* --watch", 0)]
)
def test_a_prefix_mark_counts_only_at_the_end(repo, rule, count):
    assert len(loading(repo.commit(deny(f"Bash({rule})"))).alarms) == count


@pytest.mark.parametrize(
    ("allowed", "count"),
    [("mcp__db__query", 1), ("mcp__db__query, mcp__plugin_kit_db__query", 0), ("mcp__other__query", 0)],
)
def test_a_plugin_allows_its_own_server_by_its_full_name(repo, allowed, count):
    manifest = {"name": "kit", "mcpServers": {"db": {"command": "db"}}}
    command = f"---\ndescription: Asks.\nallowed-tools: {allowed}\n---\nAsk.\n"
    run = loading(repo.commit({".claude-plugin/plugin.json": json.dumps(manifest), "commands/ask.md": command}))
    assert [one["remedy"] for one in run.findings] == ["Replace `mcp__db` with `mcp__plugin_kit_db`."] * count
