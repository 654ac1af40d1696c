import numpy as np
import pytest

from signwire_censor.captions import draw_captions


def captioned(text, width=640, height=480, shade=128):
    image = np.full((height, width, 3), shade, np.uint8)
    draw_captions(image, text)
    return image


@pytest.mark.parametrize(("width", "height"), [(320, 240), (720, 1280), (3840, 2160)])
@pytest.mark.parametrize("text", ["hello", "many words " * 50, "w" * 500])
def test_a_caption_is_light_on_dark_at_the_bottom_and_to_scale(width, height, text):
    image = captioned(text, width, height, 200)[..., 0]

    rows, columns = np.nonzero(image != 200)
    assert 0.8 * height < rows.min() < rows.max() < height - 1
    assert 0 < columns.min() < columns.max() < width - 1
    assert np.ptp(rows) / min(width, height) == pytest.approx(0.1, abs=0.02)
    assert (image.min(), image.max()) == (50, 255)


def test_a_long_text_keeps_its_end():
    middle = " word" * 20

    assert np.array_equal(captioned(f"one{middle} end"), captioned(f"two{middle} end"))
    assert not np.array_equal(captioned(f"{middle} one"), captioned(f"{middle} two"))


def test_each_accent_is_drawn_however_it_is_encoded():
    assert len({captioned(letter).tobytes() for letter in "eéèệễñłő?"}) == 9
    assert np.array_equal(captioned("e\N{COMBINING ACUTE ACCENT}"), captioned("é"))


@pytest.mark.parametrize(("text", "side"), [("", 480), (" \n", 480), ("hello", 8)])
def test_no_text_or_no_room_draws_nothing(text, side):
    assert (captioned(text, side, side) == 128).all()
