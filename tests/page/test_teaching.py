import requests
from playwright.sync_api import expect

WORD = "<i>yes</i> & no"


def stored(tab, chain):
    """Returns a reader of the tab's session, which works when the tab is gone."""
    own = tab.page.evaluate("JSON.parse(localStorage['signwire.1.session'])")
    address = f"{chain.address}/api/sessions/{own['session']}"
    return lambda part="": requests.get(address + part, {"token": own["token"]}, timeout=9).json()


def test_a_recorded_word_is_taught_read_kept_and_deleted(signer, chain, violations):
    page, read = signer.page, stored(signer, chain)
    chooser = page.locator("#alphabet")
    signer.press("Settings")
    chooser.select_option("asl-digits")
    page.keyboard.press("Escape")
    signer.press("Teach it")
    expect(page.locator("#letters label")).to_have_text(list("0123456789"))
    page.get_by_label("a sign of your own").fill(WORD)
    page.keyboard.press("Enter")
    expect(page.locator("#lesson-cue")).to_contain_text("Recording")
    assert read()["paused"]
    expect(signer.button("Teach")).to_be_focused()
    expect(page.locator("#takes b")).to_have_text(WORD)
    page.emulate_media(color_scheme="dark")
    assert violations(signer) == []
    signer.press("Teach")
    expect(page.locator("#recorded .result")).to_contain_text("Taught.", timeout=90_000)
    page.keyboard.press("Escape")
    expect(signer.button("Pause")).to_be_visible()
    expect(page.locator("#letter")).to_have_text(WORD)

    page.reload()
    signer.press("Settings")
    expect(chooser.locator(":checked")).to_have_text("Your own ASL-DIGITS")
    page.keyboard.press("Escape")
    expect(page.locator("#other-alphabet")).to_contain_text("reading ASL-DIGITS")
    signer.press("Teach it")
    signer.press("Delete all")
    signer.press("Delete them")
    expect(page.locator("#takes li")).to_have_count(0)
    assert read("/takes") == {"signs": [], "base": None, "alphabet": None}
    assert read()["alphabet"] == "asl-digits"


def test_a_stopped_take_is_dropped_and_a_closed_tab_ends_the_pause(signer, chain, visit):
    page, read = signer.page, stored(signer, chain)
    signer.press("Teach it")
    page.get_by_role("checkbox", name="M", exact=True).check()
    signer.press("Record")
    expect(page.locator("#lesson-cue")).to_contain_text("Recording")
    signer.press("Stop")
    expect(page.locator("#signs .result")).to_contain_text("take of M was dropped")
    assert read("/takes")["signs"] == []
    signer.press("Record")
    expect(page.locator("#lesson #picture")).to_be_visible()
    assert read()["paused"]
    other = visit("/page/logo.svg", beside=signer)
    page.close()
    other.until(lambda: not read()["paused"])


def test_axe_finds_nothing_in_a_lesson_and_one_s_own_pause_stays(signer, chain, violations):
    page = signer.page
    signer.press("Pause")
    expect(signer.button("Resume")).to_be_visible()
    signer.press("Teach it")
    page.get_by_role("checkbox", name="S", exact=True).check()
    signer.press("Record")
    expect(page.locator("#lesson").get_by_alt_text("handshape for S")).to_be_visible()
    assert violations(signer) == []
    page.keyboard.press("Escape")
    page.reload()
    expect(page.locator("#letter")).to_have_text("S")
    assert stored(signer, chain)()["paused"]
