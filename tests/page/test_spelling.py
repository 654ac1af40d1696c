import base64
import io
import re

import av
import cv2
import numpy as np
from playwright.sync_api import expect

from tests.page.tabs import film
from tests.standins.commands import commands
from tests.standins.gateway import site_of


def test_a_spelled_word_is_shown_and_its_sound_played_once(visit):
    tab = visit(camera=True)
    page = tab.page
    expect(page.locator("#letter")).not_to_be_empty()
    word_id = tab.word("dog", "Spoken").get_attribute("value")
    expect(page.get_by_role("log")).to_contain_text("dog: Spoken")
    expect(tab.curtain).to_have_count(0)
    assert page.locator("video:visible").count() == 0, "the raw camera must never be shown"

    (sound,) = [sound for sound in tab.got("sound") if sound["word_id"] == word_id]
    with av.open(io.BytesIO(base64.b64decode(sound["mp3"]))) as file:
        samples = np.concatenate([frame.to_ndarray()[0] for frame in file.decode(audio=0)])
    assert np.abs(samples).max() > 0.1
    played = {"topic": "played", "word_id": word_id, "revision": 0, "problem": None}
    assert tab.sent.count(played) == 1

    tab.press("Pause")
    expect(page.locator("#hint")).to_contain_text("Paused")
    tab.press("Resume")
    expect(page.locator("#hint")).to_have_text("No hand in view")
    tab.press("Turn the camera off")
    expect(tab.curtain).to_contain_text("The camera is off")
    tab.until(lambda: {"topic": "end"} in tab.sent)


def test_only_the_preview_is_mirrored(signer):
    def caption_side(encoded):
        """The rendered hand's caption is in the camera's top left corner."""
        grey = cv2.imdecode(np.frombuffer(base64.b64decode(encoded), np.uint8), 0)
        return "left" if grey[:20, :80].std() > grey[:20, -80:].std() + 5 else "other"

    signer.until(lambda: any(caption_side(v["pixels"]) == "left" for v in signer.got("video")[-1:]))
    mirror = "canvas => canvas.getContext('2d').getTransform().a"
    assert signer.page.locator("#picture").evaluate(mirror) == -1


def test_two_browsers_at_once_never_see_each_other_s_words(visit, chromium, tmp_path):
    other = chromium(film("cow", tmp_path / "cow.y4m"))
    tabs = {"dog": visit(camera=True), "cow": visit(camera=True, browser=other)}
    for text, tab in tabs.items():
        tab.word(text, "Spoken")
    sessions = [{m["session"] for m in tab.received if "session" in m} for tab in tabs.values()]
    assert [len(names) for names in sessions] == [1, 1]
    assert sessions[0] != sessions[1]
    for tab, theirs in zip(tabs.values(), reversed(tabs), strict=True):
        assert theirs not in tab.words.all_inner_texts()
        assert theirs not in [message.get("text") for message in tab.received]
    other.close()


def test_a_word_waits_to_be_confirmed_and_another_reading_can_be_taken(visit):
    tab = visit(camera=True)
    tab.press("Settings")
    tab.page.get_by_label("confirm each word").check()
    tab.press("Close")
    waiting = tab.word("dog", "Waiting for you to confirm")
    tab.press("Pause")
    waiting.click()
    expect(tab.outcome).to_have_text("Waiting for you to confirm: “dog”")
    held = next(word for word in tab.got("word") if word["held"] and word["text"] == "dog")
    assert held["id"] not in [sound["word_id"] for sound in tab.got("sound")]

    word = tab.page.locator(f"#words [value='{held['id']}']")
    tab.press("Say it")
    expect(word).to_have_accessible_name("dog: Spoken")
    word.click()
    other = held["alternatives"][0]
    tab.press(f"Change to {other}")
    expect(word).to_have_accessible_name(f"{other}: Spoken")
    tab.page.get_by_role("button", name=re.compile(r"Change to dog\b")).click()
    expect(word).to_have_text("dog")


def test_a_source_that_signwire_opened_is_shown_to_its_end(settings, visit, tmp_path):
    clip = film("dog", tmp_path / "clip.y4m")
    with commands(settings, tmp_path) as signwire:
        # With a screen, a file waits for the page that is to show it.
        command = signwire("run", "--source", clip, BROWSER="true", WAYLAND_DISPLAY="any")
        tab = visit(site_of(signwire, command).address, camera=True)
        expect(tab.words.last).to_have_text("dog")
        assert tab.got("video")
        assert tab.button("Turn the camera off").count() == 0
        tab.until(lambda: command.process.poll() is not None)
        expect(tab.button("Pause")).to_be_disabled()
        expect(tab.curtain).to_contain_text("The video has ended")
    with tab.page.expect_download() as download:
        tab.press("Save")
    assert download.value.path().read_text() == "dog\n"
