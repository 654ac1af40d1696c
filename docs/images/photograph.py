"""Takes the picture of the real page: `python -m docs.images.photograph`. It needs Chromium."""

import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import expect, sync_playwright

from signwire.hands.rendering import Footage, Timeline
from signwire.settings import Settings
from tests.page.tabs import CAMERA_FPS, Tab, launch, write_film
from tests.standins.gateway import running

_LETTER_CAPTION = np.s_[36:90, :120]


def film(path: Path) -> Path:
    timeline = Timeline(1.5).drop(3)
    for word in ("nice", "to", "meet", "you"):
        timeline.spell(word).drop()
    frames = [frame.copy() for frame in Footage(timeline.spell("emily").show("y", 8), CAMERA_FPS)]
    for frame in frames:
        frame[_LETTER_CAPTION] = frame[0, 0]
    return write_film([frame[:, ::-1] for frame in frames], path)  # The page mirrors it back.


def photograph(folder: Path) -> None:
    camera = film(folder / "camera.y4m")
    with running(Settings.load(), folder) as site, sync_playwright() as playwright:
        context = launch(playwright, camera).new_context(
            permissions=["camera"], viewport={"width": 1200, "height": 612}, device_scale_factor=1.5
        )
        page = Tab(context, site.address).page
        page.get_by_text("Transcript", exact=True).click()  # So that it may play sound.
        expect(page.locator("#draft")).to_have_text("emily", timeout=60_000)
        page.screenshot(path=Path(__file__).with_name("page.png"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        photograph(Path(scratch))
