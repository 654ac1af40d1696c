"""Makes a take out of the messages that came while a sign was recorded."""

from collections.abc import Iterable

import cv2
import numpy as np

from signwire.collecting.recorder import Recorder
from signwire.messages import Hands, Video
from signwire.packs.cropping import crop_of


def recorder_of(
    heard: Iterable[Hands | Video], label: str, moving: bool, hand_count: int
) -> Recorder:
    recorder = Recorder(label, "", moving)
    for message in heard:
        hands = [np.array(hand.landmarks) for hand in message.hands if hand.landmarks]
        crop = None
        if hands and isinstance(message, Video):
            flags = cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION
            image = cv2.imdecode(np.frombuffer(message.pixels, np.uint8), flags)
            crop = crop_of(np.asarray(image, np.uint8), hands, hand_count)
        recorder.add(message.stream + message.time, hands, crop)
    return recorder
