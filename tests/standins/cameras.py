"""Network cameras and a file server on loopback. Pass a `trustme.CA` as `authority` for TLS."""

import base64
import http.client
import itertools
import re
import struct
from fractions import Fraction

import av
import cv2

from tests.standins.loopback import Handler, Server

RTP_CLOCK_HZ = 90_000
RTP_PAYLOAD_BYTES = 1400
SDP = b"""v=0
o=- 0 0 IN IP4 127.0.0.1
s=Stand-in
t=0 0
m=video 0 RTP/AVP 96
a=rtpmap:96 H264/90000
a=fmtp:96 packetization-mode=1
a=control:video
"""


def mjpeg_camera(images, fps=50, *, login=None, authority=None):
    frames = [cv2.imencode(".jpg", image)[1].tobytes() for image in images]
    return Camera(MjpegHandler, "http", frames, fps, login, authority).running()


def rtsp_camera(images, fps=50, *, login=None, authority=None):
    return Camera(RtspHandler, "rtsp", h264(images, fps), fps, login, authority).running()


def file_server(path, *, ranges=True):
    """Serves a file and those beside it. Without `ranges`, a client cannot seek."""
    server = Server(FileHandler)
    server.url = f"http://{server.address}/{path.name}"
    server.files = {f"/{file.name}": file for file in path.parent.iterdir()}
    server.ranges = ranges
    return server.running()


class Camera(Server):
    """Shows its frames in a loop while `state` is "on". It can also be "off" or "hung"."""

    def __init__(self, handler, scheme, frames, fps, login, authority):
        super().__init__(handler, authority)
        self.url = f"{scheme}{'s' if authority else ''}://{self.address}/live"
        self.frames, self.fps, self.login = frames, fps, login
        self.state = "on"

    def play(self):
        for frame in itertools.cycle(self.frames):
            if self.closing.wait(1 / self.fps) or self.state != "on":
                break
            yield frame
        if self.state == "hung":
            self.closing.wait()

    def refusal(self, headers):
        """The status with which to turn a request away, if any. A hung camera never answers."""
        if self.state == "hung":
            self.closing.wait()
        if self.state != "on":
            return 503
        if self.login:
            expected = f"Basic {base64.b64encode(self.login.encode()).decode()}"
            return None if headers.get("Authorization") == expected else 401
        return None


class MjpegHandler(Handler):
    def do_GET(self):  # noqa: N802
        refusal = self.server.refusal(self.headers)
        self.send_response(refusal or 200)
        self.send_header("WWW-Authenticate", 'Basic realm="camera"')
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        self.end_headers()
        for jpeg in () if refusal else self.server.play():
            head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(jpeg)
            self.wfile.write(head + jpeg + b"\r\n")


class RtspHandler(Handler):
    """H.264 over RTP, interleaved in the RTSP connection."""

    def handle_one_request(self):
        method = self.rfile.readline().partition(b" ")[0]
        headers = http.client.parse_headers(self.rfile)
        refusal = self.server.refusal(headers)
        self.close_connection = method in (b"", b"PLAY", b"TEARDOWN")
        body = SDP if method == b"DESCRIBE" and not refusal else b""
        lines = [
            f"RTSP/1.0 {refusal or 200} Status",
            f"CSeq: {headers['CSeq']}",
            "Session: 1",
            "Transport: RTP/AVP/TCP;unicast;interleaved=0-1",
            'WWW-Authenticate: Basic realm="camera"',
            f"Content-Length: {len(body)}",
        ]
        self.wfile.write("\r\n".join([*lines, "", ""]).encode() + body)
        if method == b"PLAY" and not refusal:
            self.stream()

    def stream(self):
        numbers = itertools.count()
        for n, frame in enumerate(self.server.play()):
            payloads = list(rtp_payloads(frame))
            ticks = int(n * RTP_CLOCK_HZ / self.server.fps)
            for index, payload in enumerate(payloads, 1):
                kind = 96 | (index == len(payloads)) << 7
                packet = (
                    struct.pack(">BBHII", 0x80, kind, next(numbers) % 2**16, ticks, 1) + payload
                )
                self.wfile.write(struct.pack(">cBH", b"$", 0, len(packet)) + packet)


class FileHandler(Handler):
    def do_GET(self):  # noqa: N802
        data = self.server.files[self.path].read_bytes()
        wanted = re.match(r"bytes=(\d+)-", self.headers.get("Range", ""))
        if not (wanted and self.server.ranges):
            self.reply(data)
            return
        start = int(wanted[1])
        self.send_response(206)
        self.send_header("Content-Range", f"bytes {start}-{len(data) - 1}/{len(data)}")
        self.send_header("Content-Length", str(len(data) - start))
        self.end_headers()
        self.wfile.write(data[start:])


def h264(images, fps):
    encoder = av.CodecContext.create("libx264", "w")
    encoder.height, encoder.width, _ = images[0].shape
    encoder.pix_fmt, encoder.time_base = "yuv420p", Fraction(1, fps)
    encoder.options = {"preset": "ultrafast", "tune": "zerolatency"}
    frames = [*(av.VideoFrame.from_ndarray(image, "bgr24") for image in images), None]
    return [bytes(packet) for frame in frames for packet in encoder.encode(frame)]


def rtp_payloads(frame):
    """Each of a frame's NAL units whole, or in fragments if it is long."""
    for unit in re.split(b"\0?\0\0\1", frame)[1:]:
        if len(unit) <= RTP_PAYLOAD_BYTES:
            yield unit
            continue
        starts = range(1, len(unit), RTP_PAYLOAD_BYTES)
        for start in starts:
            flags = (start == starts[0]) << 7 | (start == starts[-1]) << 6
            head = bytes([unit[0] & 0xE0 | 28, flags | unit[0] & 0x1F])
            yield head + unit[start : start + RTP_PAYLOAD_BYTES]
