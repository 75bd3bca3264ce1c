"""What GitHub code scanning needs of SARIF."""

import pytest

LINK = "See [a](a.md)."
# Recorded from `hash` in github/codeql-action.
HASHES = [
    (f"{LINK}\n", "cae19da23ca6e4f6:1"),
    (f"\ufeff# T\r\n\r\n {LINK}\té 😀\r\nMore", "7e6940572568679f:1"),
    (f"{LINK}{' word' * 30}\n\n", "549513942295e53d:1"),
]


def results(repo):
    return repo.run("driftgate check --format sarif --select link-broken,skill-drifted").json["runs"][0]["results"]


def line_hashes(repo):
    return [result["partialFingerprints"]["primaryLocationLineHash"] for result in results(repo)]


@pytest.mark.parametrize(("text", "expected"), HASHES)
def test_the_line_hash_is_the_one_that_github_works_out(repo, text, expected):
    assert line_hashes(repo.commit({"AGENTS.md": text})) == [expected]


def test_a_repeated_line_is_counted(repo):
    text, expected = HASHES[2]
    repo.commit({"AGENTS.md": f"```\n{text}```\n{text}"})
    assert line_hashes(repo) == [expected.replace(":1", ":2")]


def test_two_findings_on_one_line_stay_two_alerts(repo):
    assert len(set(line_hashes(repo.commit({"AGENTS.md": f"{LINK} See [b](b.md).\n"})))) == 2


def test_a_region_ends_with_its_line(repo):
    [result] = results(repo.commit({"AGENTS.md": f"\ufeff😀 {LINK}\r\nMore.\r\n"}))
    region = result["locations"][0]["physicalLocation"]["region"]
    assert region == {"startLine": 1, "startColumn": 11, "endLine": 1, "endColumn": 17}


def test_the_message_links_each_related_place(repo):
    skill = "---\nname: s\ndescription: Does it.\n---\n"
    repo.commit({".claude/skills/[s]/SKILL.md": f"{skill}One.\n", ".agents/skills/[s]/SKILL.md": f"{skill}Two.\n"})
    [result] = results(repo)
    [related] = result["relatedLocations"]
    folder = related["physicalLocation"]["artifactLocation"]["uri"].partition("/")[0]
    assert result["message"]["text"].endswith(f" See [{folder}/skills/\\[s\\]/SKILL.md:5]({related['id']}).")
