"""A remedy names the change that helps, and none that would lose something."""

import json

from tests.support.agents import CODEX_CONFIG, guard, levels, page

MANIFEST = ".claude-plugin/plugin.json"


def plugin(**fields):
    return {MANIFEST: json.dumps({"name": "kit", "version": "1.0.0", "description": "A kit.", **fields})}


def remedy(repo, rule):
    return repo.check().only(rule)["remedy"]


def test_the_newer_copy_is_offered_first(repo):
    ours, theirs = ".claude/skills/audit/SKILL.md", ".agents/skills/audit/SKILL.md"
    repo.commit({ours: page(), theirs: page(), CODEX_CONFIG: 'model = "gpt-5"\n'})
    assert "--from codex --write" in remedy(repo.commit({theirs: page() + "Sign it first.\n"}), "skill-drifted")
    assert "--from claude --write" in remedy(repo.commit({ours: page() + "Push it last.\n"}), "skill-drifted")


def test_a_second_download_is_not_moved_over_the_first(repo):
    repo.commit({f".github/prompts/audit.prompt{rest}.md": page("mode: agent") for rest in ("", " (2)")})
    assert remedy(repo, "file-ignored").startswith("Move what you need from it to .github/prompts/audit.prompt.md")
    assert levels(repo.age(), "file-ignored") == {"INFO"}


def test_a_cursor_link_starts_at_the_root(repo):
    repo.commit({".cursor/rules/a.mdc": "---\nalwaysApply: true\n---\n[it](mdc:src/main.ts)\n", "app/main.ts": "a\n"})
    assert "with `app/main.ts`" in remedy(repo, "link-broken")


def test_a_file_that_was_split(repo):
    repo.commit({"AGENTS.md": "See `src/release.ts`.\n", "src/release.ts": "export const all = 1\n"})
    repo.commit({"src/release.ts": None, "src/release/sign.ts": "sign()\n", "src/release/push.ts": "push()\n"})
    assert "split into `src/release/`" in repo.check().only("path-stale")["message"]


def test_an_answer_that_lacks_only_its_event(repo):
    repo.commit(guard("""echo '{"hookSpecificOutput": {"permissionDecision": "deny"}}'\n"""))
    assert remedy(repo, "hook-answer-ignored") == 'Add `"hookEventName": "PreToolUse"` to `hookSpecificOutput`.'


def test_an_install_command_that_has_only_the_wrong_verb(repo):
    repo.commit({**plugin(), "README.md": "Run `claude plugin add kit@shop`.\n"})
    assert remedy(repo, "plugin-install-command") == "Replace `add` with `install`."


def test_stray_hooks_are_not_loaded_beside_the_declared_ones(repo):
    hooks = '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "make"}]}]}}'
    repo.commit({**plugin(hooks="./hooks.json"), "hooks.json": hooks, ".claude-plugin/hooks.json": hooks})
    (warning,) = (one for one in repo.check().findings if one["level"] == "WARN")
    assert warning["remedy"].startswith("Add what you need from it to what `hooks` names")


def test_the_stale_file_is_updated_before_it_is_imported(repo):
    rules = "".join(f"- The rule number {'x' * number} holds for every change.\n" for number in range(1, 9))
    repo.commit(dict.fromkeys(("AGENTS.md", "CLAUDE.md"), f"{rules}- Run the old checks before you push.\n"))
    repo.commit({"CLAUDE.md": f"{rules}- Run the new pipeline before you push.\n"})
    assert remedy(repo, "bridge-missing-reference").startswith("CLAUDE.md has the later edit, so bring AGENTS.md up")
    repo.commit({"AGENTS.md": f"{rules}- Run the newest pipeline before you push.\n"})
    assert remedy(repo, "bridge-missing-reference").startswith("Put `@AGENTS.md`")


def test_a_rule_that_repeats_the_shared_file_is_no_copy_in_the_bridge(repo):
    rules = "".join(f"- The rule number {'x' * number} holds for every change.\n" for number in range(1, 9))
    repo.commit({"AGENTS.md": f"{rules}- Sign each tag.\n", ".claude/rules/a.md": rules, "CLAUDE.md": "Be brief.\n"})
    assert repo.check().only("bridge-missing-reference")["message"].endswith("CLAUDE.md does not import it")


def test_a_rewritten_file_is_found_by_its_name(repo):
    repo.commit({"AGENTS.md": "See `src/parts/NavUser.tsx`.\n", "src/parts/NavUser.tsx": "old()\n", "src/a.ts": ""})
    repo.commit({"src/parts/NavUser.tsx": None}).commit({"src/blocks/NavUser.tsx": "fresh()\n"})
    assert remedy(repo, "path-stale") == "Replace it with `src/blocks/NavUser.tsx`, if that is the file."


def test_line_breaks_that_are_written_out(repo):
    repo.commit({".claude/skills/audit/SKILL.md": page().replace("\n", "\\n")})
    assert remedy(repo, "skill-not-loaded") == "Put real line breaks there."


def test_each_tool_of_another_agent_is_given_its_name(repo):
    repo.commit({".claude/agents/audit.md": page("tools: Read, LS, Create, Execute")})
    assert (
        remedy(repo, "agent-unknown-tool")
        == "Replace `Create` with `Write` and `Execute` with `Bash`, and remove `LS`."
    )


def test_a_mode_is_not_moved_to_where_it_is_ignored_too(repo):
    assert "your own settings" in remedy(
        repo.commit({".claude/settings.json": '{"defaultMode": "auto"}'}), "setting-ignored"
    )
    assert "your own" not in remedy(
        repo.commit({".claude/settings.json": '{"defaultMode": "plan"}'}), "setting-ignored"
    )


def test_a_command_before_a_skill_that_only_people_start(repo):
    files = {
        "skills/audit/SKILL.md": page("disable-model-invocation: true"),
        "commands/audit.md": "Invoke the `audit` skill.",
    }
    assert remedy(repo.commit({**plugin(), **files}), "skill-call-fails").startswith("Delete the command")


def test_an_inserted_file_in_another_letter_case(repo):
    repo.commit({"opencode.json": '{"agent": {"a": {"prompt": "{file:prompts/a.md}"}}}', "Prompts/a.md": "Go.\n"})
    assert repo.check().only("config-unreadable")["message"].endswith("on Linux, as git spells it `Prompts/a.md`")


def test_an_empty_skill(repo):
    assert remedy(repo.commit({".claude/skills/audit/SKILL.md": ""}), "skill-not-loaded").startswith("Restore its text")


def test_a_personal_file_that_is_already_ignored(repo):
    repo.commit({"CLAUDE.local.md": "Call me Pat.\n"}).commit({".gitignore": "CLAUDE.local.md\n"})
    assert remedy(repo, "memory-tracked") == "Run `git rm -r --cached CLAUDE.local.md`."


def test_a_namesake_that_was_always_there_is_no_successor(repo):
    repo.commit(
        {"AGENTS.md": "See `src/core/Parser.ts`.\n", "src/core/Parser.ts": "a()\n", "src/types/Parser.ts": "b()\n"}
    )
    assert remedy(repo.commit({"src/core/Parser.ts": None}), "path-stale").startswith("Name what replaces it")


def test_nobody_is_sent_to_the_archive(repo):
    repo.commit({"AGENTS.md": "Run `bin/start.sh`.\n", "bin/start.sh": "make up\n", "bin/a.sh": ""})
    repo.commit({"bin/start.sh": None, "archive/bin/start.sh": "make up\n"})
    assert remedy(repo, "path-stale").startswith("Name what replaces it")
    assert repo.run("driftgate fix --unsafe").code == 0
    assert repo.read("AGENTS.md") == b"Run `bin/start.sh`.\n"


def test_a_dot_folder_has_not_been_split(repo):
    repo.commit({"AGENTS.md": "See `.tools/`.\n", ".tools/a.py": "a()\n"}).commit({".tools/a.py": None})
    assert "has been deleted" in repo.check().only("path-stale")["message"]


def test_a_script_in_another_language_is_not_told_of_jq(repo):
    repo.commit(guard("check(process.env.CLAUDE_USER_PROMPT);\n", "guard.js", matcher="Agent"))
    assert remedy(repo, "hook-input-missing") == "Read `tool_input.prompt` from the JSON on standard input."
