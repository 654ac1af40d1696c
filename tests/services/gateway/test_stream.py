import base64
import json
import signal
import struct
import time
from contextlib import suppress

import cv2
import numpy as np
import pytest
from websockets.exceptions import ConnectionClosed

from signwire_gateway.limits import LIMITS
from signwire_speech.sound import Sound
from tests.standins import gestures
from tests.standins.bus import until
from tests.standins.gateway import GREY, frame_message, hear, send_landmarks


def test_an_app_s_landmarks_are_read_stored_and_heard_by_no_other_session(site, guest):
    with guest.stream() as socket, site.guest().stream() as stranger:
        assert hear(socket, "state")["paused"] is False
        send_landmarks(socket, "dog")
        assert hear(socket, "draft")["text"] == "d"
        word = hear(socket, "word")
        assert (word["text"], word["session"]) == ("dog", guest.session)
        overheard = []
        with suppress(TimeoutError):
            overheard.extend(json.loads(stranger.recv(0))["topic"] for _ in range(100))
        assert set(overheard) == {"state", "alive"}
    (entry,) = until(lambda: guest.ask("GET", "/transcript").json())
    assert entry["word"] | {"topic": "word"} == word


def test_a_word_sounds_on_one_page_and_counts_as_spoken_once_it_is_played(guest):
    with guest.stream("topics=sound,speech") as older:
        hear(older, "alive")
        with guest.stream("topics=sound") as newer:
            hear(newer, "alive")
            word = guest.say("hello")
            assert Sound.from_mp3(base64.b64decode(hear(newer, "sound")["mp3"])).seconds > 0.2
            newer.send(json.dumps({"topic": "played", "word_id": word["id"], "revision": 0}))
            first = next(m for text in older if (m := json.loads(text))["topic"] != "alive")
    assert (first["topic"], first["spoken"]) == ("speech", True)
    assert until(lambda: guest.ask("GET", "/transcript").json()[0]["speech"])["spoken"]


def test_a_camera_s_frames_come_back_censored_and_without_the_rude_skeleton(guest):
    shots = gestures.film(gestures.sudden, 15, 5)
    with guest.stream("topics=video,cover,end", max_queue=None) as socket:
        hear(socket, "alive")
        for shot in shots:
            socket.send(frame_message(shot.time, shot.image))
            time.sleep(1 / 15)  # A camera's pace.
        socket.send('{"topic": "end"}')
        heard = []
        while not heard or heard[-1].get("stage") != "censor":
            heard.append(json.loads(socket.recv(20)))
    videos = [m for m in heard if m["topic"] == "video" and not m["obscured"]]
    assert any(shots[video["seq"]].rude is not None for video in videos)
    for video in videos:
        pixels = np.frombuffer(base64.b64decode(video["pixels"]), np.uint8)
        assert not shots[video["seq"]].shows_the_gesture(cv2.imdecode(pixels, cv2.IMREAD_COLOR))
        assert video["hands"] == []
    assert [m["on"] for m in heard if m["topic"] == "cover"] == [True, False]


def test_a_second_camera_takes_the_session_over(guest):
    with guest.stream("topics=prediction") as first, guest.stream() as second:
        first.send(frame_message(0, GREY))
        hear(second, "state", lambda state: state["live"])
        second.send(frame_message(0, GREY))
        assert "taken" in hear(first, "error")["detail"]
        with pytest.raises(ConnectionClosed, match="4409"):
            first.recv(5)


def test_words_that_came_while_a_client_was_away_are_sent_first(guest):
    one, two, _ = (guest.say(text) for text in ("one", "two", "three"))
    guest.ask("DELETE", f"/words/{two['id']}")
    with guest.stream(f"topics=word&after={one['id']}") as socket:
        assert hear(socket, "word")["text"] == "three"
        guest.say("four")
        assert hear(socket, "word")["text"] == "four"


def test_a_word_that_the_bus_does_not_bring_comes_from_the_store(site, guest):
    with guest.stream("topics=word") as socket:
        hear(socket, "alive")
        site.service("broker").send_signal(signal.SIGSTOP)
        try:
            guest.say("one")
            assert hear(socket, "word")["text"] == "one"
        finally:
            site.service("broker").send_signal(signal.SIGCONT)
        guest.say("two")
        assert hear(socket, "word")["text"] == "two"
    until(site.works)


def huge_jpeg():
    """A few hundred bytes that claim 60,000 pixels a side."""
    data = bytearray(frame_message(0, GREY))
    struct.pack_into(">HH", data, data.index(b"\xff\xc0") + 5, 60_000, 60_000)
    return bytes(data)


@pytest.mark.parametrize(
    ("messages", "cause"),
    [
        ([b"short"], "then a JPEG"),
        ([bytes(8) + cv2.imencode(".png", GREY)[1].tobytes()], "then a JPEG"),
        ([huge_jpeg()], "limit is 1920"),
        ([frame_message(0, GREY, cv2.IMWRITE_JPEG_PROGRESSIVE, 1)], "baseline"),
        ([frame_message(1, GREY), frame_message(1, GREY)], "must increase"),
        ([frame_message(float("nan"), GREY)], "number of seconds"),
        (['{"topic": "landmarks", "time": 0, "hands": [[[1, 2]]]}'], "length >= 21"),
        (['{"topic": "word", "text": "forged"}'], "not a message"),
        (
            [f'{{"topic":"landmarks","time":{n / 30},"hands":[]}}' for n in range(600)],
            "90 a second",
        ),
    ],
    ids=["short", "png", "huge", "progressive", "time", "nan", "hand", "forged", "rate"],
)
def test_bad_input_is_refused_with_its_cause(guest, messages, cause):
    with guest.stream("topics=") as socket:
        with suppress(ConnectionClosed):
            for message in messages:
                socket.send(message)
        assert cause in hear(socket, "error")["detail"]


def test_a_frame_over_the_byte_limit_closes_the_connection(guest):
    with guest.stream("topics=") as socket, pytest.raises(ConnectionClosed, match="1009"):
        [socket.send(bytes(LIMITS.frame_bytes + 1)), hear(socket, "never")]


def test_a_stalled_client_loses_frames_and_holds_up_no_one(guest):
    noise = np.random.default_rng(0).integers(0, 255, (480, 640, 3), np.uint8)
    with (
        guest.stream("topics=video", max_queue=1, max_size=None) as stalled,
        guest.stream("topics=video", max_queue=None) as sender,
    ):
        for seq in range(40):
            sender.send(frame_message(seq / 30, noise))
            time.sleep(1 / 30)
        hear(sender, "video", lambda video: video["seq"] > 30)
        late = []
        hear(stalled, "video", lambda video: late.append(video["seq"]) or video["seq"] > 30)
    assert len(late) < 20
