"""The rendered hand's true landmarks, for tests that need no pixels."""

import numpy as np

from signwire.hands.rendering import Footage, handshape
from signwire.recordings import Take, stack_hands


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


def take_of(label, timed, signer="me"):
    """A take at 30 frames a second, from `moments` or the like."""
    return Take(stack_hands([hands for _, hands in timed]), label, signer, 30)


def held(*hands, seconds=1.0):
    """Moments of hands that keep still but for a tracker's jitter."""
    rng = np.random.default_rng(0)
    for index in range(round(seconds * 30)):
        yield index / 30, [hand + rng.normal(0, 0.7, hand.shape) for hand in hands]
