"""The packs that a session may choose by name. A name from a page is never taken as a path."""

from pathlib import Path

from signwire.errors import SignwireError
from signwire.packs.pack import MANIFEST, Pack, built_in_packs, load_pack
from signwire.settings import Settings


class Shelf:
    """The built-in packs, those in the data folder's `packs`, and that of `--alphabet`."""

    def __init__(self, settings: Settings) -> None:
        self._own = settings.data / "packs"
        self._default = load_pack(settings.alphabet)
        self.default_name = self._default.folder.resolve().name

    def folders(self) -> dict[str, Path]:
        own = {path.parent.name: path.parent for path in sorted(self._own.glob(f"*/{MANIFEST}"))}
        return built_in_packs() | own | {self.default_name: self._default.folder}

    def load(self, name: str | None) -> Pack:
        if name is None or name == self.default_name:
            return self._default
        folders = self.folders()
        if name not in folders:
            raise SignwireError(f"There is no alphabet {name!r}. Choose from {', '.join(folders)}")
        return load_pack(str(folders[name].absolute()))
