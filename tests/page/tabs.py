"""Real Chromium on the real page. A rendered clip stands in for the camera."""

import json
import shutil
import time

import cv2
import pytest

from signwire.hands.rendering import Footage, Timeline, spell

CAMERA_FPS, _CAMERA_SIZE = 12, (320, 240)
_FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
    # No one sees the address bar, whose pop-ups are over half the cost of a new window.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup",
    "--host-resolver-rules=MAP signwire.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--autoplay-policy=document-user-activation-required",  # As in a browser with a window.
]


def launch(playwright, camera=None):
    """`camera` is a Y4M file, which Chromium plays in a loop."""
    program = shutil.which("chromium") or shutil.which("google-chrome")
    if not program:
        pytest.skip("chromium is not installed")
    fake = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={camera}"]
    return playwright.chromium.launch(
        executable_path=program, args=[*_FLAGS, *(fake if camera else [])]
    )


def film(text, path):
    """The hand spells `text` after a second of empty picture, in which the page can connect."""
    frames = list(spell(text, fps=CAMERA_FPS, letters_per_s=2, size=_CAMERA_SIZE))
    return write_film([frames[0]] * CAMERA_FPS + frames, path)


def film_held(letter, path):
    """The hand holds `letter`, and never drops."""
    footage = Footage(Timeline().show(letter, 3), fps=1, size=_CAMERA_SIZE)
    return write_film([list(footage)[2]] * CAMERA_FPS, path)


def write_film(frames, path):
    height, width = frames[0].shape[:2]
    with path.open("wb") as file:
        file.write(f"YUV4MPEG2 W{width} H{height} F{CAMERA_FPS}:1 Ip A1:1 C420\n".encode())
        for frame in frames:
            file.write(b"FRAME\n" + cv2.cvtColor(frame, cv2.COLOR_BGR2YUV_I420).tobytes())
    return path


class Tab:
    """A page, with what crossed its WebSocket and the faults that its scripts had."""

    def __init__(self, context, address):
        self.page = context.new_page()
        self.received, self.sent, self.faults, self._failed = [], [], [], []
        self.page.on("websocket", self._listen)
        self.page.on("pageerror", lambda error: self.faults.append(error.stack))
        self.page.on("console", self._note_policy_breach)
        self.page.on("requestfailed", lambda request: self._failed.append(request.failure))
        self.page.goto(address)
        self.words = self.page.locator("#words button")
        self.outcome = self.page.locator("#outcome")
        self.curtain = self.page.locator("#curtain:visible")

    def _listen(self, socket):
        socket.on("framereceived", lambda text: self.received.append(json.loads(text)))
        socket.on(
            "framesent", lambda text: isinstance(text, str) and self.sent.append(json.loads(text))
        )

    def _note_policy_breach(self, message):
        if "Content Security Policy" in message.text:
            self.faults.append(message.text)

    def got(self, topic):
        return [message for message in self.received if message["topic"] == topic]

    def until(self, condition, timeout_s=30):
        """Waits without running a script in the page, which would count as a click."""
        deadline = time.monotonic() + timeout_s
        while not (result := condition()):
            assert time.monotonic() < deadline, f"it never held. Failed requests: {self._failed}"
            self.page.wait_for_timeout(50)
        return result

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.button(name).click()

    def word(self, text, outcome):
        """The first such word. A busy machine may drop a letter, so the camera spells it again."""
        self.button(f"{text}: {outcome}").first.wait_for()
        return self.button(f"{text}: {outcome}").first

    def type_line(self, text):
        self.page.get_by_label("A line to be spoken").fill(text)
        self.press("Say")
        self.words.filter(has_text=text).last.wait_for()
