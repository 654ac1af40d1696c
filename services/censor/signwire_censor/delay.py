"""Holds one live stream's frames until it is known what must be covered in each."""

import math
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from signwire.messages import Frame, Hand, Seen
from signwire.video.frames import GRACE_S, image_of
from signwire_censor.boxes import Covering
from signwire_censor.lookahead import Lookahead

# Lets six frames of a nominal 30 a second count as a fifth of a second.
_CLOCK_SLACK_S = 0.02
# A busy tracker skips frames. For this long they are left out, so that the video does not flash.
_LONGEST_SKIP_S = 0.25
# Frames and hands come on different sockets, so a verdict can be a little ahead of its frame.
_KEPT_VERDICTS = 512


@dataclass(frozen=True)
class Release:
    frame: Frame
    covering: Covering | None  # None if there was no verdict in time.
    hands: list[Hand]  # Those in view and not covered.


class DelayLine:
    """With no lookahead it censors nothing, and only pairs each frame with its hands."""

    def __init__(self, lookahead: Lookahead | None, delay_s: float, drops: Counter[str]) -> None:
        self._lookahead, self._delay_s, self._drops = lookahead, delay_s, drops
        self.held: deque[tuple[float, Frame]] = deque()
        self._verdicts: dict[int, list[Hand]] = {}
        self._unsearched: dict[int, list[Hand]] = {}
        self._tracked_seq = -1
        self._tracked_s = self._shown_s = -math.inf

    def add_hands(self, hands: Seen) -> None:
        """A frame has its verdict once it is searched, or leads without a gap to one that is."""
        if hands.seq != self._tracked_seq + 1:
            self._unsearched.clear()
        self._tracked_seq, self._tracked_s = hands.seq, hands.time
        self._unsearched[hands.seq] = hands.hands
        if hands.searched or not self._lookahead:
            self._verdicts |= self._unsearched
            self._unsearched.clear()
        while len(self._verdicts) > _KEPT_VERDICTS:
            del self._verdicts[next(iter(self._verdicts))]
        if self._lookahead:
            self._lookahead.observe(hands.time, hands.hands)
            self._lookahead.forget_before(self.held[0][1].time if self.held else hands.time - 1)

    def end_of_hands(self) -> None:
        self._unsearched.clear()
        self._tracked_s = math.inf

    def release(self, now: float) -> Iterator[Release]:
        while self.held:
            arrived, frame = self.held[0]
            # What follows a frame can show a hand that was already in it, so that must be tracked.
            needed_s = frame.time + max(0, self._delay_s - _CLOCK_SLACK_S)
            if now - arrived >= self._delay_s:  # The source may have paused.
                needed_s = min(needed_s, self.held[-1][1].time)
            decided = self._tracked_s >= needed_s and frame.seq not in self._unsearched
            if not decided and now - arrived < self._delay_s + GRACE_S:
                return
            self.held.popleft()
            hands = self._verdicts.pop(frame.seq, None)
            if not self._lookahead:
                yield self._passed(frame, Covering(), hands or [])
            elif decided and hands is not None:
                covering = self._lookahead.covering(
                    frame.time, (frame.width, frame.height), partial(image_of, frame)
                )
                yield self._passed(frame, covering, hands)
            elif decided and frame.time - self._shown_s <= _LONGEST_SKIP_S:
                self._drops["skipped"] += 1
            else:
                self._drops["no verdict"] += 1
                yield Release(frame, None, [])

    def _passed(self, frame: Frame, covering: Covering, hands: list[Hand]) -> Release:
        self._shown_s = frame.time
        shown = [hand for hand in hands if hand.landmarks and hand.id not in covering.hidden]
        return Release(frame, covering, shown)
