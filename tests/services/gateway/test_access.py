import json
import socket as sockets
from dataclasses import replace
from pathlib import Path

import pytest
from websockets.exceptions import InvalidStatus

from signwire.errors import SignwireError
from signwire.settings import Settings
from signwire_gateway.listening import listen
from tests.standins.commands import eventually
from tests.standins.gateway import GREY, TOKEN, frame_message, hear


@pytest.mark.parametrize("origin", ["https://other.example", "null", "http://localhost:9"])
def test_another_web_site_gets_nothing(guest, origin):
    assert guest.ask("GET", "/transcript", headers={"Origin": origin}).status_code == 403
    assert (
        guest.ask("POST", "/words", json={"text": "x"}, headers={"Origin": origin}).status_code
        == 403
    )
    with pytest.raises(InvalidStatus, match="403"):
        guest.stream(origin=origin)


def test_a_name_that_is_pointed_at_loopback_gets_nothing(site):
    assert site.ask("GET", "/api/about", headers={"Host": "other.example"}).status_code == 403
    assert site.ask("GET", "/api/about", headers={"Host": "localhost:1"}).ok


def test_another_site_cannot_frame_the_page_or_show_the_video(site, guest):
    assert "frame-ancestors 'none'" in site.ask("GET", "/").headers["content-security-policy"]
    with guest.ask("GET", "/video.mjpeg", stream=True) as video:
        assert video.headers["cross-origin-resource-policy"] == "same-origin"


def test_a_listed_site_is_let_in(guest):
    origin = "http://localhost:8000"
    assert (
        guest.ask("GET", headers={"Origin": origin}).headers["access-control-allow-origin"]
        == origin
    )
    with guest.stream(origin=origin) as socket:
        assert hear(socket, "state")["session"] == guest.session


def test_no_app_can_send_frames_as_the_capture(guest):
    with replace(guest, session="local").stream() as socket:
        socket.send(frame_message(0, GREY))
        assert "make a session" in hear(socket, "error")["detail"]


@pytest.mark.parametrize("token", [None, "wrong", "a.b", "é"])
def test_with_a_token_set_nothing_but_the_page_opens_without_it(locked, token):
    assert locked.ask("GET", "/").ok
    for method, path in [("GET", "/about"), ("POST", "/sessions"), ("GET", "/handshapes/a.png")]:
        assert locked.ask(method, f"/api{path}", token).status_code == 401


def test_one_user_s_session_is_closed_to_another_and_to_the_access_token(locked):
    ours, theirs = locked.guest(), locked.guest()
    ours.say("private")
    assert ours.ask("GET", "/transcript.txt").text == "private\n"
    for token in (theirs.token, TOKEN):
        intruder = replace(ours, token=token)
        for path in ("", "/transcript", "/vocabulary", "/video.mjpeg"):
            assert intruder.ask("GET", path).status_code == 403
        with pytest.raises(InvalidStatus, match="403"):
            intruder.stream()
        assert locked.ask("GET", "/api/sessions", token).json() == []
    assert locked.ask("POST", "/api/sessions", theirs.token).status_code == 403


def test_a_session_past_the_limit_is_refused_until_one_leaves(locked):
    third = locked.guest()
    with locked.guest().stream() as first, locked.guest().stream() as second:
        assert hear(first, "state") != hear(second, "state")
        with third.stream() as refused:
            assert "limit on sessions is 2" in hear(refused, "error")["detail"]

    def is_let_in():
        with third.stream() as socket:
            return json.loads(socket.recv(20))["topic"] == "state"

    eventually(is_let_in)


def test_no_session_ticket_comes_to_upset_a_client_that_reads_on_another_thread(locked):
    with locked.guest().stream() as socket:
        hear(socket, "state")
        assert (socket.socket.version(), socket.socket.session.has_ticket) == ("TLSv1.3", False)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (Settings(host="0.0.0.0"), "needs a token"),
        (Settings(origins="*"), "is not like"),
        (Settings(tls_cert=Path(__file__)), "PEM"),
        (Settings(tls_cert=Path("none.pem")), "No such file"),
    ],
)
def test_unsafe_or_broken_settings_are_refused_before_it_listens(settings, cause):
    with pytest.raises(SignwireError, match=cause):
        listen(settings)


def test_a_port_in_use_is_named():
    refused = pytest.raises(SignwireError, match=r"already in use\. Choose another --port")
    with sockets.create_server(("127.0.0.1", 0)) as other, refused:
        listen(Settings(port=other.getsockname()[1]))
