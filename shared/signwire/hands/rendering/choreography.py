"""What the hand does and when: poses joined by smooth moves. It knows nothing of pixels."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from itertools import pairwise

from signwire.errors import SignwireError
from signwire.hands.rendering.handshapes import handshape
from signwire.hands.rendering.skeleton import Pose

DEFAULT_LETTERS_PER_S = 1.5
# From a beginner's long hold to past a fluent signer's five letters a second.
_SLOWEST_LETTERS_PER_S, _FASTEST_LETTERS_PER_S = 0.1, 10

_CHANGE_SHARE = 0.4  # Of a letter's time. The rest is its hold.
_LONGEST_CHANGE_S = 0.3  # Slow signers hold for longer, but move no more slowly.
_RISE_S, _DROP_S = 0.5, 0.35
_REST_S = 0.8  # Out of view for long enough that a reader ends the word.
_OUT_OF_VIEW_PALMS = 3.2
_SLIDE_PALMS = 0.5
_STROKE_CHANGES = 3  # J and Z take as long to draw as this many changes of handshape.
_SHORTEST_STROKE_S = 0.3

# Where the hand goes, as (right, down) in palms and (twist, pitch, roll) in degrees from its
# handshape. The signer's right is the picture's left, so the viewer sees both letters mirrored.
_J_CURVE = (
    ((0.0, -0.2), (0, 0, 0)),
    ((0.2, 0.15), (-5, 35, -35)),
    ((0.0, 0.55), (-100, 75, -25)),
    ((0.1, 0.1), (-115, 25, 12)),
)
_Z_CORNERS = (
    ((0.3, -0.2), (0, 10, 6)),
    ((-0.4, -0.2), (0, 10, -10)),
    ((0.3, 0.4), (0, 25, 6)),
    ((-0.4, 0.4), (0, 25, -10)),
)


@dataclass(frozen=True)
class Moment:
    pose: Pose | None  # None while the hand is out of view.
    caption: str


@dataclass(frozen=True)
class _Move:
    start_s: float
    seconds: float
    path: tuple[Pose, ...]  # The control points of a Bézier curve. One is a hold, none a rest.
    caption: str


class Timeline:
    """Built by chained calls: `Timeline().spell("hi").show("open_palm").drop()`."""

    def __init__(self, letters_per_s: float = DEFAULT_LETTERS_PER_S) -> None:
        if not _SLOWEST_LETTERS_PER_S <= letters_per_s <= _FASTEST_LETTERS_PER_S:
            raise SignwireError(
                f"The pace must be from {_SLOWEST_LETTERS_PER_S} to {_FASTEST_LETTERS_PER_S} "
                f"letters a second, not {letters_per_s:g}"
            )
        self.seconds = 0.0
        self._change_s = min(_CHANGE_SHARE / letters_per_s, _LONGEST_CHANGE_S)
        self._hold_s = 1 / letters_per_s - self._change_s
        self._stroke_s = max(_STROKE_CHANGES * self._change_s, _SHORTEST_STROKE_S)
        self._moves: list[_Move] = []
        self._pose: Pose | None = None

    def spell(self, word: str) -> "Timeline":
        """Spells letters from a to z, and leaves the hand up."""
        slid = False
        for before, letter in pairwise(" " + word):
            slid = letter == before and not slid  # A third letter slides back, to stay in view.
            if letter == "j":
                self._draw_j()
            elif letter == "z":
                self._draw_z()
            else:
                pose = handshape(letter).moved(-_SLIDE_PALMS * slid, 0)
                self.hold(pose, self._hold_s, letter.upper())
        return self

    def show(self, name: str, seconds: float | None = None) -> "Timeline":
        """Holds a named handshape, by default for as long as a letter."""
        caption = name.replace("_", " ").upper()
        return self.hold(handshape(name), self._hold_s if seconds is None else seconds, caption)

    def hold(self, pose: Pose, seconds: float, caption: str = "") -> "Timeline":
        """Moves to any pose, rising into view if need be, and keeps still."""
        if self._pose is None:
            # The repeated point slows the arrival, so that a tracker has caught up by the hold.
            self._add(_RISE_S, (pose.moved(0, _OUT_OF_VIEW_PALMS), pose, pose), caption)
        else:
            self._add(self._change_s, (self._pose, pose), caption)
        self._add(seconds, (pose,), caption)
        return self

    def drop(self, seconds: float = _REST_S) -> "Timeline":
        """Lowers the hand, and keeps it out of view for `seconds`."""
        if self._pose is not None:
            self._add(_DROP_S, (self._pose, self._pose.moved(0, _OUT_OF_VIEW_PALMS)), "")
        self._add(seconds, (), "")
        return self

    def at(self, time: float) -> Moment:
        """Every moment of one hold has the very same `Pose`."""
        index = bisect_right(self._moves, time, key=lambda move: move.start_s) - 1
        if index < 0 or time >= self.seconds:
            return Moment(None, "")
        move = self._moves[index]
        elapsed = (time - move.start_s) / move.seconds
        eased = elapsed * elapsed * (3 - 2 * elapsed)
        path = move.path
        while len(path) > 1:
            path = tuple(start.toward(end, eased) for start, end in pairwise(path))
        return Moment(path[0] if path else None, move.caption)

    def _draw_j(self) -> None:
        curve = tuple(handshape("i").moved(*shift).turned(*turn) for shift, turn in _J_CURVE)
        self._draw("J", [curve])

    def _draw_z(self) -> None:
        # The index of D over the fist of S.
        joints = handshape("s").joints.copy()
        joints[1] = handshape("d").joints[1]
        pointing = replace(handshape("d"), joints=joints, turn=handshape("i").turn)
        corners = [pointing.moved(*shift).turned(*turn) for shift, turn in _Z_CORNERS]
        self._draw("Z", list(pairwise(corners)))

    def _draw(self, caption: str, strokes: list[tuple[Pose, ...]]) -> None:
        # A longer pause at either end would be a letter of its own, such as the I of a J.
        pause_s = self._change_s / 3
        self.hold(strokes[0][0], pause_s, caption)
        for stroke in strokes:
            self._add(self._stroke_s / len(strokes), stroke, caption)
        self._add(pause_s, strokes[-1][-1:], caption)

    def _add(self, seconds: float, path: tuple[Pose, ...], caption: str) -> None:
        self._moves.append(_Move(self.seconds, seconds, path, caption))
        self.seconds += seconds
        self._pose = path[-1] if path else None
