import re
from contextlib import closing
from pathlib import Path

import av
import pytest
from msgspec.structs import asdict, replace

from signwire.store import open_store
from signwire_gateway.limits import LIMITS
from tests.standins.gateway import GREY, frame_message, hear, send_landmarks
from tests.standins.words import word

MANUAL = Path(__file__).parents[3] / "docs/api.md"


@pytest.fixture
def site_store(site, settings):
    with closing(open_store(replace(settings, data=site.command.folder / "data"))) as store:
        yield store


def test_a_word_waits_for_confirming_and_can_be_replaced_first(guest):
    assert guest.ask("PATCH", json={"confirm": True}).json()["confirm"]
    with guest.stream("topics=word,revision,speech,sound") as socket:
        send_landmarks(socket, "dog")
        held = hear(socket, "word")
        assert hear(socket, "speech")["problem"] == "held"
        assert guest.ask("PATCH", f"/words/{held['id']}", json={"text": "Doug"}).ok
        assert hear(socket, "revision")["alternatives"][0] == "dog"
        assert guest.ask("GET", "/transcript.txt").text == "(Doug?)\n"
        guest.ask("PATCH", f"/words/{held['id']}", json={"speak": True})
        assert hear(socket, "sound")["text"] == "Doug"


def test_a_word_that_came_too_late_is_spoken_when_asked_for(guest, site_store):
    site_store.add(late := word("dog", session=guest.session, late=True))
    with guest.stream("topics=sound") as socket:
        hear(socket, "alive")
        assert not guest.ask("PATCH", f"/words/{late.id}", json={"speak": True}).json()["late"]
        assert hear(socket, "sound")["text"] == "dog"


def test_the_vocabulary_is_used_at_once_and_a_bad_line_is_named(guest):
    assert guest.ask("PUT", "/vocabulary", json={"text": "Zoë\nBOB"}).ok
    refusal = guest.ask("PUT", "/vocabulary", json={"text": "ok\nr2d2"})
    assert (refusal.status_code, "line 2" in refusal.json()["detail"]) == (400, True)
    assert guest.ask("GET", "/vocabulary").json() == {"text": "Zoë\nBOB"}
    with guest.stream() as socket:
        send_landmarks(socket, "bob")
        assert hear(socket, "word")["text"] == "BOB"


def test_typed_text_stays_text_until_it_is_erased(site, guest):
    text = "<b>'); DROP TABLE words; -- é"
    assert guest.say(f" {text}\x1b\n")["text"] == text
    saved = guest.ask("GET", "/transcript.txt")
    assert (saved.text, saved.headers["content-type"]) == (text + "\n", "text/plain; charset=utf-8")
    assert guest.session in [state["session"] for state in site.ask("GET", "/api/sessions").json()]
    assert guest.ask("DELETE", "/transcript").ok
    assert guest.ask("GET", "/transcript").json() == []


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "cause"),
    [
        ("POST", "/words", {"text": "x" * 201}, 400, "limit is 200"),
        ("POST", "/words", {"text": " "}, 400, "no text"),
        ("POST", "/words", {"text": 5}, 400, "Expected `str`"),
        ("POST", "/words", {"text": "x" * 500_000}, 413, "limit"),
        ("PATCH", "/words/none", {"speak": True}, 404, "no longer"),
        ("PATCH", "", {"alphabet": "../packs/asl"}, 400, "no alphabet"),
        ("PATCH", "", {"pause": True}, 400, "unknown field"),
        ("PUT", "/vocabulary", {"text": "a " * 25_001}, 400, "50000"),
        ("GET", "%20x", None, 400, "session"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(guest, method, path, body, status, cause):
    response = guest.ask(method, path, json=body)
    assert (response.status_code, cause in response.json()["detail"]) == (status, True)


def test_a_flood_of_changes_is_refused(guest):
    assert any(guest.ask("DELETE", "/transcript").status_code == 429 for _ in range(1000))


def test_one_session_cannot_keep_the_voice_to_itself(guest):
    assert "characters to speak" in [guest.say("-" * 190) for _ in range(3)][-1]["detail"]


def test_the_video_has_an_mjpeg_address(guest):
    with guest.ask("GET", "/video.mjpeg", stream=True) as video, guest.stream() as socket:
        assert video.raw.read(9) == b"--frame\r\n"
        socket.send(frame_message(0, GREY))
        assert re.match(rb"Content-Type: image/jpeg\r\n.*\r\n\r\n\xff\xd8", video.raw.read(80))


def test_the_rendered_hand_gives_a_chart_and_spells_a_reply(site, tmp_path):
    assert site.ask("GET", "/api/handshapes/j.png").content.startswith(b"\x89PNG")
    (tmp_path / "hi.mp4").write_bytes(
        site.ask("POST", "/api/spelling", json={"text": "hi", "pace": 2}).content
    )
    with av.open(tmp_path / "hi.mp4") as video:
        assert video.duration > 1.5 * av.time_base
    assert "Cannot spell" in site.ask("POST", "/api/spelling", json={"text": "4"}).json()["detail"]


def test_the_manual_lists_every_route_of_the_openapi_description_and_every_limit(site):
    paths = site.ask("GET", "/api/openapi.json").json()["paths"]
    routes = {f"{method.upper()} {path}" for path in paths for method in paths[path]}
    manual = MANUAL.read_text()
    assert set(re.findall(r"^\| `([A-Z]+ /api/\S+)`", manual, re.MULTILINE)) == routes
    stated = re.findall(r"^\| `(\w+)` \| ([\d,]+) \|", manual, re.MULTILINE)
    assert {name: int(value.replace(",", "")) for name, value in stated} == asdict(LIMITS)
