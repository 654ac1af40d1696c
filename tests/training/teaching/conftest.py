import pytest
from msgspec.structs import replace

from signwire.recordings import write_recording
from signwire_training.replay import Replay
from signwire_training.teaching import gestures, shapes
from signwire_training.teaching.lesson import Options
from signwire_training.teaching.train import train_pack


@pytest.fixture(scope="module", autouse=True)
def briefly():
    """The rendered hand is easy, and needs a fraction of the training that real ones do."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shapes, "_EPOCHS", 3)
        patch.setattr(shapes, "_ADAPTING_EPOCHS", 3)
        patch.setattr(gestures, "EPOCHS", 8)
        yield


@pytest.fixture(scope="module")
def teach(tmp_path_factory, settings):
    """Trains on takes, saved one a file. Returns a replay of the pack, and what was said of it."""

    def taught(takes, **options):
        folder = tmp_path_factory.mktemp("lesson")
        for index, take in enumerate(takes):
            write_recording(folder / f"{index:03}.npz", [take])
        said = train_pack([folder], folder / "pack", Options(**options), settings)
        return Replay(replace(settings, alphabet=str(folder / "pack"))), " ".join(said)

    return taught
