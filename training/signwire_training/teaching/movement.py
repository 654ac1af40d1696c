"""What a take's hands do: which of them sign, when they hold still, and whether the sign moves."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from scipy.ndimage import median_filter

from signwire.arrays import Floats, Integers
from signwire.hands.geometry import INDEX_TIP, LITTLE_TIP, WRIST, palm_centre, palm_length
from signwire.hands.window import WINDOW_S, resample
from signwire.packs.features import RATE_HZ
from signwire.recordings import Take, present
from signwire_landmarks.following import Follower

_MOVERS = [WRIST, INDEX_TIP, LITTLE_TIP]
# A sign moves if a fingertip or the wrist ranges this far, and goes on for this long.
_MOVING_PALMS, _MOVING_S = 1.0, 0.35
_BRISK_PALMS_PER_S = 1.0  # A hand that is held drifts, but more slowly than this.
# A hand that starts at once, goes about straight and then holds was only getting into place.
_AT_ONCE_S, _STRAIGHT = 0.2, 1.6
# A hand that starts or ends this far below the rest of its path is being raised or dropped.
_RAISED_PALMS = 1.5
_HELD_SHARE = 0.6  # The stillest frames of a take are the ones to learn from.
_FRAMES_A_TAKE = 40  # More than this repeat each other.
# Hands whose nearest landmarks are closer than this are signing together.
_TOGETHER_PALMS = 0.8


def signing(take: Take, count: int) -> Floats:
    """(frames, count, 21, 3): the hands that sign. A lone hand stands for both of two."""
    if count == 1 and len(take.xyz) > 1 and _seen(take.xyz).sum(axis=1).max() > 1:
        return _leading_hand(take)[:, None]
    heights = np.where(_seen(take.xyz), palm_centre(take.xyz)[..., 1], np.inf)
    order = np.argsort(heights, axis=1)[:, np.minimum(np.arange(count), heights.shape[1] - 1)]
    chosen = np.take_along_axis(take.xyz, order[..., None, None], axis=1)
    return np.where(_seen(chosen)[..., None, None], chosen, chosen[:, :1])


def held_frames(take: Take) -> Integers:
    """The frames in which a still sign is surest to be showing."""
    points = signing(take, 1)[:, 0, :, :2]
    frames = np.flatnonzero(_seen(points))
    if len(frames) > 4:
        frames = frames[_on_show(points, frames)]
    if len(frames) > 4:
        speeds = np.abs(np.gradient(points[frames], frames, axis=0)).mean(axis=(1, 2))
        speeds = median_filter(speeds, 3, mode="nearest")
        frames = frames[speeds <= np.quantile(speeds, _HELD_SHARE)]
    return spread(frames)


def spread(frames: Integers) -> Integers:
    places = np.linspace(0, len(frames) - 1, min(len(frames), _FRAMES_A_TAKE))
    return np.asarray(frames[places.astype(int)])


def path_of(take: Take) -> Floats | None:
    """(moments, 21, 2) at `RATE_HZ`, from the start of the take's movement to its end."""
    path, brisk = _movement(take)
    if len(brisk) < 3:
        return None
    return path[max(0, brisk[0] - 1) : brisk[-1] + 2][: round(WINDOW_S * RATE_HZ)]


def moving_labels(takes: Iterable[Take]) -> set[str]:
    """The labels at least half of whose takes move."""
    votes = defaultdict(list)
    for take in takes:
        votes[take.label].append(_moves(take))
    return {label for label, moves in votes.items() if np.mean(moves) >= 0.5}


def _moves(take: Take) -> bool:
    path, brisk = _movement(take)
    if len(brisk) <= _MOVING_S * RATE_HZ:
        return False
    moved = path[brisk[0] : brisk[-1] + 1]
    early = brisk[0] < _AT_ONCE_S * RATE_HZ and 2 * brisk[-1] < len(path)
    arriving = early and travel(moved)[-1] < _STRAIGHT * extent(moved)
    return extent(moved) > _MOVING_PALMS and not arriving


def _movement(take: Take) -> tuple[Floats, Integers]:
    """The hand at `RATE_HZ` while it is on show, and the moments at which it moves briskly."""
    points = signing(take, 1)[:, 0, :, :2]
    frames = np.flatnonzero(_seen(points))
    if len(frames) < 4 or len(frames := frames[_on_show(points, frames)]) < 4:
        return points, frames[:0]
    times = np.arange(frames[0] / take.fps, frames[-1] / take.fps, 1 / RATE_HZ)
    path = resample(frames / take.fps, points[frames], times)[0]
    return path, np.flatnonzero(_speeds(path) > _BRISK_PALMS_PER_S)


def extent(path: Floats) -> float:
    """How far the wrist or a fingertip ranges, in palm lengths."""
    return float(np.hypot(*np.ptp(_movers(path), axis=0).T).max())


def travel(path: Floats) -> Floats:
    """How far they have gone by each moment, in palm lengths."""
    return np.cumsum(_speeds(path)) / RATE_HZ


def hands_needed(takes: Sequence[Take]) -> int:
    """Two if, in most frames of any one sign, two hands are close together."""
    votes = defaultdict(list)
    for take in takes:
        for frame in held_frames(take):
            hands = present(take.xyz[frame])
            votes[take.label].append(len(hands) > 1 and _gap(*hands[:2]) < _TOGETHER_PALMS)
    return 2 if any(np.mean(together) > 0.5 for together in votes.values()) else 1


def _leading_hand(take: Take) -> Floats:
    """Of several hands, followed through the take: the highest, or a busier one level with it."""
    follower, tracks = Follower(), dict[int, Floats]()
    for index, hands in enumerate(take.xyz):
        for hand in follower.follow(index / take.fps, present(hands)):
            if hand.landmarks:
                tracks.setdefault(hand.id, np.full_like(take.xyz[:, 0], np.nan))[index] = (
                    hand.landmarks
                )
    paths = {key: track[_seen(track), :, :2] for key, track in tracks.items()}
    lasting = [key for key, path in paths.items() if 2 * len(path) > max(map(len, paths.values()))]
    heights = {key: float(np.median(palm_centre(paths[key])[:, 1])) for key in lasting}
    level = min(heights.values()) + np.median(palm_length(paths[lasting[0]]))
    busiest = max((key for key in lasting if heights[key] <= level), key=lambda k: extent(paths[k]))
    return tracks[busiest]


def _gap(one: Floats, other: Floats) -> float:
    apart = np.linalg.norm(one[:, None, :2] - other[None, :, :2], axis=-1).min()
    return float(apart / (palm_length(one) + 1e-6))


def _seen(points: Floats) -> np.ndarray:
    return np.asarray(np.isfinite(points[..., :2]).all(axis=(-1, -2)))


def _movers(path: Floats) -> Floats:
    steadied: Floats = median_filter(path[:, _MOVERS], (5, 1, 1), mode="nearest")
    return steadied / (float(np.median(palm_length(path))) + 1e-6)


def _speeds(path: Floats) -> Floats:
    """Over a tenth of a second, so that the tracker's jitter does not count."""
    padded = np.pad(_movers(path), ((2, 1), (0, 0), (0, 0)), mode="edge")
    speeds: Floats = np.linalg.norm(padded[3:] - padded[:-3], axis=-1).max(axis=1) * RATE_HZ / 3
    return speeds


def _on_show(points: Floats, frames: Integers) -> slice:
    """Those of the frames that come after the hand has risen and before it drops."""
    depth = palm_centre(points[frames])[:, 1] / (np.median(palm_length(points[frames])) + 1e-6)

    def climb(depths: Floats, from_outside: bool) -> int:
        still = np.flatnonzero(depths[2:] > depths[:-2] - 0.04)
        top = int(still[0]) if len(still) else len(depths)
        raised = from_outside or depths[0] - depths[min(top, len(depths) - 1)] > _RAISED_PALMS
        return top if raised and top < len(depths) / 2 else 0

    first = climb(depth, frames[0] > 0)
    return slice(first, len(frames) - climb(depth[::-1], frames[-1] < len(points) - 1))
