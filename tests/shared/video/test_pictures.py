import numpy as np
import PIL.Image
import pytest
from PIL.ExifTags import Base

from signwire.errors import SignwireError
from signwire.messages import MAX_SIDE_PX
from signwire.video.pictures import read_picture
from tests.standins.footage import cut


@pytest.mark.parametrize(
    ("mode", "colour", "bgr"),
    [
        ("RGB", (10, 20, 30), (30, 20, 10)),
        ("L", 90, (90, 90, 90)),
        ("I;16", 90 * 257, (90, 90, 90)),
        ("P", (10, 20, 30), (30, 20, 10)),
        ("RGBA", (10, 20, 30, 255), (30, 20, 10)),
        ("RGBA", (10, 20, 30, 0), (255, 255, 255)),
    ],
)
def test_every_kind_of_pixel_comes_as_blue_green_red(tmp_path, mode, colour, bgr):
    path = tmp_path / "café 手.png"
    PIL.Image.new(mode, (5, 3), colour).save(path)
    image = read_picture(path)
    np.testing.assert_array_equal(image, np.full((3, 5, 3), bgr, np.uint8), strict=True)
    assert image.flags.c_contiguous
    assert image.flags.writeable


@pytest.mark.parametrize("tag", [Base.Make, Base.ResolutionUnit], ids=["sound", "mistyped"])
def test_a_photograph_is_turned_upright_whatever_its_other_tags(tmp_path, tag):
    stored = np.zeros((16, 32, 3), np.uint8)
    stored[:8, :8] = 255
    exif = PIL.Image.Exif()
    exif[Base.Orientation] = 6  # A quarter turn clockwise.
    exif[Base.Make] = "Camera"
    tags = exif.tobytes().replace(Base.Make.to_bytes(2), tag.to_bytes(2))
    PIL.Image.fromarray(stored).save(tmp_path / "a.jpg", exif=tags)
    assert np.array_equal(read_picture(tmp_path / "a.jpg") > 127, np.rot90(stored, -1) > 127)


def blanked(path):
    PIL.Image.effect_noise((64, 64), 50).save(path)
    header, box, pixels = path.read_bytes().partition(b"mdat")
    path.write_bytes(header + box + bytes(len(pixels)))


def truncated(path):
    PIL.Image.effect_noise((64, 64), 50).save(path)
    cut(path)


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.png", lambda path: None, "No such file"),
        ("a.png", lambda path: path.touch(), "is empty"),
        ("a.png", lambda path: path.write_text("Dear reader"), "is not a picture"),
        ("a.png", truncated, "is truncated"),
        ("a.jpg", truncated, "is truncated"),
        ("a.webp", truncated, "is truncated"),
        ("a.avif", blanked, "damaged"),
        ("a.png", lambda path: PIL.Image.new("1", (MAX_SIDE_PX + 1, 1)).save(path), "too large"),
        ("a.ppm", lambda path: path.write_text("P6 50000 50000 255\n"), "too large"),
    ],
)
def test_a_bad_picture_is_refused_by_name_and_cause(tmp_path, capfd, name, make, cause):
    make(tmp_path / name)
    with pytest.raises(SignwireError, match=rf"\A.*{name}.*{cause}.*\Z"):
        read_picture(tmp_path / name)
    assert capfd.readouterr().err == ""
