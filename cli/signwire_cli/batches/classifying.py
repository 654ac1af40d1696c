"""`classify`'s job: a picture to the line that names its handshape."""

from pathlib import Path

import click

from signwire.hands.tracking import open_tracker
from signwire.packs.cropping import still_crop
from signwire.packs.pack import load_pack
from signwire.settings import Settings
from signwire.video.pictures import read_picture
from signwire_classifier.reader import open_reader
from signwire_cli.output import Line, json_line


class PictureClassifier:
    def __init__(self, settings: Settings, as_json: bool) -> None:
        pack = load_pack(settings.alphabet)
        self._reader, self._manifest = open_reader(pack), pack.manifest
        self._tracker, self._as_json = open_tracker(settings), as_json

    def __call__(self, path: Path, _progress: object) -> list[Line]:
        image = read_picture(path)
        hands = [hand.landmarks for hand in self._tracker.find(image)]
        crop = still_crop(image, hands, self._manifest.hands, self._manifest.whole_pictures)
        label, confidence = self._reader.name(hands, crop)
        name = click.format_filename(path)
        if self._as_json:
            return [json_line({"file": name, "label": label, "confidence": round(confidence, 3)})]
        return [f"{name}: {label} ({confidence:.0%})" if label else f"{name}: no hand"]
