"""No edit of an inline TOML value loses a comment in it."""

import pytest

from driftgate.base.errors import Unwritable
from driftgate.formats.editor import editor_for


@pytest.mark.parametrize("items", ["\n  1, # one\n", "\n  1 # one\n", " # one\n", "\r\n  # one\r\n  1,\r\n"])
def test_a_list_gains_an_item_beside_its_comments(items):
    editor = editor_for("a.toml", f"a = [{items}]\n")
    editor.append(("a",), 2)
    assert (editor.get(("a",))[-1], "# one" in editor.text) == (2, True)


@pytest.mark.parametrize(
    "edit",
    [
        lambda editor: editor.assign(("a", "new"), 1),
        lambda editor: editor.remove(("a", "c")),
        lambda editor: editor.remove(("d", 0)),
        lambda editor: editor.assign(("e",), 1),
    ],
)
def test_an_edit_that_would_lose_one_is_refused(edit):
    editor = editor_for("a.toml", "a = { b = [\n1, # one\n], c = 2 }\nd = [\n1,\n2, # two\n]\ne = [ # none\n]\n")
    with pytest.raises(Unwritable, match="comment"):
        edit(editor)
