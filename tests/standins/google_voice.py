"""Stands in for Google Translate's voice: a proxy that answers for it and forwards nothing."""

import base64
import io
import json
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from urllib.parse import parse_qs

import av
import numpy as np
import trustme

from tests.standins.loopback import Handler, Server, tls_context

RATE_HZ = 24_000


@contextmanager
def google_voice():
    """Gives a server whose `variables` send any process's gTTS requests to it.

    `words` lists what it was asked to say. `answer` is "audio", "no audio", "noise", "silence" or
    an HTTP status.
    """
    authority = trustme.CA()
    server = Server(TunnelHandler)
    server.tls = tls_context(authority, "translate.google.com")
    server.words, server.answer = [], "audio"
    with authority.cert_pem.tempfile() as bundle, server.running():
        proxy = f"http://{server.address}"
        server.variables = {
            "HTTPS_PROXY": proxy,
            "https_proxy": proxy,
            "NO_PROXY": "127.0.0.1",
            "no_proxy": "127.0.0.1",
            "REQUESTS_CA_BUNDLE": bundle,
        }
        yield server


class TunnelHandler(Handler):
    def do_CONNECT(self):  # noqa: N802
        self.send_response(200)
        self.end_headers()
        with self.server.tls.wrap_socket(self.connection, server_side=True) as tunnel:
            VoiceHandler(tunnel, self.client_address, self.server)


class VoiceHandler(Handler):
    def do_POST(self):  # noqa: N802
        form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
        call, arguments, *_ = json.loads(form["f.req"][0])[0][0]
        self.server.words.append(json.loads(arguments)[0])
        match self.server.answer:
            case "silence":
                self.server.closing.wait()
            case int(status):
                self.reply(b"", status)
            case answer:
                audio = {"audio": tone_mp3(), "noise": b"not sound", "no audio": None}[answer]
                result = audio and json.dumps([base64.b64encode(audio).decode()])
                line = json.dumps([["wrb.fr", call, result]], separators=(",", ":"))
                self.reply(f")]}}'\n\n{line}\n".encode())


def tone(seconds, rate_hz):
    phase = 2 * np.pi * 440 * np.arange(round(seconds * rate_hz)) / rate_hz
    return (10_000 * np.sin(phase)).astype(np.int16)


def tone_mp3():
    buffer = io.BytesIO()
    with av.open(buffer, "w", "mp3") as container:
        stream = container.add_stream("mp3", RATE_HZ, layout="mono")
        frame = av.AudioFrame.from_ndarray(tone(0.3, RATE_HZ)[None], "s16", "mono")
        frame.sample_rate = RATE_HZ
        container.mux(stream.encode(frame) + stream.encode())
    return buffer.getvalue()


if __name__ == "__main__":
    # Runs a command in a new network namespace, then prints the words that it sent to Google.
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    with google_voice() as voice, tempfile.TemporaryDirectory() as empty_cache:
        models = os.getenv("SIGNWIRE_MODELS") or os.environ["SIGNWIRE_CACHE"]
        folders = {"SIGNWIRE_MODELS": models, "SIGNWIRE_CACHE": empty_cache}
        status = subprocess.call(sys.argv[1:], env=os.environ | voice.variables | folders)
    print(json.dumps(voice.words))
    sys.exit(status)
