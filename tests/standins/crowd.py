"""Many sessions of landmarks, published as their edge hosts would publish them."""

import itertools
import random
import time
from collections import Counter
from contextlib import closing
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from signwire.hands.rendering import Timeline
from signwire.messages import End, Hands, Header
from signwire.packs.pack import load_pack
from signwire.runner import Visitor
from signwire_landmarks.stream import HandStream
from tests.standins.hands import moments

FPS = 30
# A camera's tracker is never still, and a moving hand is more work to classify.
JITTER_PX = 0.7
# Sessions are spread over this many moments of each frame's time, as cameras are.
PHASES = 8


def performance(text, letters_per_s=3):
    """The `hands` messages of the rendered hand as it spells the text."""
    rng = np.random.default_rng(0)
    timeline = Timeline(letters_per_s).spell(text)
    return followed(
        [hand + rng.normal(0, JITTER_PX, hand.shape) for hand in hands]
        for _, hands in moments(timeline, FPS)
    )


def followed(frames):
    """The `hands` messages for each frame's landmarks."""
    stream = HandStream(load_pack("asl"))
    return [
        stream.hands(Header(session="a", stream=0, seq=seq, time=seq / FPS), hands)
        for seq, hands in enumerate(frames)
    ]


@dataclass
class _Camera:
    session: str
    messages: list[Hands]
    stream: float
    next: int  # It may join a performance part way.

    def __post_init__(self):
        self.previous = None

    def due(self, now):
        """What it has captured by now, and its `End` after the last."""
        while self.next < len(self.messages) and self.stream + self.next / FPS <= now:
            own = {"session": self.session, "stream": self.stream, "previous": self.previous}
            yield (hands := replace(self.messages[self.next], **own))
            self.previous, self.next = self.next, self.next + 1
            if self.next == len(self.messages):
                yield End(**hands.header(), stage="landmarks", reason="finished")


def play(settings, performances, count, *, seconds=0, name="s", meanwhile=lambda elapsed: None):
    """Keeps `count` sessions going in real time, and counts the messages by topic and the drops.

    With no `seconds`, each is one whole performance. Otherwise the first ones begin part way
    through, and each that ends makes way for a new session. The sessions of seat 0 are `s0.0`,
    `s0.1` and so on. `meanwhile` is called often.
    """
    rng, sent = random.Random(0), Counter()
    with closing(Visitor(settings, [])) as visitor:
        while not visitor.ready:
            visitor.receive(0.1)
        began, turns = time.time(), [itertools.count() for _ in range(count)]

        def camera(seat, at, part_way=False):
            turn = next(turns[seat])
            messages = performances[(seat + turn) % len(performances)]
            first = rng.randrange(len(messages)) if part_way else 0
            return _Camera(f"{name}{seat}.{turn}", messages, at - first / FPS, first)

        seats = {n: camera(n, began + n % PHASES / PHASES / FPS, seconds > 0) for n in range(count)}
        while seats and not 0 < seconds < time.time() - began:
            now = time.time()
            for seat, playing in list(seats.items()):
                for message in playing.due(now):
                    visitor.send(message)
                    sent[message.topic] += 1
                if playing.next == len(playing.messages):
                    del seats[seat]
                    if seconds:
                        seats[seat] = camera(seat, playing.stream + playing.next / FPS)
            meanwhile(now - began)
            visitor.receive(0)
            time.sleep(-(time.time() - began) % (1 / PHASES / FPS))
        for playing in seats.values():
            last = {"seq": playing.previous or 0, "time": (playing.previous or 0) / FPS}
            own = {"session": playing.session, "stream": playing.stream}
            visitor.send(End(**own, **last, stage="landmarks", reason="finished"))
    return sent + visitor.drops
