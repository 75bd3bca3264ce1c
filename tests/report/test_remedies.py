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
