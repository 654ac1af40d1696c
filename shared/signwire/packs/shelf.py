"""The packs that a session may choose by name. A name from a page is never taken as a path."""

from contextlib import suppress
from pathlib import Path

from signwire.errors import SignwireError
from signwire.packs.manifest import MANIFEST
from signwire.packs.pack import Pack, built_in_packs, load_pack
from signwire.settings import Settings


class Shelf:
    """The built-in packs, those in the data folder's `packs`, and that of `--alphabet`."""

    def __init__(self, settings: Settings) -> None:
        self.own_folder = settings.data.absolute() / "packs"
        self._default = load_pack(settings.alphabet)
        self.default_name = self._default.folder.resolve().name
        self._loaded: dict[str, tuple[int, Pack]] = {}
        if settings.roi:
            _check_roi(settings.roi, self._default)

    def folders(self) -> dict[str, Path]:
        own = {p.parent.name: p.parent for p in sorted(self.own_folder.glob(f"[!.]*/{MANIFEST}"))}
        return built_in_packs() | own | {self.default_name: self._default.folder}

    def load(self, name: str | None) -> Pack:
        """It gives the very same object until the pack is trained again, so it is cheap to ask."""
        if name is None:
            return self._default
        with suppress(KeyError, OSError):
            stamp, pack = self._loaded[name]
            if stamp == _stamp(pack):
                return pack
        if (folder := self.folders().get(name)) is None:
            raise SignwireError(f"There is no alphabet {name!r}")
        pack = load_pack(str(folder.absolute()))
        with suppress(OSError):
            self._loaded[name] = _stamp(pack), pack
        return pack


def _stamp(pack: Pack) -> int:
    return (pack.folder / MANIFEST).stat().st_mtime_ns


def _check_roi(roi: str, pack: Pack) -> None:
    from signwire.packs.pictures.roi import Roi  # It loads OpenCV, which most services do without.

    Roi.parse(roi)
    if not pack.reads_crops:
        raise SignwireError(
            "--roi needs an --alphabet that was trained with --model cnn or hog-svm"
        )
