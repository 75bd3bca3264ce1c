INIT = "driftgate init --repo https://example.invalid/driftgate --rev 1.10"


def only_gains_lines(old, new):
    rest = iter(new.removeprefix("\ufeff").splitlines(keepends=True))
    kept = all(line in rest for line in old.removeprefix("\ufeff").splitlines(keepends=True))
    return kept and new.startswith("\ufeff") == old.startswith("\ufeff")


def everything(repo):
    hooks = {path.name: path.read_bytes() for path in repo.root.glob(".git/hooks/*")}
    return repo.contents(), hooks


def set_up(repo, flags=""):
    """Runs `init`, and sees that `--check` before it and a second run after it write nothing."""
    before = everything(repo)
    assert (repo.run(f"{INIT} {flags} --check").code, everything(repo)) == (1, before)
    run = repo.run(f"{INIT} {flags}")
    assert run.code == 0, run.err
    after = everything(repo)
    assert ("already" in repo.run(f"{INIT} {flags}").out, everything(repo)) == (True, after)
    assert repo.run(f"{INIT} {flags} --check").code == 0
    return run


def refusal(repo, flags=""):
    before = everything(repo)
    run = repo.run(f"{INIT} {flags}")
    assert (run.code, everything(repo)) == (2, before)
    return run.err
