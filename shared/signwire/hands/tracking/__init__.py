"""Finds hands in pictures and follows them through video. See docs/tracker.md."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from signwire.arrays import Image
from signwire.hands.geometry import Sighting
from signwire.settings import Settings


class Tracker(Protocol):
    @property
    def searched(self) -> bool:
        """False if the last frame's search for new hands was put off to a later frame."""

    def track(self, image: Image, time: float) -> list[Sighting]:
        """The hands in a video's next frame, captured at `time` seconds, in no set order."""

    def find(self, image: Image) -> list[Sighting]:
        """The hands in an unrelated still picture, the most prominent first."""

    def reset(self) -> None:
        """Forgets the video so far, so that another can begin."""

    def close(self) -> None:
        """Lets go of threads and native memory."""


def open_tracker(settings: Settings, *, max_hands: int = 2) -> Tracker:
    return tracker_maker(settings, max_hands=max_hands)()


def tracker_maker(settings: Settings, *, max_hands: int) -> Callable[[], Tracker]:
    """Makes trackers for several videos on one thread. They share what can be shared.

    It imports only the chosen back end, and tunes this process for video.
    """
    from signwire.video.frames import tune_for_video

    tune_for_video()
    if settings.tracker == "mediapipe":
        from signwire.hands.tracking.landmarker import MediaPipeTracker

        return partial(MediaPipeTracker, settings, max_hands)

    from signwire.hands.tracking.fast import FastTracker
    from signwire.hands.tracking.loading import load_networks

    return partial(FastTracker, *load_networks(settings), max_hands)
