"""Faults in mid-word, on a whole chain with Redis and keys. The camera is a stand-in."""

import signal
import time
from contextlib import ExitStack, closing, contextmanager

import cv2
from msgspec.structs import replace

from signwire import downloads
from signwire.hands.rendering import Footage, Timeline
from signwire.keys import make_keys
from signwire.store import open_store
from tests.standins.bus import free_bus, until
from tests.standins.cameras import Camera, MjpegHandler
from tests.standins.cluster import cluster, listening
from tests.standins.redis import redis_server

SERVICES = ["broker", "landmarks", "classifier", "assembler", "speech", "censor", "gateway"]
FPS = 15
WORD, HALF = "bad", "ba"


class Signer(Camera):
    """Spells as far as it is told to, and holds the letter there, as one who sees a stall would."""

    def __init__(self):
        timeline = Timeline(2.5).spell(WORD).drop(0.1)
        footage = Footage(timeline, FPS, (320, 240))
        frames = [cv2.imencode(".jpg", image)[1].tobytes() for image in footage]
        super().__init__(MjpegHandler, "http", frames, FPS, None, None)
        moments = [timeline.at(index / FPS) for index in range(len(frames))]
        held = [i for i, m in enumerate(moments[1:]) if m == moments[i] and m.caption]
        self._half = max(i for i in held if moments[i].caption.lower() == HALF[-1])
        self._at = self._limit = 0

    def begin(self):
        self._at, self._limit = 0, self._half

    def finish(self):
        self._limit = len(self.frames) - 1

    def play(self):
        while not self.closing.wait(1 / self.fps):
            yield self.frames[self._at]
            self._at = min(self._at + 1, self._limit)


class Stage:
    def __init__(self, chain, redis, signer, ears):
        self.chain, self.redis, self.signer, self.ears = chain, redis, signer, ears
        self.spelled = 0

    @contextmanager
    def in_mid_word(self):
        """Afterwards the signer ends the word, which must be read whole, and spoken."""
        began = time.time()
        self.signer.begin()
        until(lambda: any(draft.text == HALF for _, draft in self.ears.since("draft", began)))
        self._frames_pass(4)
        yield
        self.signer.finish()
        self.spelled += 1
        until(lambda: self.ears.since("speech", began))
        assert {word.text for _, word in self.ears.since("word", began)} == {WORD}
        assert [speech.spoken for _, speech in self.ears.since("speech", began)] == [True]

    def kill_and_restart(self, name):
        """Returns the seconds from the process's start until the chain is reading again."""
        self.chain.kill(name)
        began = time.time()
        self.chain.revive(name)
        until(self.chain[name].is_ready, every_s=0.02)
        self._reading_again()
        seconds = time.time() - began
        self._frames_pass(FPS // 2 + 2)
        return seconds

    def stall(self, name):
        """Returns the seconds from its waking until the chain is reading again."""
        process, broker = self.chain[name].process, self.chain["broker"]
        alive = broker.metric("signwire_replicas")
        process.send_signal(signal.SIGSTOP)
        until(lambda: broker.metric("signwire_replicas") < alive, every_s=0.1)
        began = time.time()
        process.send_signal(signal.SIGCONT)
        self._reading_again()
        return time.time() - began

    def check_nothing_is_lost_or_doubled(self):
        with closing(open_store(self.chain.settings)) as store:
            until(lambda: store.answers() and len(store.entries("local")) >= self.spelled)
            assert [entry.word.text for entry in store.entries("local")] == [WORD] * self.spelled
        assert len({word.id for word in self.ears["word"]}) == self.spelled
        assert len(list(self.chain.settings.audio_out.iterdir())) == self.spelled

    def _reading_again(self):
        until(self.chain["assembler"].is_ready, every_s=0.02)
        self._frames_pass(1)

    def _frames_pass(self, count):
        now = time.time()
        until(lambda: len(self.ears.since("prediction", now)) >= count)


@contextmanager
def staged(settings, folder):
    downloads.hand_networks(settings)
    downloads.piper_voice(settings)
    list(make_keys(folder / "keys"))
    with ExitStack() as stack:
        redis = stack.enter_context(redis_server(folder))
        signer = stack.enter_context(Signer().running())
        (folder / "keys/redis-password").unlink()
        own = {"keys": folder / "keys", "audio_out": folder / "sound", "runtime": folder / "run"}
        settings = replace(settings, bus=free_bus(), redis=redis.url, source=signer.url, **own)
        chain = stack.enter_context(cluster(settings, folder, *SERVICES, "capture"))
        chain.wait()
        ears = stack.enter_context(listening(settings, "prediction", "draft", "word", "speech"))
        yield Stage(chain, redis, signer, ears)
