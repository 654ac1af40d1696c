import cv2
import numpy as np
import requests
from playwright.sync_api import expect


def test_captions_follow_the_transcript_on_a_clear_background(tab, visit):
    tab.press("Settings")
    obs = visit(tab.page.get_by_label("Captions on a clear background").input_value())
    tab.press("Close")
    obs.until(lambda: obs.got("state"))
    captions = obs.page.get_by_role("log")
    tab.type_line("<b>on</b>")
    tab.type_line("air")
    expect(captions).to_have_text("<b>on</b> air")
    tab.press("Delete the word")
    expect(captions).to_have_text("<b>on</b>")

    shot = np.frombuffer(obs.page.screenshot(omit_background=True), np.uint8)
    opacity = cv2.imdecode(shot, cv2.IMREAD_UNCHANGED)[..., 3]
    assert 0 < np.count_nonzero(opacity) < opacity.size / 10
    assert obs.got("sound") == []


def test_captions_with_the_wrong_token_say_so(tab, visit):
    obs = visit(f"/captions?session={tab.got('state')[0]['session']}&token=wrong")
    expect(obs.page.get_by_role("alert")).to_contain_text("token")


def test_the_video_address_in_settings_gives_pictures(visit):
    tab = visit(camera=True)
    tab.press("Settings")
    address = tab.page.get_by_label("Video, as MJPEG").input_value()
    with requests.get(address, stream=True, timeout=30) as stream:
        assert b"\xff\xd8\xff" in stream.raw.read(1000)
