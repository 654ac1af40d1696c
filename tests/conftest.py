import os
from pathlib import Path

import pytest

from signwire.packs.pack import load_pack
from signwire.settings import Settings
from signwire_training.replay import Replay


def path_from(variable, what):
    value = os.getenv(variable)
    if not value:
        pytest.skip(f"set {variable} to {what}")
    return Path(value).absolute()


@pytest.fixture(scope="session")
def data():
    """Real people's hands, which are not in the repository."""
    return path_from("SIGNWIRE_TEST_DATA", "the folder that holds train/ and dev/")


@pytest.fixture(scope="session")
def mediapipe_python():
    """mediapipe brings a `cv2` of its own, so it lives in another environment."""
    return path_from("SIGNWIRE_TEST_MEDIAPIPE", "a Python that has signwire[mediapipe]")


@pytest.fixture(scope="session")
def settings(tmp_path_factory):
    """The defaults, with the user's own cache so that models are fetched once."""
    loaded = Settings.load()
    return Settings(cache=loaded.cache, models=loaded.models, data=tmp_path_factory.mktemp("data"))


@pytest.fixture(scope="session")
def replay(settings):
    return Replay(settings)


@pytest.fixture(scope="session")
def pack():
    return load_pack("asl")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A module's tests go to one worker, and so do a package's, which share their processes."""
    for item in items:
        together = item.getparent(pytest.Package) or item.getparent(pytest.Module)
        item.add_marker(pytest.mark.xdist_group(together.nodeid))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.getenv("CI"):
        report.outcome = "failed"
        report.longrepr = f"No test may be skipped in CI. {report.longrepr[2]}"
    return report
