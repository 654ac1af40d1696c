"""Carries a sound track into a copy of its video, in step with the pictures."""

import io
from contextlib import suppress
from fractions import Fraction
from typing import cast

import av
from av.container import InputContainer, OutputContainer
from av.filter import Graph
from av.stream import Discard

# For sound that a container does not take as it is. AVI cannot mark an encoder's delay.
_CODECS = {"webm": "libopus", "avi": "pcm_s16le"}
_DEFAULT_CODEC = "aac"
_RATE_HZ = 48_000  # Usual for video, and the only full rate that Opus has.
_BITS_PER_S_PER_CHANNEL = 96_000
_LAYOUTS = {1: "mono", 6: "5.1", 8: "7.1"}  # Any other is mixed to stereo.
# A step back of more than this is a clock that starts again, as where recordings were joined.
_RESTART_S = 0.5


class Soundtrack:
    """`source` is open for this track alone, so none of it waits in memory for the pictures.

    An origin is the time on the source's clock that is 0 in the copy.
    """

    def __init__(
        self, source: InputContainer, index: int, target: OutputContainer, origin_s: float
    ) -> None:
        stream = source.streams.audio[index]
        for other in source.streams:
            if other is not stream:
                other.discard = Discard.all
        self._target, self._origin_s = target, origin_s
        self._packets = (packet for packet in source.demux(stream) if packet.size)
        self._next = next(self._packets, None)
        self._last_s: float | None = None
        self._end_s = 0.0
        self._encoder = None if _fits(stream, target) else _Encoder(stream, target)
        self._stream = self._encoder.stream if self._encoder else _add_copy(stream, target)
        self._stream.disposition = stream.disposition
        for key in stream.metadata.keys() & {"language", "title"}:
            self._stream.metadata[key] = stream.metadata[key]

    def write_until(self, time_s: float, origin_s: float) -> None:
        """Writes what starts by `time_s` in the copy. `origin_s` is the pictures' at that time."""
        while (packet := self._next) is not None:
            tick_s = float(packet.time_base)
            clock_s = self._origin_s + self._end_s if packet.pts is None else packet.pts * tick_s
            if self._last_s is not None and clock_s - self._origin_s < self._last_s - _RESTART_S:
                if clock_s - origin_s >= self._last_s - _RESTART_S:
                    self._origin_s = origin_s
                elif time_s > self._end_s + _RESTART_S:  # The pictures' clock ran on.
                    self._origin_s = clock_s - self._end_s
                else:
                    return
            start_s = clock_s - self._origin_s
            if start_s > time_s:
                return
            if self._last_s is None or start_s > self._last_s:
                self._last_s, self._end_s = start_s, start_s + (packet.duration or 1) * tick_s
                packet.pts = packet.dts = round(start_s / tick_s)
                self._write(packet)
            self._next = next(self._packets, None)

    def finish(self, origin_s: float) -> None:
        self.write_until(float("inf"), origin_s)
        if self._encoder:
            self._encoder.finish()

    def _write(self, packet: "av.Packet[av.AudioStream]") -> None:
        if self._encoder:
            self._encoder.write(packet)
        else:
            packet.stream = self._stream
            self._target.mux(packet)


class _Encoder:
    def __init__(self, source: av.AudioStream, target: OutputContainer) -> None:
        self._source, self._target = source, target
        self._layout = _LAYOUTS.get(source.cctx.channels, "stereo")
        name = _CODECS.get(target.format.name, _DEFAULT_CODEC)
        self.stream = cast(av.AudioStream, target.add_stream(name, _RATE_HZ, layout=self._layout))
        self.stream.cctx.bit_rate = _BITS_PER_S_PER_CHANNEL * self.stream.cctx.channels
        self.stream.cctx.time_base = Fraction(1, _RATE_HZ)
        self._graph: Graph | None = None
        self._kind: tuple[str, str, int] | None = None

    def write(self, packet: "av.Packet[av.AudioStream] | None") -> None:
        with suppress(av.InvalidDataError):  # A damaged packet becomes silence, as in a player.
            for frame in self._source.decode(packet):
                self._graph_for(frame).push(frame)
                self._drain()

    def finish(self) -> None:
        self.write(None)
        self._end_graph()
        self._target.mux(self.stream.encode())

    def _graph_for(self, frame: av.AudioFrame) -> Graph:
        """Resamples, and fills gaps with silence. A broadcast can change its channels midway."""
        kind = frame.format.name, frame.layout.name, frame.sample_rate
        if self._graph is None or kind != self._kind:
            start = "" if self._graph else ":first_pts=0"
            self._end_graph()
            self._graph, self._kind = Graph(), kind
            graph, tick_s = self._graph, self._source.time_base
            graph.link_nodes(
                graph.add_abuffer(
                    format=kind[0], layout=kind[1], sample_rate=kind[2], time_base=tick_s
                ),
                graph.add("aresample", f"{_RATE_HZ}:async=1:min_hard_comp=0.02{start}"),
                graph.add("aformat", f"sample_fmts=fltp:channel_layouts={self._layout}"),
                graph.add("abuffersink"),
            ).configure()
        return self._graph

    def _end_graph(self) -> None:
        if self._graph:
            self._graph.push(None)
            self._drain()

    def _drain(self) -> None:
        with suppress(av.BlockingIOError, av.EOFError):
            while self._graph:
                self._target.mux(self.stream.encode(cast(av.AudioFrame, self._graph.pull())))


def _fits(stream: av.AudioStream, target: OutputContainer) -> bool:
    # AVI stores no times, so sound from elsewhere needs its gaps filled.
    if target.format.name == "avi":
        return stream.container.format.name == "avi"
    # FFmpeg lists codecs that its writers then refuse, so only a trial tells.
    try:
        with av.open(io.BytesIO(), "w", target.format.name) as trial:
            _add_copy(stream, trial)
            trial.start_encoding()
    except (ValueError, av.FFmpegError):
        return False
    return True


def _add_copy(stream: av.AudioStream, target: OutputContainer) -> av.AudioStream:
    return target.add_stream_from_template(stream, opaque=True)
