from playwright.sync_api import expect


def test_the_chart_shows_every_letter(tab):
    tab.press("How to spell")
    expect(tab.page.locator("#handshapes img[src]")).to_have_count(26)
    expect(tab.page.get_by_alt_text("handshape for Z")).not_to_have_js_property("naturalWidth", 0)


def test_a_reply_is_spelled_by_the_rendered_hand(tab):
    tab.press("Answer")
    reply = tab.page.get_by_role("textbox", name="Your reply")
    reply.fill("4")
    tab.press("Spell it")
    expect(tab.page.get_by_role("dialog").get_by_role("status")).to_contain_text("Cannot spell")
    reply.fill("a")
    tab.press("Spell it")
    video = tab.page.locator("#spelled")
    tab.until(lambda: video.evaluate("video => video.currentTime > 0 && video.videoWidth > 0"))
