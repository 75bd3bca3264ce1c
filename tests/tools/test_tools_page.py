from scripts.generate_tools_page import PAGE, render


def test_the_page_says_what_the_facts_say():
    assert PAGE.read_text("utf-8") == render(), "run `python scripts/generate_tools_page.py`"
