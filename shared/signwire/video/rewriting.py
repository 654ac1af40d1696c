"""Copies a video with each picture edited, and its sound and timing kept."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from fractions import Fraction
from itertools import chain, pairwise
from pathlib import Path

import av
import cv2
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from signwire.arrays import Image
from signwire.errors import SignwireError
from signwire.video.drafts import check_path, draft_of
from signwire.video.encoding import ENCODINGS, GIF, Colours, VideoTrack
from signwire.video.painting import painted_area
from signwire.video.reading import Decoded, decode_frames, frame_rate, open_video, video_stream
from signwire.video.soundtracks import Soundtrack

_TICK_S = Fraction(1, 90_000)  # MPEG's clock, which the usual frame rates divide.
_GIF_TICK_S = Fraction(1, 100)
_GIF_LEAST_S = 0.02  # Players show a shorter frame for a tenth of a second.
# AVI fills each tick that has no frame with an empty one, so it gets these only when it must.
_AVI_FINE_TICK_S = Fraction(1, 1000)


def rewrite_video(
    source: Path, target: Path, edit: Callable[[float, Image], Image], threads: int = 1
) -> None:
    """`edit` gets each time and picture that `read_video` gives, and returns what to show: that
    very picture, which is read-only, or an edited copy.

    The copy is stored upright and in square pixels. It takes nothing else from the source but
    the sound: a cover picture, a second view or a tag could show what was edited out.
    """
    check_path(target, ENCODINGS, source)
    with ExitStack() as stack:
        container = stack.enter_context(open_video(source))
        stream = video_stream(container, str(source))
        frames = stack.enter_context(
            closing(decode_frames(container, str(source), threads=threads))
        )
        first = next(frames)
        draft = stack.enter_context(draft_of(target))
        output = stack.enter_context(av.open(draft, "w"))

        encoding, tick_s = ENCODINGS[draft.suffix], _tick_s(source, stream, draft.suffix)
        colours = Colours.of(first.frame)
        video = VideoTrack(output, encoding, first.image, frame_rate(stream), tick_s, colours)
        heard = [] if encoding is GIF else _sound_streams(container, source)
        # The pictures wait for any sound that starts before them.
        starts_s = [
            float(sound.start_time * sound.time_base)
            for sound in heard
            if sound.start_time is not None
        ]
        lead = round((first.origin_s - min([first.origin_s, *starts_s])) / tick_s)
        lead_s = float(lead * tick_s)
        origin_s = first.origin_s - lead_s
        sounds = [
            Soundtrack(stack.enter_context(open_video(source)), index, output, origin_s)
            for index in range(len(heard))
        ]

        reformatter = VideoReformatter()
        start, least = 0, round(_GIF_LEAST_S / tick_s) if encoding is GIF else 0
        for decoded, end_s, last in _with_ends(chain([first], frames), stream):
            image = _edited(decoded, edit, reformatter)
            end = round(end_s / tick_s)
            if end - start >= least or last:
                video.write(image, lead + start, max(end - start, least))
                start = end
            origin_s = decoded.origin_s - lead_s
            for sound in sounds:
                sound.write_until(lead_s + decoded.time, origin_s)
        video.finish()
        for sound in sounds:
            sound.finish(origin_s)


def _edited(
    decoded: Decoded, edit: Callable[[float, Image], Image], reformatter: VideoReformatter
) -> Image | Decoded:
    """What `edit` painted, over the frame in its precise colours."""
    decoded.image.flags.writeable = False
    edited = edit(decoded.time, decoded.image)
    if edited is decoded.image:
        return decoded
    if edited.shape != decoded.image.shape:
        return edited
    image = decoded.precise_image(reformatter)
    cv2.copyTo(edited, painted_area(decoded.image, edited).view(np.uint8), image)
    return image


def _sound_streams(container: InputContainer, source: Path) -> list[av.AudioStream]:
    streams = list(container.streams.audio)
    if any(stream.codec_context is None for stream in streams):
        raise SignwireError(f"{source} has a sound track of an unknown kind")
    return streams


def _tick_s(source: Path, stream: av.VideoStream, suffix: str) -> Fraction:
    if suffix != ".avi":
        return _GIF_TICK_S if suffix == ".gif" else _TICK_S
    rate = frame_rate(stream)
    with open_video(source) as container:
        packets = container.demux(container.streams[stream.index])
        times = (packet.pts * packet.time_base for packet in packets if packet.pts is not None)
        origin = next(times, 0)
        counts = ((time - origin) * rate for time in times)
        steady = all(abs(count - round(count)) <= rate * _AVI_FINE_TICK_S for count in counts)
    return 1 / rate if steady else _AVI_FINE_TICK_S


def _with_ends(
    frames: Iterator[Decoded], stream: av.VideoStream
) -> Iterator[tuple[Decoded, float, bool]]:
    """Each frame, the time at which it leaves the screen, and whether it is the last."""
    for decoded, following in pairwise(chain(frames, [None])):
        if decoded:
            yield decoded, following.time if following else _end_s(decoded, stream), not following


def _end_s(last: Decoded, stream: av.VideoStream) -> float:
    length_s = float(last.frame.duration * stream.time_base)
    # MP4 lists lengths in the order of decoding, so only the track's end gives the last frame's.
    if stream.duration and {"mp4", "avi"} & set(stream.container.format.name.split(",")):
        end_s = float(((stream.start_time or 0) + stream.duration) * stream.time_base)
        length_s = end_s - last.origin_s - last.time
    return last.time + (length_s if length_s > _TICK_S else float(1 / frame_rate(stream)))
