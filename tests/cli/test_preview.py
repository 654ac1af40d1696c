import numpy as np
import pytest

from signwire.messages import Frame, Speech
from signwire_cli.preview import Scene

HEADER = {"session": "a", "stream": 0, "seq": 0, "time": 0}


@pytest.mark.parametrize("mirrored", [False, True])
def test_only_the_picture_is_mirrored(mirrored):
    scene, picture = Scene(mirrored), np.zeros((56, 80, 3), np.uint8)
    picture[:, :40] = 255
    scene.update(Frame(**HEADER, width=80, height=56, pixels=picture.reshape(-1).data))
    drawn = scene.draw()
    assert (drawn[100, 700, 0] == 255) == mirrored
    assert np.array_equal(drawn[560:], Scene(False).draw()[560:])


def test_failed_speech_looks_unlike_spoken_speech():
    def drawn(spoken):
        scene = Scene(False)
        scene.update(
            Speech(**HEADER, word_id="1", text="a", spoken=spoken, voice=None, problem="a")
        )
        return scene.draw()

    assert not np.array_equal(drawn(True), drawn(False))
