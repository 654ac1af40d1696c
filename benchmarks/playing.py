"""Plays a clip through the real `signwire run`, and measures it from outside."""

import json
import os
import struct
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import click
import cv2
import psutil
from msgspec.structs import replace
from websockets.sync.client import connect

from signwire.messages import End, Prediction, Speech, Status, Word
from signwire.runner import Visitor
from signwire.service import Wiring
from signwire.settings import BROWSER, Settings
from signwire.video.reading import read_video
from signwire_gateway.listening import page_address

SIGNWIRE = sys.executable, "-m", "signwire_cli"
_SAMPLE_EVERY_S = 0.25
_PATIENCE_S = 30.0
# As the page sends its camera.
_PAGE_SIDE_PX, _PAGE_QUALITY = 640, 80
_PAGE_TOPICS = "prediction,draft,word,cover,video,sound"


@dataclass
class Playing:
    """CPU is counted from the first prediction to about the last, so start-up is left out."""

    ready_s: float = 0.0  # From the command to the first frame.
    frames: int = 0  # Those over which CPU was counted.
    cpu_s: Counter[str] = field(default_factory=Counter)  # By service.
    delays_s: list[float] = field(default_factory=list)  # From each frame to its prediction.
    sounds_s: list[float] = field(default_factory=list)  # From each word to its sound.
    memory_mb: list[float] = field(default_factory=list)  # Sampled evenly, if it was asked for.


def play(clip: Path, settings: Settings, *, weigh: bool = False) -> Playing:
    with _run(replace(settings, source=str(clip))) as (run, visitor):
        return _measure(run, visitor, weigh)


def play_as_a_page(clip: Path, settings: Settings) -> Playing:
    """The clip goes to the gateway as JPEGs, and the censored video comes back."""
    frames = []
    for seconds, image in read_video(clip):
        scale = min(1, _PAGE_SIDE_PX / max(image.shape))
        small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        _, jpeg = cv2.imencode(".jpg", small, (cv2.IMWRITE_JPEG_QUALITY, _PAGE_QUALITY))
        frames.append((seconds, struct.pack("<d", seconds) + jpeg.tobytes()))
    with _run(replace(settings, source=BROWSER)) as (run, visitor):
        _wait_until_ready(run, visitor)
        address = urlsplit(page_address(settings)).netloc
        page = threading.Thread(target=_send, args=[address, frames])
        page.start()
        playing = _measure(run, visitor, weigh=False)
        page.join()
        return playing


@contextmanager
def _run(settings: Settings) -> Iterator[tuple["_Run", Visitor]]:
    wiring = Wiring(subscribes=(Prediction, Word, Speech, End, Status), publishes=False)
    with tempfile.TemporaryDirectory() as folder, closing(Visitor(settings, [], wiring)) as visitor:
        run = _Run(replace(settings, data=Path(folder), audio_out=Path(folder, "sound")))
        with closing(run):
            yield run, visitor


class _Run:
    def __init__(self, settings: Settings) -> None:
        self.began = time.time()
        self._process = psutil.Popen(
            [*SIGNWIRE, "run", "--headless", "--source", settings.source],
            env=os.environ | settings.variables(),
            stdout=subprocess.DEVNULL,
        )
        self._services: dict[str, psutil.Process] = {}

    def services(self) -> dict[str, psutil.Process]:
        children = self._process.children()
        return {"run": self._process} | {_name(child): child for child in children}

    def cpu_s(self) -> Counter[str]:
        self._services = self._services or self.services()
        return Counter({name: sum(each.cpu_times()[:2]) for name, each in self._services.items()})

    def memory_mb(self) -> float:
        return sum(each.memory_full_info().pss for each in self._services.values()) / 1e6

    def check(self, since: float) -> None:
        if self._process.poll() or time.time() - since > _PATIENCE_S:
            raise click.ClickException("`signwire run` has failed, or is silent")

    def close(self) -> None:
        with suppress(psutil.NoSuchProcess):
            self._process.terminate()
        self._process.wait()


def _name(service: psutil.Process) -> str:
    line = service.cmdline()
    return line[line.index("serve") + 1]


def _wait_until_ready(run: _Run, visitor: Visitor) -> None:
    ready: set[str] = set()
    while "landmarks" not in ready or len(ready) < len(run.services()):
        run.check(run.began)
        ready |= {m.session for m in visitor.receive(0.1) if isinstance(m, Status) and m.ready}


def _measure(run: _Run, visitor: Visitor, weigh: bool) -> Playing:
    playing, words, ended = Playing(), dict[str, float](), set[str]()
    samples: list[tuple[int, Counter[str]]] = []
    heard, sampled = time.time(), 0.0
    while "speech" not in ended:
        run.check(heard)
        for message in visitor.receive(0.1):
            now = time.time()
            match message:
                case Prediction() if "capture" not in ended:
                    playing.ready_s, heard = message.stream - run.began, now
                    # The predictions after a stream's last frame are early, and of no frame.
                    if (delay_s := now - message.stream - message.time) > 0:
                        playing.delays_s.append(delay_s)
                    if delay_s > 0 and now - sampled > _SAMPLE_EVERY_S:
                        sampled = now
                        with suppress(psutil.Error):
                            samples.append((message.seq, run.cpu_s()))
                            playing.memory_mb += [run.memory_mb()] if weigh else []
                case Word():
                    words.setdefault(message.id, now)
                case Speech(spoken=True) if message.word_id in words:
                    playing.sounds_s.append(now - words[message.word_id])
                case End():
                    ended.add(message.stage)
    (first, before), (last, after) = samples[0], samples[-1]
    playing.frames, playing.cpu_s = last - first, after - before
    return playing


def _send(address: str, frames: list[tuple[float, bytes]]) -> None:
    with closing(HTTPConnection(address)) as link:
        link.request("POST", "/api/sessions")
        session = json.load(link.getresponse())["session"]
    url = f"ws://{address}/api/sessions/{session}/stream?topics={_PAGE_TOPICS}"
    with connect(url, proxy=None, max_queue=None) as socket:
        began = time.monotonic()
        for seconds, frame in frames:
            time.sleep(max(0, began + seconds - time.monotonic()))
            socket.send(frame)
        socket.send(json.dumps({"topic": "end"}))
