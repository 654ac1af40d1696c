"""Does through the API what a page does for someone who spells."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from threading import Event

from signwire.hands.rendering import Timeline
from tests.services.gateway.test_teaching import HORNS, record
from tests.standins.gateway import frame_message, hear, send_moments, wait_for_pack
from tests.standins.hands import moments

FPS = 15


@contextmanager
def filming(socket, images):
    """Sends the pictures again and again, at a camera's pace."""
    over = Event()

    def film():
        for n in count():
            socket.send(frame_message(n / FPS, images[n % len(images)]))
            if over.wait(max(0, started + (n + 1) / FPS - time.monotonic())):
                break
        socket.send(json.dumps({"topic": "end"}))

    started = time.monotonic()
    with ThreadPoolExecutor() as pool:
        camera = pool.submit(film)
        try:
            yield
        finally:
            over.set()
            camera.result()


def spell(guest, clip):
    """The sound of the first word that is read from the clip."""
    with guest.stream("topics=sound") as socket, filming(socket, clip):
        return hear(socket, "sound")


def teach_and_sign(guest, label):
    """What is read from a sign that has just been taught."""
    with guest.stream("topics=") as socket:
        assert record(guest, socket, label=label).ok
    taught = guest.ask("POST", "/pack", json={}, timeout=120).json()
    with guest.stream("topics=word,prediction") as socket:
        wait_for_pack(socket, taught["alphabet"])
        send_moments(socket, moments(Timeline().hold(HORNS, 1), fps=20))
        return hear(socket, "word")["text"]


def transcript(guest):
    return guest.ask("GET", "/transcript.txt").text.split()
