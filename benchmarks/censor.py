"""How much the censor covers, rightly and wrongly: `python benchmarks/censor.py DEV_FOLDER`."""

import time
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import click
import cv2
import numpy as np

from signwire.arrays import Image
from signwire.hands.middle_finger import RUDE, MiddleFingerDetector
from signwire.hands.tracking.fast import FastTracker
from signwire.hands.tracking.loading import load_networks
from signwire.messages import MAX_HANDS
from signwire.recordings import read_recording
from signwire.settings import Settings
from signwire.video.pictures import read_picture
from signwire.video.reading import read_video
from signwire_censor.lookahead import Lookahead
from signwire_censor.stills import StillSearch
from signwire_landmarks.following import Follower

SCENE = (1280, 720)
CROP_PX = (130, 600)  # The hand is about half as long.
TILT_DEGREES = 60
SCENES_A_CROP = 10


def report(name: str, covered: Iterable[object]) -> None:
    began, flags = time.process_time(), [bool(flag) for flag in covered]
    each_ms = 1000 * (time.process_time() - began) / len(flags)
    click.echo(
        f"{name}: {sum(flags)} of {len(flags)} ({np.mean(flags):.2%}), {each_ms:.1f} ms each"
    )


def pasted(crop: Image, scene: Image, seed: int) -> Image:
    rng = np.random.default_rng(seed)
    side = np.exp(rng.uniform(*np.log(CROP_PX)))
    scale = side / max(crop.shape)
    small = cv2.resize(crop, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    centre = np.array(small.shape[1::-1]) / 2
    warp = cv2.getRotationMatrix2D(tuple(centre), rng.uniform(-TILT_DEGREES, TILT_DEGREES), 1)
    warp[:, 2] += rng.uniform(side / 2, np.array(SCENE) - side / 2) - centre
    return cv2.warpAffine(small, warp, SCENE, scene.copy(), borderMode=cv2.BORDER_TRANSPARENT)


@click.command()
@click.argument("dev", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(dev: Path) -> None:
    cv2.setNumThreads(1)
    detector, networks = MiddleFingerDetector(), load_networks(Settings.load())
    search = StillSearch(*networks, detector)

    def poses(pattern: str, rude: bool) -> Iterator[bool]:
        for take in (take for path in sorted(dev.glob(pattern)) for take in read_recording(path)):
            if (take.label == "middle_finger") == rude:
                hands = [hand for hand in take.xyz[0] if np.isfinite(hand[:, :2]).all()]
                yield (detector(hands) >= RUDE).any()

    def video(frames: Iterable[tuple[float, Image]], eager: bool) -> Iterator[bool]:
        tracker, follower = FastTracker(*networks, MAX_HANDS, eager=eager), Follower()
        lookahead, times = Lookahead(detector), []
        for seconds, image in frames:
            found = [hand.landmarks for hand in tracker.track(image, seconds)]
            lookahead.observe(seconds, follower.follow(seconds, found))
            times.append((seconds, image.shape[1::-1]))
        return (bool(lookahead.covering(*each, lambda: None)) for each in times)

    def flash(seed: int, crop: Image, length: int, eager: bool) -> bool:
        """Whether every frame is covered in which the crop shows, while a person talks."""
        shown = range(4 + seed % 3, 4 + seed % 3 + length)
        frames = (
            (n / 30, pasted(crop, room[n], seed) if n in shown else room[n])
            for n in range(shown.stop + 2)
        )
        return all(list(video(frames, eager))[shown.start : shown.stop])

    for source in ("cc9", "kaleb", "nonotoy"):
        report(f"Rude poses, {source}", poses(f"gestures/poses/{source}.npz", True))
    report("Harmless poses", poses("*/poses/*.npz", False))
    for eager, name in ((False, "live"), (True, "censor")):
        clips = sorted(dev.glob("clips/*/*.mp4"))
        report(f"Clips' frames, {name}", (f for c in clips for f in video(read_video(c), eager)))

    crops = [read_picture(path) for path in sorted(dev.glob("gestures/images/cc9/*/*"))]
    harmless = [p for p in sorted(dev.glob("*/images/*/*/*")) if p.parent.name != "middle_finger"]
    talk = islice(read_video(dev / "clips/neg_faces/1.mp4"), 30)
    room = [cv2.resize(image, SCENE) for _, image in talk]
    trials = list(enumerate(crops * SCENES_A_CROP))
    report("Rude pictures", map(search.covering, crops))
    report("The same, pasted", (search.covering(pasted(crop, room[0], n)) for n, crop in trials))
    report("Harmless pictures", (search.covering(read_picture(path)) for path in harmless[::2]))
    for eager, name in ((False, "live"), (True, "censor")):
        for length in (3, 15):
            flashes = (flash(seed, crop, length, eager) for seed, crop in trials)
            report(f"Pasted for {length} frames, {name}", flashes)


if __name__ == "__main__":
    main()
