"""Rendered scenes in which a hand makes the gesture, each with where its finger truly is."""

from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np

from signwire.hands.rendering import Timeline, draw_hand, handshape
from signwire.hands.rendering.footage import BACKGROUND
from signwire.messages import Frame

WIDTH, HEIGHT, PALM_PX = 480, 270, 42


def rude(twist=180, roll=0, thumb="s"):
    joints = handshape("s").joints.copy()
    joints[0], joints[2] = handshape(thumb).joints[0], [3, 0, 0, 3, 3]
    return replace(handshape("s"), joints=joints, turn=np.array([twist, 0.0, roll]))


def placed(pose, x, y):
    """Its landmarks, with the middle knuckle at that pixel."""
    landmarks = pose.landmarks() * PALM_PX
    return landmarks - landmarks[9] + [x, y, 0]


@dataclass(frozen=True)
class Shot:
    time: float
    image: np.ndarray
    rude: np.ndarray | None
    harmless: list

    def frame(self, seq, session="local"):
        header = {"session": session, "stream": 1.0, "seq": seq, "time": self.time}
        return Frame(**header, width=WIDTH, height=HEIGHT, pixels=self.image.reshape(-1).data)

    def shows_the_gesture(self, output):
        """Whether any of the raised finger, above its first joint, is still the colour of skin."""
        return self.rude is not None and _skin_along(self.rude[10:13], output).any()

    def hides_a_letter(self, output):
        return any(not _skin_along(hand, output, between=1).all() for hand in self.harmless)


def _skin_along(points, image, between=6):
    steps = np.linspace(0, 1, between, endpoint=False)[:, None, None]
    dots = (points[:-1, :2] + steps * np.diff(points[:, :2], axis=0)).reshape(-1, 2).astype(int)
    dots = dots[((dots >= 0) & (dots < (WIDTH, HEIGHT))).all(axis=1)]
    pixels = image[dots[:, 1], dots[:, 0]].astype(int)
    return pixels[:, 2] > pixels[:, 0] + 15


@cache
def _drawn(hands):
    image = np.full((HEIGHT, WIDTH, 3), BACKGROUND, np.uint8)
    for hand in hands:
        draw_hand(image, np.frombuffer(hand).reshape(21, 3))
    return image


def film(scene, fps, start, seconds=1.1):
    """The scene's gesture begins on frame `start`. A corner flickers, as a real room would."""
    shots = []
    for index in range(start + round(seconds * fps)):
        gesture, harmless = scene((index - start) / fps, fps)
        hands = [*harmless, *([] if gesture is None else [gesture])]
        image = _drawn(tuple(hand.round().tobytes() for hand in hands)).copy()
        cv2.rectangle(image, (0, 0), (40, 40), (40 * (index % 5), 90, 0), cv2.FILLED)
        shots.append(Shot(index / fps, image, gesture, harmless))
    return shots


def _three_frames(since, fps):
    return 0 <= round(since * fps) < 3


def sudden(since, fps):
    return placed(rude(), 240, 140) if 0 <= since < 0.5 else None, []


def three_frames(since, fps):
    return placed(rude(twist=0, roll=20, thumb="l"), 300, 130) if _three_frames(
        since, fps
    ) else None, []


def in_a_word(since, fps):
    """The hand that spells makes it for three frames."""
    if _three_frames(since, fps):
        return placed(rude(twist=0), 240, 140), []
    return None, [placed(handshape("b" if since < 0 else "y"), 240, 140)]


def sweep(since, fps):
    return placed(rude(roll=-15), -70 + 750 * since, 140) if 0 <= since < 0.85 else None, []


def at_the_edge(since, fps):
    return placed(rude(), WIDTH - 18, HEIGHT - 38) if 0 <= since < 0.5 else None, []


def rising(since, fps):
    """It comes up from below, finger first, and goes down again."""
    down = max(abs(since - 0.45) - 0.1, 0) * 560
    return placed(rude(), 240, 150 + down) if 0 <= since < 0.9 else None, []


def turning(since, fps):
    return placed(rude(twist=min(25 * since, 45)), 240, 140) if since >= 0 else None, []


def sinking(since, fps):
    """It is lowered until only the finger shows, and stays there."""
    return placed(rude(), 240, min(150 + 120 * since, HEIGHT + 5)) if since >= 0 else None, []


def creeping_in(since, fps):
    return placed(rude(), 240, max(HEIGHT + 45 - 80 * since, 150)) if since >= 0 else None, []


def second_hand(since, fps):
    pose = Timeline(3).spell("aboy").at(since + 0.9).pose or handshape("y")
    gesture = placed(rude(), 330, 140) if _three_frames(since, fps) else None
    return gesture, [placed(pose, 170, 140)]


def third_hand(since, fps):
    others = [placed(handshape("b"), 90, 140), placed(handshape("l"), 220, 140)]
    return placed(rude(roll=30), 390, 140) if _three_frames(since, fps) else None, others


SCENES = [sudden, three_frames, in_a_word, sweep, at_the_edge, rising, second_hand, third_hand]
