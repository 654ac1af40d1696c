"""`signwire collect`: prompts each sign in the terminal, counts down, and records it."""

import math
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import click

from signwire.arrays import Floats, Image
from signwire.collecting.collection import Collection
from signwire.collecting.recorder import Recorder
from signwire.devices import is_camera
from signwire.errors import SignwireError
from signwire.hands.middle_finger import RUDE, MiddleFingerDetector
from signwire.hands.tracking import open_tracker
from signwire.messages import Frame
from signwire.packs.cropping import crop_of
from signwire.packs.labels import check_label, clean_label
from signwire.packs.pack import load_pack
from signwire.packs.pictures.roi import Roi
from signwire.settings import Settings
from signwire.video.frames import image_of
from signwire.video.reading import read_video
from signwire_capture.network import is_url
from signwire_capture.service import Capture
from signwire_capture.sources import find_source

_SECONDS = 3.0
_MOVING_TAKES = 3


@dataclass(frozen=True, kw_only=True)
class Plan:
    signs: Sequence[str]
    moving: Sequence[str]
    takes: int | None
    seconds: float | None
    countdown: float
    crops: bool
    hands: int | None
    signer: str


@dataclass(frozen=True)
class _Sight:
    time: float
    hands: list[Floats]
    crop: Image | None


def collect_signs(plan: Plan, folder: Path, settings: Settings) -> None:
    pack = load_pack(settings.alphabet)
    moving = [clean_label(sign) for sign in plan.moving]
    signs = list(dict.fromkeys([*map(clean_label, plan.signs), *moving])) or pack.letters
    moving += [] if settings.roi else pack.moving
    for sign in signs:
        check_label(sign)
    is_file = not (is_camera(settings.source) or is_url(settings.source))
    # A video of one sign needs no timetable.
    whole = is_file and len(signs) == 1 and plan.seconds is None and plan.takes is None
    collection, saved = Collection(folder), 0

    frames = read_video(Path(settings.source)) if is_file else _live_frames(settings)
    with closing(frames), suppress(KeyboardInterrupt):
        sights = _sights(frames, settings, plan.crops, plan.hands or pack.manifest.hands)
        sights = chain([next(sights)], sights)
        collection.open()
        for sign in signs:
            for _ in range(1 if whole else plan.takes or (_MOVING_TAKES if sign in moving else 1)):
                recorder = Recorder(sign, plan.signer, sign in moving)
                if not whole:
                    _count_down(sights, sign, plan.countdown)
                seconds = math.inf if whole else plan.seconds or _SECONDS
                saved += _record(sights, recorder, seconds, collection)
        if not saved and not collection.files():
            raise SignwireError("No hand was seen, so nothing was saved")


def _count_down(sights: Iterator[_Sight], sign: str, seconds: float) -> None:
    click.echo(f"Make {sign.upper()} in", nl=False, err=True)
    shown = None
    for elapsed_s, _ in _for(sights, seconds):
        if (left := math.ceil(seconds - elapsed_s)) != shown:
            click.echo(f" {(shown := left)}", nl=False, err=True)
    click.echo(err=True)


def _record(
    sights: Iterator[_Sight], recorder: Recorder, seconds: float, collection: Collection
) -> int:
    """What was taken is saved, even if the take is cut short."""
    advice = "sign it once" if recorder.moving else "hold it, and turn it a little"
    click.echo(f"Recording {recorder.label.upper()}: {advice}", err=True)
    try:
        for _, sight in _for(sights, seconds):
            recorder.add(sight.time, sight.hands, sight.crop)
    finally:
        kept = collection.add(recorder)
        if kept.examples or kept.duplicates:
            click.echo(
                f"{recorder.label}: kept {kept.examples}, dropped {kept.duplicates} near-duplicates"
            )
        else:
            click.echo(f"{recorder.label}: no hand was seen")
    return kept.examples


def _for(sights: Iterator[_Sight], seconds: float) -> Iterator[tuple[float, _Sight]]:
    start = None
    for sight in sights:
        start = sight.time if start is None else start
        if sight.time - start >= seconds:
            return
        yield sight.time - start, sight
    if start is None:
        raise SignwireError("The video ended before every sign was recorded. The rest are saved")


def _sights(
    frames: Iterator[tuple[float, Image]], settings: Settings, crops: bool, hand_count: int
) -> Iterator[_Sight]:
    """A frame that shows a raised middle finger counts as empty, so no crop of one is saved."""
    tracker, detector = open_tracker(settings), MiddleFingerDetector()
    roi = Roi.parse(settings.roi) if settings.roi else None
    for seconds, image in frames:
        hands = [hand.landmarks for hand in tracker.track(image, seconds)]
        if roi:
            crop = roi.crop(image, seconds)
        else:
            crop = crop_of(image, hands, hand_count) if crops else None
        if (detector(hands) >= RUDE).any():
            yield _Sight(seconds, [], None)
        else:
            yield _Sight(seconds, [] if roi else hands, crop)


def _live_frames(settings: Settings) -> Generator[tuple[float, Image], None, None]:
    with closing(Capture(find_source(settings.source), settings.session)) as capture:
        while not capture.finished:
            for frame in capture.tick(time.monotonic()):
                if isinstance(frame, Frame) and (image := image_of(frame)) is not None:
                    yield frame.stream + frame.time, image
