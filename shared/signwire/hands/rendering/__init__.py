"""A rendered hand that fingerspells. See docs/rendered-hand.md."""

from signwire.hands.rendering.choreography import DEFAULT_LETTERS_PER_S, Timeline
from signwire.hands.rendering.drawing import draw_hand
from signwire.hands.rendering.footage import Footage
from signwire.hands.rendering.handshapes import handshape
from signwire.hands.rendering.skeleton import Pose
from signwire.hands.rendering.spelling import spell, words_of

__all__ = [
    "DEFAULT_LETTERS_PER_S",
    "Footage",
    "Pose",
    "Timeline",
    "draw_hand",
    "handshape",
    "spell",
    "words_of",
]
