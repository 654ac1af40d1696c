import json
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import cv2
import numpy as np
import pytest
import requests

from signwire.hands.rendering import Timeline, handshape
from signwire.messages import Hand, Video
from signwire_gateway.takes import recorder_of
from tests.standins import gestures
from tests.standins.gateway import hear, send_landmarks, send_moments, wait_for_pack
from tests.standins.hands import moments

# The index and little finger up, which is no letter of ASL.
HORNS = replace(
    handshape("i"), joints=np.array([*handshape("d").joints[:2], *handshape("i").joints[2:]])
)


def record(guest, socket, timeout=60, **asked):
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(
            guest.ask, "POST", "/takes", json=asked | {"seconds": 1}, timeout=timeout
        )
        for step in range(600):
            hand = HORNS.turned(0, 0, 10 * np.sin(step / 5)).landmarks() * 100
            socket.send(
                json.dumps({"topic": "landmarks", "time": step / 30, "hands": [hand.tolist()]})
            )
            time.sleep(1 / 30)  # A camera's pace.
            if answer.done():
                break
    socket.send('{"topic": "end"}')
    return answer.result()


def test_a_sign_is_recorded_taught_and_read_for_its_own_session_alone(site, guest):
    with guest.stream("topics=word") as socket:
        assert record(guest, socket, label="--Rock on").json()["examples"] > 3
    guest.ask("PATCH", json={"alphabet": "isl"})
    assert "are for asl" in guest.ask("POST", "/takes", json={"label": "m"}).text
    taught = guest.ask("POST", "/pack", json={}).json()
    lessons = guest.ask("GET", "/takes").json()
    assert (lessons["signs"][0]["label"], lessons["alphabet"]) == ("--rock on", taught["alphabet"])
    with guest.stream("topics=word,state,prediction") as socket:
        wait_for_pack(socket, taught["alphabet"])
        send_moments(socket, moments(Timeline().hold(HORNS, 1), fps=20))
        assert hear(socket, "word")["text"] == "--rock on"

    assert site.guest().ask("PATCH", json={"alphabet": taught["alphabet"]}).status_code == 400
    assert taught["alphabet"] not in site.ask("GET", "/api/about").text
    assert guest.ask("DELETE", "/takes").ok
    assert guest.ask("GET", "/takes").json() == {"signs": [], "base": None, "alphabet": None}
    assert guest.ask("GET").json()["alphabet"] is None


def test_a_take_is_dropped_if_its_request_is_given_up(site, guest):
    with guest.stream("topics=") as socket:
        with pytest.raises(requests.Timeout):
            record(guest, socket, label="m", timeout=0.5)
        assert record(guest, socket, label="n").ok
    assert [sign["label"] for sign in guest.ask("GET", "/takes").json()["signs"]] == ["n"]


def test_crops_are_cut_from_the_censored_video():
    shot = gestures.film(gestures.in_a_word, 2, 5)[0]
    hand = Hand(id=0, box=None, landmarks=shot.harmless[0].tolist())
    picture = {"width": gestures.WIDTH, "height": gestures.HEIGHT, "obscured": False}
    jpeg = cv2.imencode(".jpg", shot.image)[1].tobytes()
    video = Video(**shot.frame(0).header(), **picture, pixels=jpeg, hands=[hand])
    (take,) = recorder_of([video], "b", moving=False, hand_count=1).takes()
    assert take.crops.std() > 10


def test_teaching_with_nothing_to_learn_from_says_what_is_missing(guest):
    assert "No camera" in guest.ask("POST", "/takes", json={"label": "m", "seconds": 0.5}).text
    assert "Record a sign" in guest.ask("POST", "/pack", json={}).text
    assert "plain text" in guest.ask("POST", "/takes", json={"label": "x" * 41}).text


def test_two_sessions_read_two_alphabets_at_once(site, guest):
    assert guest.ask("PATCH", json={"alphabet": "asl-digits"}).ok
    with guest.stream() as digits, site.guest().stream() as letters:
        wait_for_pack(digits, "asl-digits")
        for socket in (digits, letters):
            send_landmarks(socket, "vf")
        assert (hear(digits, "word")["text"], hear(letters, "word")["spelled"]) == ("29", "vf")
