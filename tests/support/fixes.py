"""The one harness for every fix."""


def assert_fixes(repo, command, rule, after):
    """`command` fixes `rule` by giving the files in `after` exactly these bytes, and does nothing else."""
    before, index = repo.contents(), repo.git("ls-files", "--stage")

    for read_only in ("--check", "--diff"):
        preview = repo.check(f"{command} {read_only}")
        assert rule in {finding["rule"] for finding in preview.findings if not finding["fixed"]}
        assert repo.contents() == before, f"{read_only} wrote"

    run = repo.check(command)
    assert run.code == 1, "a run that writes must stop the commit"
    assert {finding["fixed"] for finding in run.findings if finding["rule"] == rule} == {True}
    assert repo.git("ls-files", "--stage") == index, "a fix never stages"

    fixed = repo.contents()
    wanted = {name: text if isinstance(text, bytes) else text.encode() for name, text in after.items()}
    assert {name: content for name, (_, content) in fixed.items()} == {
        **{name: content for name, (_, content) in before.items()},
        **wanted,
    }
    assert all(fixed[name][0] == mode for name, (mode, _) in before.items()), "a mode changed"

    again = repo.check(command)
    if "--changed" in command and any(finding["rule"] == rule for finding in again.findings):
        assert again.code == 1 and repo.contents() == fixed, "a fix that is not staged must stop the commit"
        repo.git("add", "--", *after)
        again = repo.check(command)
    assert rule not in {finding["rule"] for finding in again.findings}
    assert repo.contents() == fixed, "a second run wrote"
    return run
