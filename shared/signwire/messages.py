"""Every message on the bus, and its form on the wire. docs/protocol.md is held to this module."""

from collections.abc import Sequence
from typing import Annotated, ClassVar, Literal, TypedDict

import msgspec
from msgspec import Meta, Struct

MAX_SIDE_PX = 8192
MAX_PIXELS = 1e7
MAX_HANDS = 4
MAX_BATCH = 128
MAX_WINDOW_MOMENTS = 256
MAX_TEXT_CHARACTERS = 256
MAX_VOCABULARY_CHARACTERS = 50_000
NAME_PATTERN = r"^[A-Za-z0-9_.-]{1,64}$(?!\n)"  # In a form that JSON Schema shares.
GUEST_PREFIX = "web-"
"""Begins the name of a session that a gateway made for a browser or an app."""
LATE_S = 3.0
"""A word that was held up this long would be spoken into a later part of the conversation."""
REPLICA_SILENCE_S = 1.5
"""A replica asks twice a second. One that has missed three turns is gone or stalled."""
_WINDOW_MOMENT_BYTES = 21 * 2 * 4

# Bounds keep NaN and infinity out, so that no service has to look for them.
Name = Annotated[str, Meta(pattern=NAME_PATTERN)]
Text = Annotated[str, Meta(max_length=MAX_TEXT_CHARACTERS)]
Seconds = Annotated[float, Meta(ge=-1e10, le=1e10)]
Pixels = Annotated[float, Meta(ge=-MAX_PIXELS, le=MAX_PIXELS)]
Probability = Annotated[float, Meta(ge=0, le=1)]
Count = Annotated[int, Meta(ge=0, le=2**53)]
Side = Annotated[int, Meta(ge=1, le=MAX_SIDE_PX)]
Landmarks = Annotated[list[tuple[Pixels, Pixels, Pixels]], Meta(min_length=21, max_length=21)]
Vocabulary = Annotated[str, Meta(max_length=MAX_VOCABULARY_CHARACTERS)]
Role = Literal["classifier", "assembler", "speech"]


class MalformedError(ValueError):
    """What came from the bus is not a message of this protocol."""


class Message(Struct, kw_only=True, frozen=True):
    topic: ClassVar[str]
    stays_on_host: ClassVar[bool] = False
    perishable: ClassVar[bool] = False  # A process that has fallen behind may drop it.
    version: Literal[1] = 1
    session: Name


class Header(TypedDict):
    session: str
    stream: float
    seq: int
    time: float


class StreamMessage(Message, kw_only=True, frozen=True):
    """A message about one moment of a stream, which is one opening of a session's source."""

    stream: Seconds  # The Unix time at which the stream began. It also tells streams apart.
    seq: Count  # The frame's number in the stream.
    time: Seconds  # The frame's capture time, from the start of the stream.

    def header(self) -> Header:
        """The fields that tie a message made from this one to the same frame."""
        return Header(session=self.session, stream=self.stream, seq=self.seq, time=self.time)


class Frame(StreamMessage, kw_only=True, frozen=True):
    topic = "frame"
    stays_on_host = True
    width: Side
    height: Side
    pixels: memoryview  # Rows of blue, green, red bytes, or a JPEG.
    jpeg: bool = False
    slot: Name | None = None  # A file of shared memory, which the reader takes as `pixels`.
    stamp: bytes = b""  # What follows the pixels in the slot, for as long as they are this frame's.

    def __post_init__(self) -> None:
        if not (self.jpeg or self.slot or self.intact):
            raise ValueError("the pixels do not fill the frame")

    @property
    def intact(self) -> bool:
        """False once its slot has been reused. Ask after the pixels are read, and not before."""
        size = self.width * self.height * 3
        return self.jpeg or (self.pixels.nbytes >= size and self.pixels[size:] == self.stamp)


class Tracked(StreamMessage, kw_only=True, frozen=True):
    """Takes the place of a frame, from an app that tracks hands itself."""

    topic = "tracked"
    stays_on_host = True
    hands: Annotated[list[Landmarks], Meta(max_length=MAX_HANDS)]


class Window(Struct, frozen=True):
    """Where one hand has lately been, oldest first."""

    times: Annotated[list[Seconds], Meta(min_length=1, max_length=MAX_WINDOW_MOMENTS)]
    points: bytes  # Little-endian float32 (times, 21, 2) in pixels. NaN while the hand was lost.

    def __post_init__(self) -> None:
        if len(self.points) != len(self.times) * _WINDOW_MOMENT_BYTES:
            raise ValueError("the points do not match the times")


class Hand(Struct, kw_only=True, frozen=True):
    """A followed hand. For a moment after it is lost it stays listed, with no box or landmarks."""

    id: Count
    box: tuple[Pixels, Pixels, Pixels, Pixels] | None  # Left, top, right, bottom.
    landmarks: Landmarks | None
    window: Window | None = None  # Sent to classifiers alone.
    crop: bytes | None = None  # 128 rows of 128 grey bytes. Sent to classifiers alone.


class Hands(StreamMessage, kw_only=True, frozen=True):
    topic = "hands"
    perishable = True
    previous: Count | None  # The `seq` of the message before, since frames may be skipped.
    hands: Annotated[list[Hand], Meta(max_length=2 * MAX_HANDS)]
    roi: Hand | None = None  # What fills the fixed box, if that is read in place of the hands.
    searched: bool = True  # False if the search for new hands was put off to a later frame.
    alphabet: Text | None = None  # The session's choice. None is the services' own setting.


class Seen(StreamMessage, kw_only=True, frozen=True):
    """What the censor needs of `Hands`. There is none for a session that sends no frames."""

    topic = "seen"
    stays_on_host = True
    hands: Annotated[list[Hand], Meta(max_length=2 * MAX_HANDS)]  # With no window or crop.
    searched: bool


class Video(StreamMessage, kw_only=True, frozen=True):
    """A frame that the censor has passed."""

    topic = "video"
    stays_on_host = True
    width: Side
    height: Side
    pixels: bytes  # A JPEG.
    hands: list[Hand]  # Those that are not covered, in this picture's pixels.
    obscured: bool  # Wholly, since it had no verdict in time.


class Watch(Message, kw_only=True, frozen=True):
    """Asks the censor for a session's `Video`, for the next few seconds."""

    topic = "watch"
    stays_on_host = True


class Cover(StreamMessage, kw_only=True, frozen=True):
    topic = "cover"
    on: bool


class Reading(Struct, kw_only=True, frozen=True):
    """What one hand was doing at a moment just before the frame."""

    id: Count
    moment: Seconds
    in_view: bool  # In the frame itself, which is later than the moment.
    height: Pixels  # The y of the palm in the frame, or where it was last seen. Down is more.
    palm: Pixels  # The palm's length.
    probabilities: Annotated[dict[Text, Probability], Meta(max_length=256)]


class Prediction(StreamMessage, kw_only=True, frozen=True):
    """The top-level label, confidence and probabilities are of the hand likeliest to be signing."""

    topic = "prediction"
    perishable = True
    previous: Count | None
    label: Text | None
    confidence: Probability
    probabilities: dict[Text, Probability]
    hands: Annotated[list[Reading], Meta(max_length=2 * MAX_HANDS)]
    alphabet: Text | None = None
    late: bool = False  # It waited long for an assembler, so a word that it finishes is late.


class Draft(StreamMessage, kw_only=True, frozen=True):
    topic = "draft"
    text: Text


class Word(StreamMessage, kw_only=True, frozen=True):
    topic = "word"
    id: Text
    text: Text
    spelled: Text
    alternatives: list[Text]
    start: Seconds
    end: Seconds
    confidence: Probability
    unsure: bool  # An unsure word is shown and not spoken.
    held: bool = False  # A held word is not spoken until it is confirmed.
    late: bool = False  # A fault held it up, so it is shown and not spoken.
    typed: bool = False
    revision: Count = 0
    deleted: bool = False


class Revision(Word, kw_only=True, frozen=True):
    """A word again, after it was replaced, confirmed, repeated or deleted."""

    topic = "revision"
    speak: bool = False


class Erased(Message, kw_only=True, frozen=True):
    """The session's transcript is gone."""

    topic = "erased"


class Sound(StreamMessage, kw_only=True, frozen=True):
    """A word's sound, for the session's page to play."""

    topic = "sound"
    word_id: Text
    revision: Count
    text: Text
    voice: Text
    mp3: bytes


class Speech(StreamMessage, kw_only=True, frozen=True):
    topic = "speech"
    word_id: Text
    revision: Count = 0
    text: Text
    spoken: bool
    voice: Text | None  # The voice that made the sound, if one did.
    problem: str | None  # Why the word was not spoken, or not by the chosen voice.


class End(StreamMessage, kw_only=True, frozen=True):
    """A stream is over. Each stage sends this on after the last of its own messages."""

    topic = "end"
    stage: Literal["capture", "landmarks", "censor", "assembler", "speech"]
    reason: Literal["finished", "lost", "silence"]


class Configure(Message, kw_only=True, frozen=True):
    """Asks the assembler to change those of a session's settings that are not None."""

    topic = "configure"
    paused: bool | None = None
    confirm: bool | None = None
    alphabet: Text | None = None  # Empty for the services' own setting.
    vocabulary: Vocabulary | None = None


class State(Message, kw_only=True, frozen=True):
    """A session's settings: the assembler's answer to `Configure`, and its first of a stream."""

    topic = "state"
    paused: bool
    confirm: bool
    alphabet: Text | None
    live: bool  # Whether the session has a stream at present.


class Status(Message, kw_only=True, frozen=True):
    """A process's heartbeat. Its `session` is the name of the process."""

    topic = "status"
    ready: bool
    drops: dict[Text, Count]  # Messages dropped since it started, by reason.


class Request(Message, kw_only=True, frozen=True):
    """A replica, named by `session`, asks the broker for work."""

    topic = "request"
    role: Role
    count: Annotated[int, Meta(ge=0, le=MAX_BATCH)] = 1  # The most to take at once. 0 is a goodbye.


class Roster(Message, kw_only=True, frozen=True):
    """Tells an assembler, named by `session`, which assemblers share the sessions."""

    topic = "roster"
    replicas: tuple[Name, ...]


KINDS: dict[str, type[Message]] = {
    kind.topic: kind
    for kind in (
        *(Frame, Tracked, Hands, Video, Watch, Cover, Prediction, Draft, Word, Revision, Erased),
        *(Seen, Sound, Speech, End, Configure, State, Status, Request, Roster),
    )
}
_ENCODER = msgspec.msgpack.Encoder()
_DECODERS = {topic.encode(): msgspec.msgpack.Decoder(kind) for topic, kind in KINDS.items()}


def prefix(kind: type[Message], session: str | None = None) -> bytes:
    """What to subscribe to. The closing slash keeps session `a` from hearing `ab`."""
    return (f"{kind.topic}/{session}/" if session else f"{kind.topic}/").encode()


def encode(message: Message) -> list[bytes]:
    return [prefix(type(message), message.session), _ENCODER.encode(message)]


def as_json(message: Message) -> bytes:
    """Its fields and its `topic`, with bytes in base 64."""
    return msgspec.json.encode({"topic": message.topic, **msgspec.structs.asdict(message)})


def decode(parts: Sequence[bytes | memoryview]) -> Message:
    try:
        label, body = parts
        topic = bytes(label)
        message: Message = _DECODERS[topic.partition(b"/")[0]].decode(body)
    except (KeyError, ValueError, RecursionError, msgspec.DecodeError) as error:
        raise MalformedError(str(error)) from error
    if topic != prefix(type(message), message.session):
        raise MalformedError("the topic names another session than the body does")
    return message
