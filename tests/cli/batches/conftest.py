import pytest

from signwire_cli.batches import sharing


@pytest.fixture
def eager(monkeypatch, pytestconfig):
    """Any work at all is worth one worker, which can import the stand-ins."""
    monkeypatch.setenv("PYTHONPATH", str(pytestconfig.rootpath))
    monkeypatch.setattr(sharing, "WORTH_A_WORKER_S", 1e-9)
    monkeypatch.setattr(sharing, "SETTLING_S", 0)
    monkeypatch.setattr(sharing, "cores", lambda: 2)
