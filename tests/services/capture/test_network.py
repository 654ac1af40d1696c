import time
import traceback

import pytest
import trustme

from signwire.errors import SignwireError
from signwire_capture import network
from signwire_capture.sources import check_source
from tests.standins.cameras import file_server, mjpeg_camera, rtsp_camera
from tests.standins.footage import number_of, numbered, write_clip

PICTURES = numbered(30)


@pytest.fixture(params=[mjpeg_camera, rtsp_camera])
def serve(request):
    return request.param


def with_login(url, login):
    return url.replace("://", f"://{login}@")


def test_a_stream_gives_its_pictures_timed_by_the_clock(serve, capture):
    with serve(PICTURES, login="me:secret") as camera:
        before = time.time()
        run = capture(with_login(camera.url, "me:secret"))
        run.until(lambda: len({number_of(frame.pixels) for frame in run.frames}) >= 5)
    assert [frame.seq for frame in run.frames] == list(range(len(run.frames)))
    times = [frame.stream + frame.time for frame in run.frames]
    assert times == sorted(set(times))
    assert before < times[0] < times[-1] < time.time() + 0.001


@pytest.mark.parametrize("state", ["off", "hung"])
def test_a_lost_stream_is_reported_once_and_reopened(serve, capture, caplog, state):
    with serve(PICTURES) as camera:
        run = capture(with_login(camera.url, "me:secret") + "?key=secret")
        first = run.next_frame()
        camera.state = state
        run.until(lambda: run.ends, hurry=state == "hung")
        last = run.frames[-1]
        camera.state = "on"
        frame = run.next_frame(hurry=True)
    assert [(end.reason, end.seq) for end in run.ends] == [("lost", last.seq)]
    assert frame.seq == 0
    assert frame.stream > first.stream
    assert [camera.address in line for line in caplog.messages] == [True, True]
    assert "secret" not in caplog.text


@pytest.mark.parametrize(("state", "cause"), [("on", "401"), ("off", "5XX"), ("hung", "no answer")])
def test_a_stream_that_will_not_open_is_refused_without_its_password(
    serve, capture, monkeypatch, capfd, state, cause
):
    if state == "hung":
        monkeypatch.setattr(network, "TIMEOUT_S", 0.2)
    with serve(PICTURES, login="me:other") as camera:
        camera.state = state
        url = with_login(camera.url, "me:secret")
        with pytest.raises(
            SignwireError, match=f"Cannot open .*{camera.address}.*{cause}"
        ) as error:
            capture(url)
    assert "secret" not in "".join(traceback.format_exception(error.value))
    assert capfd.readouterr().err == ""


def test_tls_is_verified(serve, capture, monkeypatch):
    authority = trustme.CA()
    with serve(PICTURES, authority=authority) as camera:
        with pytest.raises(SignwireError, match="certificate"):
            capture(camera.url)
        with authority.cert_pem.tempfile() as bundle:
            monkeypatch.setenv("REQUESTS_CA_BUNDLE", bundle)
            assert capture(camera.url).next_frame().width == 64


def test_a_certificate_for_another_host_is_refused(serve, capture, monkeypatch):
    authority = trustme.CA()
    other = authority.issue_cert("camera.test")
    monkeypatch.setattr(authority, "issue_cert", lambda _: other)
    with serve(PICTURES, authority=authority) as camera, authority.cert_pem.tempfile() as bundle:
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", bundle)
        with pytest.raises(SignwireError, match="certificate"):
            capture(camera.url)


def test_a_web_page_is_refused(capture, tmp_path):
    (tmp_path / "index.html").write_text("<h1>Camera</h1>")
    with (
        file_server(tmp_path / "index.html") as server,
        pytest.raises(SignwireError, match="not video"),
    ):
        capture(server.url)


def test_a_playlist_is_refused(capture, tmp_path):
    with (
        file_server(write_clip(tmp_path / "a.m3u8", PICTURES)) as server,
        pytest.raises(SignwireError, match="is a playlist"),
    ):
        capture(server.url)


def test_checking_a_url_does_not_connect_to_it():
    with mjpeg_camera(PICTURES) as camera:
        camera.state = "off"
        check_source(camera.url)


@pytest.mark.parametrize("url", ["ftp://me:secret@a.test/", "rtsp://me:secret/@a.test", "http://"])
def test_a_bad_url_is_refused_without_its_password(url):
    with pytest.raises(SignwireError, match="URL") as error:
        check_source(url)
    assert "secret" not in str(error.value)


@pytest.mark.parametrize("url", ["rtsp://me:1234/5@a.test/", "rtsp://a.test/password=1234"])
def test_a_password_out_of_its_place_stays_out_of_the_name(url):
    assert "1234" not in network.network_source(url).name
