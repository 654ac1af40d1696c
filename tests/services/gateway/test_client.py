"""The client and the examples, which need a gateway to talk to."""

import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from signwire.client import Client
from signwire.errors import SignwireError
from tests.standins.bus import until
from tests.standins.gateway import TOKEN, hear, send_landmarks

EXAMPLES = Path(__file__).parents[3] / "examples"


def test_the_client_loads_nothing_heavy():
    code = "import sys, signwire.client; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "websockets" in loaded
    assert not {"cv2", "numpy", "openvino", "onnxruntime", "torch", "av"} & set(loaded)


def test_the_client_outlasts_the_gateway_and_misses_no_word(locked, start_locked):
    guest = locked.guest()
    guest.say("one")
    with closing(Client(locked.address, guest.session, guest.token, locked.tls).words("")) as words:
        assert next(words).text == "one"
        locked.command.process.kill()
        locked.command.finish()
        start_locked()
        guest.say("two")
        guest.say("three")
        assert [next(words).text, next(words).text] == ["two", "three"]


def test_a_refusal_is_raised_and_not_retried(locked):
    with pytest.raises(SignwireError, match="does not open that session"):
        next(Client(locked.address, "local", TOKEN, locked.tls).words())
    with pytest.raises(SignwireError, match="Cannot trust"):
        next(Client(locked.address, "local", TOKEN).words())


@pytest.mark.parametrize("example", ["subscriber.py", "client.py"])
def test_the_example_prints_each_word(site, guest, example, tmp_path):
    arguments = [site.bus] if example == "subscriber.py" else [site.address, guest.session]
    printed = tmp_path / "printed"
    with printed.open("w") as file, guest.stream() as socket:
        process = subprocess.Popen([sys.executable, EXAMPLES / example, *arguments], stdout=file)

        def spell_until_heard():
            send_landmarks(socket, "dog")
            hear(socket, "word")
            time.sleep(0.4)  # Keeps within the gateway's rate.
            return "dog" in printed.read_text()

        try:
            until(spell_until_heard)
        finally:
            process.kill()
            process.wait()
