"""A made-up signer, who strings real poses into words at any pace, or idles and gestures."""

import itertools

import numpy as np

from signwire.arrays import Floats
from signwire.hands.window import WINDOW_S
from signwire.packs.labels import BETWEEN, PALM, REPEAT, REST
from signwire_training.bank import POINT, SHAPES, STILL_LETTERS
from signwire_training.joints import THUMB
from signwire_training.strokes import MOVING_LETTERS, RealStrokes, draw_stroke
from signwire_training.timeline import Timeline
from signwire_training.variation import POINTING

Repertoire = dict[str, Floats]
"""Many varied poses of each label."""

FASTEST_PER_S, SLOWEST_PER_S = 8.0, 0.45
_STARTS_AS = {"j": ("i", "i"), "z": (POINT, "d")}  # The pose, and the letter that it looks like.
_QUICKEST_STROKE_S = {"j": 0.22, "z": 0.4}


class Signer:
    def __init__(
        self,
        repertoire: Repertoire,
        strokes: RealStrokes,
        rng: np.random.Generator,
        letters_per_s: float | None = None,
    ) -> None:
        self._repertoire, self._strokes, self._rng = repertoire, strokes, rng
        pace = letters_per_s or self._scaled(SLOWEST_PER_S, FASTEST_PER_S, toward_high=0.6)
        self._letter_s = 1 / pace
        self._fluency = float(np.clip((pace - 1.5) / 3.5, 0, 1))
        self._move_s = min(self._letter_s * rng.uniform(0.5, 0.9), rng.uniform(0.18, 0.6))
        self._stance = self._pose("s")[0] * 0.6
        self._steadiness = rng.uniform(0.2, 0.9)
        self._doubles_by = rng.choice(["slide", "slide", "bounce", "reform"])

    def spell(self, word: str) -> Timeline:
        """The hand rises or is already up, spells, and drops or stays."""
        rng = self._rng
        runs = [(letter, len(list(run))) for letter, run in itertools.groupby(word)]
        poses = self._coarticulated([letter for letter, _ in runs])
        manner = self._fluency * rng.uniform(0, 0.035), self._fluency * rng.exponential(0.15)
        # A fluent hand may still be rising through its first letter, and travels as it spells.
        arriving = np.array([0, self._fluency * rng.exponential(0.5) * (rng.random() < 0.5), 0])
        heading = self._fluency * rng.normal(0, 0.2, 3)
        if rng.random() < 0.8:
            line = Timeline(self._pose(REST), self._below(), *manner)
            line.go(rng.uniform(0, 0.3), REST, line.pose, line.place)
            early = self._toward(self._pose(REST), poses[0], rng.uniform(0, 1))
            rise_s, low = rng.uniform(0.15, 0.5), line.place * rng.uniform(0.1, 0.3)
            line.go(rise_s, REST, early, low + arriving, eased=False)
        else:
            line = Timeline(poses[0], arriving, *manner)
        for index, ((letter, count), pose) in enumerate(zip(runs, poses, strict=True)):
            last = index == len(runs) - 1
            hold_s = (self._letter_s - self._move_s) * self._scaled(0.5, 1.8)
            # Even fluent signers dwell on the first letter and the last.
            hold_s += (index == 0) * rng.exponential(0.1) + last * rng.exponential(0.25)
            if rng.random() < 0.25 * self._fluency and not last:
                hold_s = 0.02
            place = (line.place + heading if index else arriving) + rng.normal(0, 0.07, 3)
            if index and self._letter_s > 0.8 and rng.random() < 0.35:
                self._hesitate(line, pose)
            if letter in MOVING_LETTERS:
                for _ in range(count):
                    self._stroke(line, letter, pose, place, hold_s)
                continue
            if line.now or index:
                line.go(self._move_s * self._scaled(0.75, 1.4), BETWEEN, pose, place)
            if not index:
                line.place = arriving / 3
            self._hold(line, letter, hold_s)
            for _ in range(count - 1):
                self._double(line, pose)
                self._hold(line, letter, hold_s * self._scaled(0.6, 1.4))
        if rng.random() < 0.85:
            self._drop(line)
        return line

    def control(self, label: str) -> Timeline:
        letter = str(self._rng.choice(list(STILL_LETTERS)))
        line = Timeline(self._pose(letter), np.zeros(3))
        self._hold(line, letter, self._rng.uniform(0.2, 0.6))
        line.go(
            self._rng.uniform(0.2, 0.6), BETWEEN, self._pose(label), self._rng.normal(0, 0.3, 3)
        )
        self._hold(line, label, self._rng.uniform(0.4, 1.2))
        self._drop(line)
        return line

    def idle(self) -> Timeline:
        """Talking hands pass through letter shapes, but on the move or at the wrong angle."""
        rng = self._rng
        line = Timeline(self._pose(REST), rng.normal(0, 1, 3))
        for _ in range(rng.integers(4, 9)):
            shape = str(rng.choice([REST, REST, PALM, "c", rng.choice(SHAPES)]))
            pose = self._toward(self._pose(shape), self._pose(REST), rng.uniform(0, 0.7))
            pose[0] = self._pose(REST)[0] + rng.normal(0, 0.4, 3)
            line.go(rng.uniform(0.15, 0.7), REST, pose, rng.normal(0, rng.uniform(0.3, 1.2), 3))
            if shape == REST:
                line.go(rng.exponential(0.3), REST, pose, line.place)
            elif rng.random() < 0.3:  # A beat, which keeps the shape and looks like a doubling.
                beat, at = rng.normal(0, 0.5, 3), line.place
                for place in (at + beat, at, at + beat):
                    line.go(rng.uniform(0.15, 0.3), REST, pose, place)
        return line

    def doodle(self) -> Timeline:
        """What J and Z are not: their fingers on other paths, and other hands on their paths."""
        rng, home = self._rng, np.zeros(3)
        if rng.random() < 0.6:
            pose = self._pose(rng.choice([POINT, *"iiydgppqk"]))
            line, size = Timeline(pose, home), rng.uniform(0.05, 0.9, 3)
            for _ in range(rng.integers(3, 7)):
                turned = pose.copy()
                turned[0] += rng.normal(0, 0.35 * rng.random(), 3)
                line.go(self._scaled(0.15, 0.9), BETWEEN, turned, size * rng.normal(size=3))
            return line
        # An index that points at the camera looks like a fist, so only an open hand unmakes a Z.
        letter, hands = (
            ("j", [REST, REST, PALM, *"bcfw"]) if rng.random() < 0.7 else ("z", [PALM, *"bc"])
        )
        pose = self._pose(rng.choice(hands))
        line = Timeline(pose, home)
        self._stroke(line, letter, pose, home, 0.5, real=False)
        line.strokes.clear()
        return line

    def _coarticulated(self, letters: list[str]) -> list[Floats]:
        """At speed, a letter in mid-word is left unfinished, on the way between its neighbours."""
        poses = [self._pose(_STARTS_AS.get(letter, (letter,))[0]) for letter in letters]
        for letter, pose in zip(letters, poses, strict=True):
            if letter not in POINTING:
                pose[0] += self._steadiness * (self._stance - pose[0])
            elif letter in "gh":  # Fluent signers point these forward.
                pose[0, 0] += self._fluency * self._rng.uniform(0, 0.6)
        blended = list(poses)
        for index in range(1, len(poses) - 1):
            lean = self._rng.random()
            neighbours = lean * poses[index - 1] + (1 - lean) * poses[index + 1]
            shortfall = self._fluency * self._rng.uniform(0, 0.3)
            blended[index] = self._toward(poses[index], neighbours, shortfall)
        return blended

    def _hold(self, line: Timeline, label: str, seconds: float) -> None:
        """No hold is perfectly still: the hand settles, and beginners adjust it."""
        pieces = 1 + int(seconds / 0.6)
        for _ in range(pieces):
            unrest = min(1, seconds) * self._rng.random()
            pose = self._toward(line.pose, self._pose(label), 0.4 * unrest)
            place = line.place + self._rng.normal(0, 0.18 * unrest, 3)
            line.go(seconds / pieces, label, pose, place)
            if pieces > 1 and self._rng.random() < 0.2:
                pose = self._toward(pose, self._pose(label), self._rng.random())
                line.go(
                    self._rng.uniform(0.1, 0.4), label, pose, place + self._rng.normal(0, 0.12, 3)
                )

    def _hesitate(self, line: Timeline, next_pose: Floats) -> None:
        loose = self._toward(self._pose(self._rng.choice([REST, PALM])), next_pose, 0.3)
        loose[0] = line.pose[0]
        line.go(self._rng.uniform(0.2, 0.5), BETWEEN, loose, line.place)

    def _double(self, line: Timeline, pose: Floats) -> None:
        rng, seconds = self._rng, self._move_s * self._rng.uniform(0.9, 1.5) + 0.05
        outward = np.array([-rng.uniform(0.35, 1.0), rng.normal(0, 0.08), 0])
        if self._doubles_by == "slide":
            line.go(seconds, REPEAT, pose, line.place + outward)
            return
        start, away = line.place, pose.copy()
        if self._doubles_by == "bounce":
            away[0, 0] += rng.normal(0, 0.25)
            lift = np.array([0, rng.choice([-1, 1]) * rng.uniform(0.25, 0.6), 0])
        else:
            away[1:] = self._toward(pose, self._pose(rng.choice(["c", PALM])), 0.45)[1:]
            lift = np.zeros(3)
        outward *= rng.uniform(0, 0.6)
        line.go(0.65 * seconds, REPEAT, away, start + lift + outward / 2)
        line.go(0.65 * seconds, REPEAT, pose, start + outward)

    def _stroke(
        self,
        line: Timeline,
        letter: str,
        pose: Floats,
        at: Floats,
        hold_s: float,
        real: bool = True,
    ) -> None:
        rng = self._rng
        if rng.random() < 0.25:  # Attention is on the finger that draws, and the thumb strays.
            pose[THUMB] = self._pose(rng.choice(list("aly")))[THUMB]
        stroke = draw_stroke(letter, pose, self._strokes[letter] if real else [], rng)
        line.go(self._move_s, BETWEEN, stroke.poses[0], at)
        line.go(hold_s * rng.random(), _STARTS_AS[letter][1], line.pose, at)
        seconds = (0.75 if letter == "j" else 1.1) * self._letter_s**0.45 * self._scaled(0.6, 1.7)
        if not self._fluency and rng.random() < 0.35:
            seconds *= 2
        seconds = float(np.clip(seconds, _QUICKEST_STROKE_S[letter], WINDOW_S))
        start = line.now
        for step_pose, step in zip(stroke.poses[1:], stroke.travel[1:], strict=True):
            line.go(seconds / (len(stroke.poses) - 1), BETWEEN, step_pose, at + step, eased=False)
        end = line.now
        line.go(min(0.5, hold_s * rng.random()), BETWEEN, line.pose, line.place, eased=False)
        line.strokes.append((letter, start, end, line.now))
        line.place = at + (line.place - at) * rng.uniform(0, 0.7)

    def _drop(self, line: Timeline) -> None:
        rng, below = self._rng, self._below()
        loosened = self._toward(line.pose, self._pose(REST), rng.uniform(0, 0.7))
        sinking = line.place + below * rng.uniform(0.05, 0.25)
        line.go(rng.uniform(0.1, 0.3), BETWEEN, loosened, sinking, eased=False)
        line.go(rng.uniform(0.15, 0.5), REST, self._pose(REST), line.place + below, eased=False)
        line.go(rng.uniform(0.2, 0.5), REST, line.pose, line.place)

    def _pose(self, label: str) -> Floats:
        poses = self._repertoire[label]
        pose: Floats = poses[self._rng.integers(len(poses))].copy()
        return pose

    def _below(self) -> Floats:
        return np.array([self._rng.normal(0, 1), self._rng.uniform(2, 5.5), 0])

    def _scaled(self, low: float, high: float, toward_high: float = 1.0) -> float:
        """A random value that is even on a log scale, or leans to the high end below 1."""
        return float(low * (high / low) ** (self._rng.random() ** toward_high))

    @staticmethod
    def _toward(pose: Floats, other: Floats, share: float) -> Floats:
        return pose + share * (other - pose)
