"""The mediapipe package's HandLandmarker as a tracker. It sends usage metrics to Google."""

import io
import zipfile
from typing import Any

import cv2
import numpy as np

from signwire.arrays import Image
from signwire.downloads import HandNetworks, hand_networks
from signwire.errors import SignwireError
from signwire.hands.geometry import Sighting
from signwire.hands.raised_finger import RaisedFingerCheck
from signwire.hands.tracking.comparing import by_prominence
from signwire.settings import Settings


class MediaPipeTracker:
    searched = True

    def __init__(self, settings: Settings, max_hands: int) -> None:
        try:
            import mediapipe
        except ImportError as error:
            raise SignwireError(
                f"The mediapipe tracker cannot load ({error}). "
                "In a clone of Signwire, run: pip install '.[mediapipe]'"
            ) from error
        self._mediapipe = mediapipe
        self._bundle = task_bundle(hand_networks(settings))
        self._max_hands = max_hands
        self._check = RaisedFingerCheck()
        self._landmarkers: dict[str, Any] = {}
        self._clock_ms = 0
        self._shape: tuple[int, ...] | None = None
        self._landmarker("VIDEO")

    def track(self, image: Image, time: float) -> list[Sighting]:
        if self._shape != image.shape:
            self.reset()
        self._shape = image.shape
        # mediapipe raises on a timestamp that does not increase.
        self._clock_ms = max(self._clock_ms + 1, round(time * 1000))
        result = self._landmarker("VIDEO").detect_for_video(self._wrap(image), self._clock_ms)
        return self._mended(result, image)

    def find(self, image: Image) -> list[Sighting]:
        return by_prominence(
            self._mended(self._landmarker("IMAGE").detect(self._wrap(image)), image)
        )

    def reset(self) -> None:
        if self._shape:
            self.close()

    def close(self) -> None:
        while self._landmarkers:
            self._landmarkers.popitem()[1].close()
        self._shape = None

    def _landmarker(self, mode: str) -> Any:
        if mode not in self._landmarkers:
            tasks = self._mediapipe.tasks
            options = tasks.vision.HandLandmarkerOptions(
                base_options=tasks.BaseOptions(model_asset_buffer=self._bundle),
                running_mode=tasks.vision.RunningMode[mode],
                num_hands=self._max_hands,
            )
            try:
                self._landmarkers[mode] = tasks.vision.HandLandmarker.create_from_options(options)
            except OSError as error:
                raise SignwireError(f"mediapipe lacks a system library: {error}") from error
        return self._landmarkers[mode]

    def _mended(self, result: Any, image: Image) -> list[Sighting]:
        return [self._check(image, hand) for hand in _sightings(result, image)]

    def _wrap(self, image: Image) -> Any:
        pixels = cv2.cvtColor(image, cv2.COLOR_BGR2RGB)
        return self._mediapipe.Image(self._mediapipe.ImageFormat.SRGB, pixels)


def task_bundle(networks: HandNetworks) -> bytes:
    """A `.task` file, which is a zip of the two networks under these names."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as bundle:
        bundle.writestr("hand_detector.tflite", networks.palm.read_bytes())
        bundle.writestr("hand_landmarks_detector.tflite", networks.landmarks.read_bytes())
    return buffer.getvalue()


def _sightings(result: Any, image: Image) -> list[Sighting]:
    height, width = image.shape[:2]
    return [
        Sighting(
            np.array([(p.x * width, p.y * height, p.z * width) for p in points], np.float32),
            side.score if side.category_name == "Right" else 1 - side.score,
        )
        for points, (side, *_) in zip(result.hand_landmarks, result.handedness, strict=True)
    ]
