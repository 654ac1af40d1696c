import numpy as np
import pytest
from msgspec.structs import asdict

from signwire.messages import Revision
from signwire_censor.broadcast import Broadcast
from tests.standins.words import word


class Screen:
    def write(self, image, time):
        self.has_caption = bool(image.any())


@pytest.mark.parametrize(
    ("words", "after_s", "shown"),
    [
        ([word("cat")], 1, True),
        ([word("cat")], 9, False),
        ([word("cat", held=True)], 1, False),
        ([word("cat", unsure=True)], 1, False),
        ([Revision(**asdict(word("cat")), speak=False)], 1, False),
        ([word("cat"), word("", id="cat", deleted=True)], 1, False),
    ],
)
def test_captions_show_what_was_lately_spoken(words, after_s, shown):
    broadcast, frame = (
        Broadcast("a", screen := Screen(), captions=True),
        np.zeros((90, 160, 3), np.uint8),
    )
    for heard in words:
        broadcast.hear(heard, 100)
    broadcast.write(frame, 0, 100 + after_s)
    assert (screen.has_caption, frame.any()) == (shown, False)
