from playwright.sync_api import expect


def test_a_vocabulary_is_kept_and_a_bad_line_is_named(tab):
    box, form = tab.page.get_by_label("Your own words"), tab.page.locator("#vocabulary")
    tab.press("Settings")
    box.fill("Siobhán\nR2D2")
    tab.press("Save words")
    expect(form.get_by_role("status")).to_contain_text("2")
    expect(form.locator(".bad")).to_be_visible()
    box.fill("Siobhán")
    tab.press("Save words")
    expect(form.get_by_role("status")).to_have_text("Saved.")
    tab.page.reload()
    tab.press("Settings")
    expect(box).to_have_value("Siobhán")
