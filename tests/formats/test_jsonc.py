import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from driftgate.base.errors import ParseError, Refused
from driftgate.formats import jsonc

SAMPLE = (
    '\ufeff{\n  // a "note" {\n  "url": "http://x/*y*/", /* two\nlines */\n'
    '  "a\\u0062": [\n    1,\n    {"c": null}\n  ]\n}'
)


def test_comments_are_skipped_but_not_inside_strings():
    assert jsonc.parse(SAMPLE, comments=True, bom=True).value == {"url": "http://x/*y*/", "ab": [1, {"c": None}]}


def test_positions_refer_to_the_text_as_given():
    document = jsonc.parse(SAMPLE, comments=True, bom=True)
    assert [document.line("url"), document.line("ab"), document.line("ab", 1, "c")] == [3, 5, 7]
    assert SAMPLE[slice(*document.span("ab", 1))] == '{"c": null}'
    assert document.line("ab", 2) is None
    assert document.span("nothing") is None


def test_the_last_duplicate_wins_in_value_and_position():
    document = jsonc.parse('{"a": {"x": 1},\n"a": 2}')
    assert (document.value, document.line("a"), document.line("a", "x")) == ({"a": 2}, 2, None)


@pytest.mark.parametrize(
    ("text", "cause", "place"),
    [
        ('{"a": 1,\n}', "trailing comma", (1, 8)),
        ("[1, ]", "trailing comma", (1, 3)),
        ("{\n// hunter2\n}", "comment", (2, 1)),
        ("\ufeff{}", "BOM", (1, 1)),
        (" \n", "empty", (1, 1)),
        ('{"NaN": NaN}', "NaN", (1, 9)),
        ("[-Infinity]", "Infinity", (1, 2)),
        ('{"a": hunter2}', "value", (1, 7)),
        ('{"a": "hunter2\\q"}', "backslash", (1, 15)),
        ("{\n<<<<<<< HEAD\n}", "merge conflict", (2, 1)),
        ("{} {}", "follows the end", (1, 4)),
    ],
)
def test_an_error_names_its_cause_and_quotes_nothing(text, cause, place):
    with pytest.raises(ParseError, match=cause) as caught:
        jsonc.parse(text)
    assert (caught.value.line, caught.value.column) == place
    assert "hunter2" not in caught.value.reason


def test_depth_is_limited_but_width_and_brackets_in_strings_are_not():
    assert jsonc.parse("[" * 200 + "]" * 200).line(0, 0) == 1
    assert len(jsonc.parse(json.dumps([["[" * 300]] * 300)).value) == 300
    with pytest.raises(Refused):
        jsonc.parse("[" * 201)


def test_half_a_surrogate_pair_is_replaced():
    assert jsonc.parse(r'["\ud800", "\ud83d\ude00", "\\ud800"]').value == ["\ufffd", "\U0001f600", r"\ud800"]


def test_a_huge_integer_is_a_number():
    assert jsonc.parse("9" * 5000).value == float("inf")


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text('a"\\/*[é\n', max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text('k"/}', max_size=2), inner, max_size=3),
    max_leaves=10,
)


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(VALUES, st.sampled_from([None, 2]))
def test_every_span_holds_its_value(value, indent):
    document = jsonc.parse(json.dumps(value, indent=indent), comments=True)
    pending = [((), value)]
    for keys, expected in pending:
        assert json.loads(document.text[slice(*document.span(*keys))]) == expected
        if isinstance(expected, (dict, list)):
            children = expected.items() if isinstance(expected, dict) else enumerate(expected)
            pending += [((*keys, key), child) for key, child in children]
