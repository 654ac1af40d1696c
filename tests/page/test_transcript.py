import json

import requests
from playwright.sync_api import expect


def test_a_word_is_edited_repeated_and_deleted_and_a_reload_keeps_the_result(tab):
    for text in ("one", "two", "ten"):
        tab.type_line(text)
    tab.press("Edit the word")
    tab.page.keyboard.type("three\n")
    expect(tab.outcome).to_have_text("Spoken: “three”")
    tab.press("Repeat")
    tab.until(lambda: [sound["text"] for sound in tab.got("sound")].count("three") == 2)
    tab.words.first.click()
    tab.press("Delete the word")
    expect(tab.words).to_have_text(["two", "three"])
    tab.page.reload()
    expect(tab.words).to_have_text(["two", "three"])
    expect(tab.words.first).to_have_accessible_name("two: Spoken")


def test_the_keyboard_moves_among_words_which_are_one_tab_stop(tab):
    for text in ("a", "b", "c"):
        tab.type_line(text)
    tab.button("Erase").focus()
    for key, text in [("Tab", "c"), ("Home", "a"), ("ArrowRight", "b")]:
        tab.page.keyboard.press(key)
        expect(tab.words.filter(has_text=text)).to_be_focused()
        expect(tab.outcome).to_contain_text(f"“{text}”")
    tab.page.keyboard.press("Tab")
    expect(tab.button("Repeat")).to_be_focused()


def test_typed_text_stays_text_and_is_saved_and_erased(tab):
    line = '<img src=x onerror="alert(1)"> &amp; Zoë'
    tab.type_line(line)
    expect(tab.words).to_have_text([line])
    assert tab.page.locator("main img").count() == 0
    with tab.page.expect_download() as download:
        tab.press("Save")
    assert download.value.path().read_text("utf-8").strip() == line

    tab.press("Erase")
    tab.press("Erase it")
    expect(tab.words).to_have_count(0)
    tab.page.reload()
    tab.until(lambda: len(tab.got("state")) > 1)
    tab.type_line("anew")
    expect(tab.words).to_have_text(["anew"])


def test_a_line_that_is_too_long_is_refused_and_not_lost(tab):
    box = tab.page.get_by_label("A line to be spoken")
    box.fill("long " * 200)
    tab.press("Say")
    expect(tab.page.get_by_role("alert")).to_contain_text("characters")
    expect(box).to_have_value("long " * 200)


def test_a_word_that_is_late_or_that_the_voice_never_answers_is_marked_not_spoken(tab):
    """The test comes between the page and the gateway, and loses every sound on the way."""

    def relay(to_page):
        def pass_on(text):
            message = json.loads(text)
            if message["topic"] != "sound":
                to_page.send(json.dumps(message | {"late": message.get("text") == "tardy"}))

        to_page.connect_to_server().on_message(pass_on)

    tab.page.route_web_socket("**/stream?*", relay)
    with tab.page.expect_response("**/transcript"):
        tab.page.reload()
    tab.type_line("tardy")
    expect(tab.outcome).to_have_text("Not spoken: “tardy”. It came too late to be spoken")
    tab.type_line("lost")
    expect(tab.outcome).to_have_text("Not spoken: “lost”. No sound came for it")
    expect(tab.page.get_by_role("log")).to_contain_text("lost: Not spoken")
    expect(tab.button("Say it")).to_be_visible()


def test_blocked_sound_is_shown_and_one_press_says_what_was_missed(tab):
    with tab.page.expect_request("**/transcript") as fetched:
        tab.page.reload()
    own = {"Authorization": fetched.value.headers["authorization"]}
    words = fetched.value.url.replace("/transcript", "/words")
    requests.post(words, json={"text": "hello"}, headers=own, timeout=30).raise_for_status()
    assert not tab.until(lambda: tab.got("speech"))[0]["spoken"]
    expect(tab.words).to_have_accessible_name("hello: Not spoken")
    tab.press("Turn on sound")
    expect(tab.words).to_have_accessible_name("hello: Spoken")
    expect(tab.page.get_by_role("alert")).to_have_count(0)
