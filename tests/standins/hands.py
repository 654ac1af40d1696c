"""The rendered hand's true landmarks, for tests that need no pixels."""

import numpy as np

from signwire.hands.rendering import Footage, handshape


def moments(timeline, fps=30, speed=1.0, *, left_handed=False, beside=None):
    """What a perfect tracker would report. `beside(time)` may give a second hand's landmarks."""
    footage = Footage(timeline, fps=fps)
    for index in range(int(len(footage) / speed)):
        time, hands = index / fps, []
        if pose := timeline.at(time * speed).pose:
            landmarks = footage.landmarks(pose)
            if landmarks[9, 1] < 480:
                hands.append(landmarks * [-1 if left_handed else 1, 1, 1])
        if beside and (other := beside(time)) is not None:
            hands.insert(0, other)
        yield time, hands


def still(name, x=0.0, y=0.0, palm=100.0):
    return handshape(name).landmarks() * palm + np.array([x, y, 0])
