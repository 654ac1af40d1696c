import cv2
import numpy as np
import PIL.Image
import PIL.ImageCms
import pytest

from signwire.errors import SignwireError
from signwire.video.pictures import is_picture, read_picture, rewrite_picture
from signwire.video.reading import read_video
from signwire.video.targets import check_target, copy_name
from tests.standins.footage import number_of, numbered, write_clip

BOX = np.s_[8:24, 8:24]
PROFILE = PIL.ImageCms.ImageCmsProfile(PIL.ImageCms.createProfile("sRGB")).tobytes()


def noise(channels=3, dtype=np.uint8):
    shape = (40, 56, channels)
    return np.random.default_rng(0).integers(0, np.iinfo(dtype).max, shape, dtype).squeeze()


def saved(path, mode="RGB", **options):
    picture = PIL.Image.fromarray(noise(4 if "A" in mode else 3))
    (picture.quantize() if mode == "P" else picture.convert(mode)).save(path, **options)
    return path


def cover(source, target, shade=0):
    edited = read_picture(source)
    edited[BOX] = shade
    rewrite_picture(source, target, edited)
    return edited


def outside(pixels):
    pixels = np.array(pixels)
    pixels[BOX] = 0
    return pixels


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".webp", ".avif", ".gif", ".bmp", ".tif"])
def test_with_nothing_to_cover_the_pixels_are_kept(tmp_path, suffix):
    source = saved(tmp_path / f"a{suffix}")

    rewrite_picture(source, tmp_path / f"b{suffix}", None)
    rewrite_picture(source, tmp_path / "c.png", None)

    assert (tmp_path / f"b{suffix}").read_bytes() == source.read_bytes()
    assert np.array_equal(read_picture(tmp_path / "c.png"), read_picture(source))


@pytest.mark.parametrize(
    ("suffix", "mode", "options"),
    [
        *((".png", mode, {}) for mode in ("RGB", "RGBA", "L", "LA", "P", "1")),
        *((".tif", mode, {}) for mode in ("RGB", "RGBA", "CMYK")),
        (".png", "P", {"transparency": 3}),
        (".gif", "P", {}),
        (".gif", "P", {"transparency": 3}),
        (".webp", "RGBA", {"lossless": True}),
        (".bmp", "RGB", {}),
    ],
)
def test_a_cover_is_solid_and_changes_nothing_else(tmp_path, suffix, mode, options):
    source, target = saved(tmp_path / f"a{suffix}", mode, **options), tmp_path / f"b{suffix}"

    cover(source, target)

    with PIL.Image.open(source) as old, PIL.Image.open(target) as new:
        before, after = np.array(old.convert("RGBA")), np.array(new.convert("RGBA"))
    before[before[..., 3] == 0] = after[after[..., 3] == 0] = 0
    assert np.array_equal(outside(after), outside(before))
    ((*colour, alpha),) = np.unique(after[BOX].reshape(-1, 4), axis=0)
    assert max(colour) <= (40 if suffix == ".gif" else 0)
    assert alpha == 255


def test_a_cover_that_matches_the_picture_leaves_no_shape_in_its_alpha(tmp_path):
    pixels = np.full((40, 56, 4), (0, 0, 0, 255), np.uint8)
    pixels[10:22, 10:22, 3] = 0
    PIL.Image.fromarray(pixels).save(tmp_path / "a.png")

    cover(tmp_path / "a.png", tmp_path / "b.png", 255)

    assert cv2.imread(tmp_path / "b.png", cv2.IMREAD_UNCHANGED)[BOX].min() == 255


@pytest.mark.parametrize("suffix", [".png", ".tif"])
@pytest.mark.parametrize("channels", [1, 3, 4])
def test_sixteen_bits_are_kept(tmp_path, suffix, channels):
    pixels = noise(channels, np.uint16)
    cv2.imwrite(tmp_path / f"a{suffix}", pixels)

    cover(tmp_path / f"a{suffix}", tmp_path / f"b{suffix}")

    after = cv2.imread(tmp_path / f"b{suffix}", cv2.IMREAD_UNCHANGED)
    assert np.array_equal(outside(after), outside(pixels))
    assert not read_picture(tmp_path / f"b{suffix}")[BOX].any()


def test_sixteen_bit_colour_keeps_its_profile(tmp_path):
    tags = [cv2.IMAGE_METADATA_ICCP], [np.frombuffer(PROFILE, np.uint8)]
    cv2.imwriteWithMetadata(tmp_path / "a.png", noise(3, np.uint16), *tags)

    cover(tmp_path / "a.png", tmp_path / "b.png")

    with PIL.Image.open(tmp_path / "b.png") as copy:
        assert copy.info["icc_profile"] == PROFILE


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".webp", ".avif", ".tif"])
def test_an_edited_copy_is_upright_and_keeps_only_its_profile(tmp_path, suffix):
    exif = PIL.Image.Exif()
    exif.update({0x0112: 6, 0x010E: "thumbnail"})
    source = saved(tmp_path / f"a{suffix}", exif=exif, xmp=b"thumbnail", icc_profile=PROFILE)

    edited = cover(source, tmp_path / f"b{suffix}")

    assert edited.shape == (56, 40, 3)
    assert np.abs(read_picture(tmp_path / f"b{suffix}") - edited.astype(int)).mean() < 5
    assert b"thumbnail" not in (tmp_path / f"b{suffix}").read_bytes()
    with PIL.Image.open(tmp_path / f"b{suffix}") as copy:
        assert copy.info["icc_profile"] == PROFILE


@pytest.mark.parametrize("edit", [True, False])
def test_what_a_phone_appends_to_a_jpeg_is_dropped(tmp_path, edit):
    second = PIL.Image.new("RGB", (8, 8))
    source = saved(tmp_path / "a.jpg", format="MPO", save_all=True, append_images=[second])
    source.write_bytes(
        source.read_bytes() + write_clip(tmp_path / "a.mp4", numbered(2)).read_bytes()
    )

    rewrite_picture(source, tmp_path / "b.jpg", read_picture(source) if edit else None)

    data = (tmp_path / "b.jpg").read_bytes()
    assert (data.count(b"\xff\xd8\xff"), data.count(b"ftyp"), data.count(b"MPF\0")) == (1, 0, 0)
    assert edit or np.array_equal(read_picture(tmp_path / "b.jpg"), read_picture(source))


@pytest.mark.parametrize("suffix", [".gif", ".png", ".webp", ".avif"])
def test_an_animation_is_a_video_with_all_its_frames(tmp_path, suffix):
    path = tmp_path / f"a{suffix}"
    first, *rest = map(PIL.Image.fromarray, numbered(4))
    first.save(path, save_all=True, append_images=rest, duration=100)

    assert not is_picture(path)
    assert [number_of(image) for _, image in read_video(path)] == [0, 1, 2, 3]
    assert copy_name(path) == ("a.gif" if suffix == ".gif" else "a.mp4")
    with pytest.raises(SignwireError, match="is a video"):
        rewrite_picture(path, tmp_path / f"b{suffix}", None)


def test_pages_and_heic_are_refused(tmp_path):
    saved(tmp_path / "a.tif", save_all=True, append_images=[PIL.Image.new("RGB", (8, 8))])
    (tmp_path / "a.heic").write_bytes(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic")

    with pytest.raises(SignwireError, match="several pages"):
        is_picture(tmp_path / "a.tif")
    with pytest.raises(SignwireError, match="HEIC"):
        is_picture(tmp_path / "a.heic")


def test_a_target_is_judged_by_the_sources_content(tmp_path):
    picture = saved(tmp_path / "picture.mp4", format="GIF")
    video = write_clip(tmp_path / "a.mp4", numbered(2)).rename(tmp_path / "video.png")

    check_target(picture, tmp_path / "out.png")
    check_target(video, tmp_path / "out.mp4")
    for source, name, complaint in [
        (picture, "out.mp4", "must end in .png"),
        (video, "out.png", "must end in .mp4"),
        (video, "missing/out.mp4", "No such file"),
        (picture, picture.name, "it is the input"),
    ]:
        with pytest.raises(SignwireError, match=complaint):
            check_target(source, tmp_path / name)
    assert set(tmp_path.iterdir()) == {picture, video}
