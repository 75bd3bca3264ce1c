import pytest

from driftgate.base.errors import ParseError, Refused
from driftgate.formats import toml

SAMPLE = '''\ufefftitle = """
[not.a.table] \\""" ""
"""""
when = 2026-01-02 03:04:05 # [nor.this]
[servers."a.b\\u0063"]
env = {
  MODE . 'x y' = 'it"s',
}
args = [
  "one", # first
  ["two"],
]

[[hooks.Stop]]
[[hooks.Stop.hooks]]
command = \'\'\'a'b\'\'\'
[[hooks.Stop]]
[[hooks.Stop.hooks]]
command = "b"
[servers]
'''


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("keys", "line"),
    [
        (("title",), 1),
        (("when",), 4),
        (("servers", "a.bc"), 5),
        (("servers", "a.bc", "env", "MODE", "x y"), 7),
        (("servers", "a.bc", "args", 1, 0), 11),
        (("hooks", "Stop", 0, "hooks", 0, "command"), 16),
        (("hooks", "Stop", 1), 17),
        (("hooks", "Stop", 1, "hooks", 0, "command"), 19),
        (("servers",), 20),
        (("not",), None),
    ],
)
def test_lines(keys, line, newline):
    assert toml.parse(SAMPLE.replace("\n", newline)).line(*keys) == line


def test_a_table_spans_from_its_header_to_its_last_value():
    document = toml.parse("[a]\nx = 1 # one\ny = [2]\n\n# about b\n[b]\n")
    assert document.text[slice(*document.span("a"))] == "[a]\nx = 1 # one\ny = [2]"
    assert document.text[slice(*document.span("a", "x"))] == "1"


@pytest.mark.parametrize(
    ("text", "cause", "line"),
    [
        ("[hunter2]\n[hunter2]\n", "defined twice", 2),
        ("a = {hunter2 = 1, hunter2 = 2}", "set twice", 1),
        ('\na = "hunter2\\q"', "backslash", 2),
        ("a = hunter2", "needs quotes", 1),
        ("a = " + "1" * 5000, "too large", None),
    ],
)
def test_an_error_names_its_cause_and_quotes_nothing(text, cause, line):
    with pytest.raises(ParseError, match=cause) as caught:
        toml.parse(text)
    assert caught.value.line == line
    assert "hunter2" not in caught.value.reason


@pytest.mark.parametrize("text", ["a = " + "[" * 250 + "]" * 250, "a = " + "[" * 9000, "a" + ".a" * 300 + " = 1"])
def test_deep_nesting_is_refused(text):
    with pytest.raises(Refused):
        toml.parse(text)


@pytest.mark.parametrize(
    "text",
    ["\ufeffa = 1", 'a = "\\e"', 'a = """\\x41"""', "a = {\nb = 1}", "a = {b = 1,}", "a = 07:30", '[t]\na = [1, "b"]'],
)
def test_version_05_rejects_newer_syntax(text):
    assert toml.parse(text).value
    with pytest.raises(ParseError, match=r"0\.5|BOM"):
        toml.parse_v05(text)


@pytest.mark.parametrize("text", ['a = "\\\\e"', "a = '\\e'", "a = {b = [\n1,\n]}", 'a = [[1], ["b"]]', "a = 07:30:00"])
def test_version_05_accepts_lookalikes(text):
    assert toml.parse_v05(text).value == toml.parse(text).value
