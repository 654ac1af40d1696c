"""Makes what goes out of a frame that the delay has released."""

from functools import cached_property

import cv2
import numpy as np

from signwire.arrays import Image
from signwire.messages import Hand, Video
from signwire.settings import CoverStyle
from signwire.video.frames import image_of
from signwire_censor.delay import Release
from signwire_censor.painting import obscured, painted

# A page shows no more than this, and a larger picture only costs time.
_PAGE_SIDE_PX = 1280
_JPEG_QUALITY = 80


class Outgoing:
    """It decodes and paints only if someone wants the picture."""

    def __init__(self, release: Release, style: CoverStyle) -> None:
        self._release, self._style = release, style

    @cached_property
    def image(self) -> Image:
        frame = self._release.frame
        return obscured(frame.width, frame.height) if self._painted is None else self._painted

    @cached_property
    def _painted(self) -> Image | None:
        covering = self._release.covering
        if covering is None or (image := image_of(self._release.frame)) is None:
            return None
        return painted(image, covering, self._style)

    def video(self) -> Video:
        frame, covering = self._release.frame, self._release.covering
        hidden = False
        if frame.jpeg and covering is not None and not covering:
            scale, size, pixels = 1.0, (frame.width, frame.height), bytes(frame.pixels)
        else:
            hidden = self._painted is None
            scale = min(1.0, _PAGE_SIDE_PX / max(frame.width, frame.height))
            size = max(1, round(frame.width * scale)), max(1, round(frame.height * scale))
            small = self.image if scale == 1 else cv2.resize(self.image, size)
            quality = cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY
            pixels = cv2.imencode(".jpg", small, quality)[1].tobytes()
        return Video(
            **frame.header(),
            width=size[0],
            height=size[1],
            pixels=pixels,
            hands=[_scaled(hand, scale) for hand in self._release.hands],
            obscured=hidden,
        )


def _scaled(hand: Hand, scale: float) -> Hand:
    box, landmarks = ((np.array(x) * scale).round(1).tolist() for x in (hand.box, hand.landmarks))
    return Hand(id=hand.id, box=box, landmarks=landmarks)
