import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 320)])
def test_axe_finds_nothing_on_the_page_or_in_its_dialogs(visit, violations, scheme, width):
    tab = visit(color_scheme=scheme, viewport={"width": width, "height": 720})
    expect(tab.curtain).to_contain_text("blocked")
    assert violations(tab) == []
    tab.type_line("hi")
    expect(tab.outcome).to_contain_text("Spoken")
    tab.press("Edit the word")
    assert violations(tab) == []
    assert tab.page.evaluate("document.documentElement.scrollWidth") == width
    for dialog in ("Answer", "How to spell", "Teach it", "Settings", "Erase"):
        tab.press(dialog)
        assert violations(tab) == []
        tab.page.keyboard.press("Escape")


def test_axe_finds_nothing_in_the_token_form_or_the_captions(visit, violations):
    stranger = visit("/")
    expect(stranger.page.get_by_role("dialog")).to_be_visible()
    assert violations(stranger) == []
    assert violations(visit("/captions")) == []
