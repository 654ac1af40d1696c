"""The rendered hand, for the page's chart and its text-to-fingerspelling."""

import asyncio
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from signwire_gateway.limits import LIMITS, BusyError, check_length

_SIZE, _FPS = (400, 400), 20
_MOST_WAITING = 3


class Drawings:
    """It draws away from the thread that serves. OpenCV loads on first use."""

    def __init__(self) -> None:
        self._letters, self._videos = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._videos_waiting = 0

    async def letter(self, letter: str) -> bytes:
        return await asyncio.wrap_future(self._letters.submit(_letter_png, letter))

    async def spelling(self, text: str, pace: float, left_handed: bool) -> bytes:
        check_length(text, LIMITS.spelling_characters)
        if self._videos_waiting >= _MOST_WAITING:
            raise BusyError("The hand is busy spelling other texts. Try again in a moment")
        self._videos_waiting += 1
        try:
            return await asyncio.wrap_future(self._videos.submit(_mp4, text, pace, left_handed))
        finally:
            self._videos_waiting -= 1


@cache
def _letter_png(letter: str) -> bytes:
    import cv2

    from signwire.hands.rendering.chart import chart_picture

    cv2.setNumThreads(1)
    return cv2.imencode(".png", chart_picture(letter))[1].tobytes()


def _mp4(text: str, pace: float, left_handed: bool) -> bytes:
    from signwire.hands.rendering import spell
    from signwire.video.writing import write_video

    footage = spell(text, fps=_FPS, letters_per_s=pace, size=_SIZE, left_handed=left_handed)
    with tempfile.TemporaryDirectory(prefix="signwire-") as folder:
        path = Path(folder, "spelling.mp4")
        write_video(path, footage, _FPS)
        return path.read_bytes()
