import json

import pytest
import tomli
from hypothesis import given, settings
from hypothesis import strategies as st

from driftgate.base.errors import Unwritable
from driftgate.formats.json_editor import JsonEditor
from driftgate.formats.toml_editor import TomlEditor, pairs


def assigned(kind, text, keys, value):
    editor = kind("file", text)
    editor.assign(keys, value)
    return editor.text


def keeps_lines(old, new):
    rest = iter(new.splitlines(keepends=True))
    return all(line in rest for line in old.splitlines(keepends=True))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('{\n\t"a": {\n\t}\n}', '{\n\t"a": {\n\t},\n\t"s": {\n\t\t"x": 1\n\t}\n}'),
        (
            '\ufeff{ // top\r\n    "a": 1 // last\r\n}\r\n',
            '\ufeff{ // top\r\n    "s": {\r\n        "x": 1\r\n    },\r\n    "a": 1 // last\r\n}\r\n',
        ),
        ('{\n  "s": {\n    // none yet\n  }\n}\n', '{\n  "s": {\n    "x": 1\n    // none yet\n  }\n}\n'),
        ('{\n  "s": {}\n}\n', '{\n  "s": {\n    "x": 1\n  }\n}\n'),
        ('{"s": {"a": 2}}', '{"s": {"a": 2, "x": 1}}'),
    ],
)
def test_json_layout_is_followed(old, new):
    assert assigned(JsonEditor, old, ("s", "x"), 1) == new


@pytest.mark.parametrize(
    "old",
    [
        "",
        "\ufeff# ours\r\nmodel = 'x'\r\n",
        "model = 'x'\n\n# about a\n[mcp_servers.a]\ncommand = 'a'",
        "mcp_servers.a.command = 'a'\n",
        "[mcp_servers]\na = { command = 'a' }\n",
    ],
)
def test_a_toml_table_is_added_as_whole_lines(old):
    new = assigned(TomlEditor, old, ("mcp_servers", "my db"), {"command": "b"})
    assert keeps_lines(old, new)
    assert tomli.loads(new.lstrip("\ufeff"))["mcp_servers"]["my db"] == {"command": "b"}


def test_toml_comments_outlive_what_is_removed():
    old = "[s.a] # one\nx = 1 # two\n\n[s.a.env]\n# three\nA = 'a'\n"
    assert assigned(TomlEditor, old, ("s", "a"), {"y": 2}) == "[s.a] # one\n # two\ny = 2\n\n# three\n"


def test_comments_inside_a_list_are_not_overwritten():
    with pytest.raises(Unwritable, match="comment"):
        assigned(TomlEditor, "args = [\n  'a', # why\n]\n", ("args",), ["a", "b"])


def test_a_value_of_another_type_is_not_overwritten():
    with pytest.raises(Unwritable):
        assigned(JsonEditor, '{"mcpServers": []}', ("mcpServers", "a"), {})


KEYS = st.text("ab \"'.#/", max_size=3)
VALUES = st.recursive(
    st.integers(0, 9) | st.text("ab\"'\\\n#/é", max_size=6),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)
TABLES = st.dictionaries(KEYS, VALUES, max_size=3)


@settings(derandomize=True, max_examples=80, deadline=None, database=None)
@given(TABLES, TABLES, st.sampled_from([None, 2, "\t"]))
def test_any_value_can_be_turned_into_any_other(old, new, indent):
    assert json.loads(assigned(JsonEditor, json.dumps({"s": old}, indent=indent), ("s",), new)) == {"s": new}
    assert tomli.loads(assigned(TomlEditor, f"[s.t]\n{pairs(old)}", ("s", "t"), new)) == {"s": {"t": new}}


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.lists(VALUES, min_size=1, max_size=3), VALUES, st.booleans())
def test_appending_to_spread_json_changes_no_line(items, value, must_be_last):
    editor = JsonEditor("file", old := json.dumps({"s": items}, indent=2))
    editor.append(("s",), value, must_be_last=must_be_last)
    assert keeps_lines(old, editor.text)
    assert json.loads(editor.text)["s"] in ([*items, value], [*items, value] if must_be_last else [value, *items])


def test_a_splice_that_parses_but_means_something_else_is_refused():
    class Careless(JsonEditor):
        def _replaced(self, keys, value):
            return super()._replaced(keys, value).replace("keep", "lost")

    editor = Careless("a.json", '{"a": 1, "b": "keep"}')
    with pytest.raises(Unwritable, match="cannot be changed safely"):
        editor.assign(("a",), 2)
    assert editor.text == '{"a": 1, "b": "keep"}'


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('{"a": 1, "b": 2}', '{"b": 2}'),
        ('{ "a": 1, "b": 2 }', '{ "b": 2 }'),
        ('{"b": 2, "a": 1}', '{"b": 2}'),
        ('{"b": 2, "a": 1, "c": 3}', '{"b": 2, "c": 3}'),
        ('{"b": 2, /* why */ "a": 1}', '{"b": 2 /* why */ }'),
        ('{\n  "a": 1, // why\n  "b": 2\n}', '{\n  // why\n  "b": 2\n}'),
    ],
)
def test_a_removed_key_takes_its_space_along(old, new):
    editor = JsonEditor("a.json", old)
    editor.remove(("a",))
    assert editor.text == new
