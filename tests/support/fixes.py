"""The one harness for every fix."""

import stat

from tests.support.repos import Executable, Link


def renamed(repo, files, old, new):
    repo.commit(files)
    (repo.root / new).parent.mkdir(parents=True, exist_ok=True)
    repo.git("mv", old, new)
    return repo


def assert_fixes(repo, command, rule, after):
    """`command` fixes `rule` by leaving the files in `after` exactly so, and does nothing else."""
    before, index = repo.contents(), repo.git("ls-files", "--stage")
    is_hook = not command.startswith("driftgate fix")

    for read_only in ("--check", "--diff"):
        preview = repo.check(f"{command} {read_only}")
        offers = {finding["fix"] for finding in preview.findings if finding["rule"] == rule and not finding["fixed"]}
        assert offers == {"unsafe" if "--unsafe" in command else "safe"}, preview.findings
        assert repo.contents() == before, f"{read_only} wrote"

    run = repo.check(command)
    assert {finding["fixed"] for finding in run.findings if finding["rule"] == rule} == {True}, run.findings
    assert run.code == is_hook, "a hook that writes must stop the commit, and `fix` must leave nothing that does"
    assert repo.git("ls-files", "--stage") == index, "a fix never stages"

    fixed = repo.contents()
    assert fixed == with_files(before, after)

    again = repo.check(command)
    assert repo.contents() == fixed, "a second run wrote"
    if not is_hook:
        assert again.code == 0, again.findings
        again = repo.stage().check(command.replace("fix", "check", 1).replace("--unsafe", ""))
        assert again.code == 0, again.findings
    elif "--changed" in command and any(finding["rule"] == rule for finding in again.findings):
        assert again.code == 1, "a fix that is not staged must stop the commit"
        repo.git("add", "--", *after)
        again = repo.check(command)
    assert rule not in {finding["rule"] for finding in again.findings}
    assert repo.contents() == fixed, "a second run wrote"
    return run


def with_files(contents, files):
    """What `Repo.contents` gives once these files are written."""
    wanted = {**contents, **{name: _as_on_disk(file, contents.get(name)) for name, file in files.items()}}
    return {name: file for name, file in wanted.items() if file}


def _as_on_disk(file, old):
    if isinstance(file, Link):
        return stat.S_IFLNK | 0o777, file.target.encode()
    if isinstance(file, Executable):
        return stat.S_IFREG | 0o755, file.text.encode()
    mode = old[0] if old else stat.S_IFREG | 0o644
    return file is not None and (mode, file if isinstance(file, bytes) else file.encode())


def assert_left(repo, command, rule, reason=""):
    """`command` writes nothing, and reports `rule` with this reason for that."""
    before = repo.contents()
    findings = [finding for finding in repo.check(command).findings if finding["rule"] == rule]
    assert repo.contents() == before
    assert findings
    assert [one for one in findings if one["fixed"] or reason not in one["remedy"]] == []
