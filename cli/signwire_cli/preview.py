"""A window with the picture, the tracked hands, the draft and the last words."""

import logging
import os
import sys
from collections import deque

import cv2
import numpy as np

from signwire.arrays import Image
from signwire.hands.geometry import PARENTS
from signwire.messages import Draft, Frame, Hand, Hands, Message, Speech, State, Word
from signwire.video.frames import image_of
from signwire_capture.camera import is_camera
from signwire_cli.output import shown

_TITLE = "Signwire"
_WIDTH_PX, _HEIGHT_PX, _PANEL_PX = 800, 560, 120
_WORDS_SHOWN = 5
_WHITE, _GREY, _GREEN, _AMBER = (255, 255, 255), (170, 170, 170), (120, 230, 90), (60, 190, 255)
_ESCAPE = 27


class Scene:
    """What the window shows, apart from the window."""

    def __init__(self, mirrored: bool) -> None:
        self.paused = False
        self._mirrored = mirrored
        self._frame: Frame | None = None
        self._hands: list[Hand] = []
        self._words: deque[str] = deque(maxlen=_WORDS_SHOWN)
        self._draft = self._speech = ""

    def update(self, message: Message) -> None:
        match message:
            case Frame():
                self._frame = message
            case Hands():
                self._hands = message.hands
            case Draft():
                self._draft = message.text
            case Word():
                self._words.append(shown(message))
            case Speech(spoken=True):
                self._speech = f"Spoken: {message.text}"
            case Speech():
                self._speech = f"Not spoken: {message.problem}"
            case State():
                self.paused = message.paused

    def draw(self) -> Image:
        canvas = np.full((_HEIGHT_PX + _PANEL_PX, _WIDTH_PX, 3), 24, np.uint8)
        if self._frame:
            picture = self._picture(self._frame)
            height, width = picture.shape[:2]
            top, left = (_HEIGHT_PX - height) // 2, (_WIDTH_PX - width) // 2
            canvas[top : top + height, left : left + width] = picture
        draft = "Paused" if self.paused else self._draft.upper()
        lines = [
            (draft, 38, 1.1, _AMBER if self.paused else _GREEN),
            (" ".join(self._words), 76, 1.0, _WHITE),
            (self._speech or "Space pauses. Esc quits.", 106, 0.55, _GREY),
        ]
        for text, y, scale, colour in lines:
            origin = 16, _HEIGHT_PX + y
            cv2.putText(
                canvas, text, origin, cv2.FONT_HERSHEY_SIMPLEX, scale, colour, 1, cv2.LINE_AA
            )
        return canvas

    def _picture(self, frame: Frame) -> Image:
        scale = min(_WIDTH_PX / frame.width, _HEIGHT_PX / frame.height)
        size = max(1, int(frame.width * scale)), max(1, int(frame.height * scale))
        picture = cv2.resize(image_of(frame), size)
        for hand in self._hands:
            if hand.landmarks:
                points = (np.array(hand.landmarks)[:, :2] * scale).astype(np.int32)
                bones = list(np.stack([points[PARENTS], points[1:]], axis=1))
                cv2.polylines(picture, bones, False, _GREEN, 2, cv2.LINE_AA)
        return np.asarray(picture[:, ::-1] if self._mirrored else picture, np.uint8)


class Preview(Scene):
    def show(self) -> bool | None:
        """Redraws. Returns whether to pause, if the user has just asked for a change."""
        cv2.imshow(_TITLE, self.draw())
        key = cv2.waitKey(1)
        if key in (_ESCAPE, ord("q")) or cv2.getWindowProperty(_TITLE, cv2.WND_PROP_VISIBLE) == 0:
            raise KeyboardInterrupt
        return not self.paused if key == ord(" ") else None

    def close(self) -> None:
        cv2.destroyAllWindows()


def open_preview(source: str) -> Preview | None:
    # With no display to open, OpenCV's Qt aborts the process.
    if sys.platform == "linux" and not os.getenv("DISPLAY"):
        logging.getLogger(__name__).warning("There is no display, so no window is shown.")
        return None
    cv2.namedWindow(_TITLE, cv2.WINDOW_AUTOSIZE | cv2.WINDOW_GUI_NORMAL)
    return Preview(mirrored=is_camera(source))
