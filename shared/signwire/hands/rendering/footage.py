"""A timeline as the frames of a video, each captioned and drawn only when it is asked for."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from signwire.arrays import Floats, Image
from signwire.errors import SignwireError
from signwire.hands.rendering.choreography import Moment, Timeline
from signwire.hands.rendering.drawing import draw_hand
from signwire.hands.rendering.skeleton import Pose

DEFAULT_FPS = 30
DEFAULT_SIZE = (640, 480)
BACKGROUND = (92, 74, 58)  # Slate blue, far from any skin.
INK = (235, 228, 220)

_MAX_FPS = 240
_MIN_SIDE_PX, _MAX_SIDE_PX = 64, 4096
# The picture is at least this many palms each way, so that every letter and slide fits.
_STAGE_PALMS = 3.7


@dataclass(frozen=True)
class Footage:
    """Its frames are read-only, since a hand that holds still yields one array many times."""

    timeline: Timeline
    fps: float = DEFAULT_FPS
    size: tuple[int, int] = DEFAULT_SIZE  # Width and height.
    left_handed: bool = False

    def __post_init__(self) -> None:
        if not 1 <= self.fps <= _MAX_FPS:
            raise SignwireError(f"The frame rate must be from 1 to {_MAX_FPS}, not {self.fps:g}")
        if not all(_MIN_SIDE_PX <= side <= _MAX_SIDE_PX for side in self.size):
            raise SignwireError(
                f"The picture's sides must be from {_MIN_SIDE_PX} to {_MAX_SIDE_PX} pixels, "
                f"not {self.size[0]}x{self.size[1]}"
            )

    def __len__(self) -> int:
        return math.ceil(self.timeline.seconds * self.fps)

    def __iter__(self) -> Iterator[Image]:
        return self.frames(range(len(self)))

    def frames(self, numbers: range) -> Iterator[Image]:
        width, height = self.size
        blank = np.full((height, width, 3), BACKGROUND, np.uint8)
        shown, frame = None, blank
        for index in numbers:
            moment = self.timeline.at(index / self.fps)
            if moment != shown:
                shown, frame = moment, self._draw(moment, blank.copy())
                frame.flags.writeable = False
            yield frame

    def landmarks(self, pose: Pose) -> Floats:
        """Where a pose is drawn: (21, 3) in pixels."""
        width, height = self.size
        palm = min(self.size) / _STAGE_PALMS
        # In a tall picture the stage is at the bottom, where the forearm enters.
        centre = np.array([width / 2, height - min(self.size) / 2, 0])
        scale = np.array([-palm if self.left_handed else palm, palm, palm])
        landmarks: Floats = centre + pose.landmarks() * scale
        return landmarks

    def _draw(self, moment: Moment, frame: Image) -> Image:
        if moment.pose is not None:
            draw_hand(frame, self.landmarks(moment.pose))
        scale = min(self.size) / DEFAULT_SIZE[1]
        for text, baseline, height in (("rendered hand", 28, 0.55), (moment.caption, 72, 1.3)):
            origin = round(16 * scale), round(baseline * scale)
            font = cv2.FONT_HERSHEY_SIMPLEX
            cv2.putText(frame, text, origin, font, height * scale, INK, 1, cv2.LINE_AA)
        return frame
