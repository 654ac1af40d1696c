"""`--video-out`, from a rendered hand that keeps making the gesture and then hiding it."""

import signal

import numpy as np

from signwire.errors import USER_ERROR_STATUS
from signwire.video.reading import read_video
from signwire_censor.painting import OBSCURED_COLOUR
from tests.standins import gestures
from tests.standins.bus import until
from tests.standins.cameras import mjpeg_camera

SHOTS = gestures.film(gestures.sudden, 15, 8)


def kinds_of_frame(path):
    def kind(image):
        if np.abs(image.astype(int) - OBSCURED_COLOUR).max() < 8:
            return "obscured"
        return "leak" if SHOTS[8].shows_the_gesture(image) else "safe"

    return [kind(image) for _, image in read_video(path)]


def test_no_frame_leaks_when_landmarks_is_stalled_or_killed_or_the_broker_stops(signwire, tmp_path):
    with mjpeg_camera([shot.image for shot in SHOTS], 15) as camera:
        listener = signwire("listen")
        run = signwire(
            "run", "--source", camera.url, "--headless", "--audio-out", "s", "--video-out", "o.mp4"
        )

        def after_a_new(wanted):
            since = len(listener.out)
            until(lambda: any(map(wanted, listener.json()[since:])))

        def after_a_cover():
            after_a_new(lambda m: m["topic"] == "cover" and m["on"])

        def after_obscuring(frames):
            before = listener.drops()["no verdict"]
            until(lambda: listener.drops()["no verdict"] > before + frames)

        after_a_cover()
        landmarks = run.services()["landmarks"]
        landmarks.send_signal(signal.SIGSTOP)
        after_obscuring(len(SHOTS))
        landmarks.send_signal(signal.SIGCONT)
        after_a_cover()
        landmarks.kill()
        after_obscuring(0)
        after_a_cover()
        run.services()["broker"].send_signal(signal.SIGSTOP)
        size = (tmp_path / "o.mp4").stat().st_size
        until(lambda: (tmp_path / "o.mp4").stat().st_size > size + 10_000)
        run.services()["broker"].send_signal(signal.SIGCONT)
        run.services()["censor"].kill()  # The file must play without having been closed.
        run.process.terminate()
        run.finish()
    assert set(kinds_of_frame(tmp_path / "o.mp4")) == {"safe", "obscured"}


def test_video_out_never_replaces_a_recording(signwire, clip, tmp_path):
    (tmp_path / "o.mp4").write_bytes(b"precious")
    assert signwire("run", "--source", clip, "--video-out", "o.mp4").finish() == USER_ERROR_STATUS
    assert (tmp_path / "o.mp4").read_bytes() == b"precious"
