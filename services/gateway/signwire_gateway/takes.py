"""Makes a take out of the messages that came while a sign was recorded."""

from collections.abc import Iterable

import numpy as np

from signwire.collecting.recorder import Recorder
from signwire.messages import Hands, Video
from signwire.packs.cropping import crop_of
from signwire.video.frames import image_of


def recorder_of(
    heard: Iterable[Hands | Video], label: str, moving: bool, hand_count: int
) -> Recorder:
    recorder = Recorder(label, "", moving)
    for message in heard:
        hands = [np.array(hand.landmarks) for hand in message.hands if hand.landmarks]
        image = image_of(message) if hands and isinstance(message, Video) else None
        crop = None if image is None else crop_of(image, hands, hand_count)
        recorder.add(message.stream + message.time, hands, crop)
    return recorder
