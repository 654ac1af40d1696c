"""The driver, its folders and macOS's list of cameras are stand-ins. pyvirtualcam is real."""

import json
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest

from signwire import devices
from signwire.errors import SignwireError
from signwire_censor.outlets import check_video_out, open_outlet

pyvirtualcam = pytest.importorskip("pyvirtualcam")


@pytest.fixture
def dev(tmp_path, monkeypatch):
    """video0 is a webcam. video2 and video10 are virtual."""
    folder, virtual = tmp_path.resolve() / "dev", tmp_path / "virtual"
    folder.mkdir()
    for name in ("video0", "video2", "video10"):
        (folder / name).touch()
    for name in ("video2", "video10"):
        (virtual / name).mkdir(parents=True)
    (tmp_path / "link").symlink_to(folder / "video2")
    monkeypatch.setattr(devices, "DEVICES", folder)
    monkeypatch.setattr(devices, "VIRTUAL_DEVICES", virtual)
    monkeypatch.setattr(devices, "PLATFORM", "linux")
    return folder


@pytest.fixture
def driver(monkeypatch):
    class Driver:
        def __init__(self, **settings):
            Driver.settings, Driver.frames, Driver.closed = settings, [], False

        def send(self, frame):
            Driver.frames.append(frame.reshape(self.settings["height"], -1, 3))

        def close(self):
            Driver.closed = True

    monkeypatch.setattr(pyvirtualcam.camera, "BACKENDS", {"stand-in": Driver})
    return Driver


def test_pictures_reach_the_first_virtual_camera_unmirrored_and_in_one_size(dev, driver):
    image = np.random.default_rng(0).integers(0, 256, (48, 64, 3), np.uint8)

    check_video_out("camera", "0")
    with closing(open_outlet("camera")) as outlet:
        outlet.write(image, 0)
        outlet.write(image[:, :32], 1)

    assert driver.settings["device"] == str(dev / "video2")
    assert driver.settings["fourcc"] == pyvirtualcam.util.encode_fourcc("24BG")
    assert np.array_equal(driver.frames[0], image)
    assert np.array_equal(driver.frames[1][:, 16:48], image[:, :32])
    assert driver.closed


@pytest.mark.parametrize("video_out", ["camera", "{}/video2", "{}/../link"])
@pytest.mark.parametrize("source", ["2", "02", "{}/video2", "{}/../link"])
def test_its_own_camera_is_refused_as_the_source(dev, video_out, source):
    with pytest.raises(SignwireError, match=r"is the virtual camera .*video10"):
        check_video_out(video_out.format(dev), source.format(dev))

    check_video_out(str(dev / "video10"), source.format(dev))


def test_on_macos_obs_is_refused_as_the_source(monkeypatch):
    names = {"OBS Virtual Camera": "7626", "FaceTime HD Camera": "47B4"}
    cameras = [{"_name": name, "spcamera_unique-id": unique} for name, unique in names.items()]
    listing = json.dumps({"SPCameraDataType": cameras})
    monkeypatch.setattr(devices, "PLATFORM", "darwin")
    monkeypatch.setattr(subprocess, "check_output", lambda *_, **__: listing)

    check_video_out("camera", "0")
    with pytest.raises(SignwireError, match="is the virtual camera"):
        check_video_out("camera", "1")


def test_what_is_missing_is_named(dev, monkeypatch):
    with pytest.raises(SignwireError, match=r"not a virtual camera. Try .*video2"):
        check_video_out(str(dev / "video0"), "1")
    monkeypatch.setattr(devices, "VIRTUAL_DEVICES", dev / "absent")
    with pytest.raises(SignwireError, match="modprobe v4l2loopback"):
        check_video_out("camera", "0")
    monkeypatch.setitem(sys.modules, "pyvirtualcam", None)
    with pytest.raises(SignwireError, match=r"signwire\[virtualcam\]"):
        check_video_out("camera", "0")


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere it would open a real camera")
def test_a_drivers_refusal_is_one_line(dev):
    with pytest.raises(SignwireError, match=r"^Cannot use the virtual camera: .*video2.*$"):
        open_outlet("camera").write(np.zeros((48, 64, 3), np.uint8), 0)
