import json
import re
from pathlib import Path

import msgpack
import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from signwire import messages
from signwire.messages import (
    Draft,
    Hand,
    Hands,
    MalformedError,
    Prediction,
    Reading,
    Request,
    Window,
    decode,
    encode,
    prefix,
)
from tests.standins.words import word

DRAFT = Draft(session="a", stream=1.5, seq=3, time=0.1, text="do")
FIELDS = {"version": 1, "session": "a", "stream": 1.5, "seq": 3, "time": 0.1, "text": "do"}


def test_plain_msgpack_reads_a_message():
    topic, body = encode(DRAFT)
    assert (topic, msgpack.unpackb(body)) == (b"draft/a/", FIELDS)


def test_a_field_from_a_later_release_is_ignored():
    assert decode([b"draft/a/", msgpack.packb(FIELDS | {"new": 1})]) == DRAFT


def test_one_session_is_no_prefix_of_another():
    assert not prefix(Draft, "ab").startswith(prefix(Draft, "a"))


@pytest.mark.parametrize(
    "change",
    [{"version": 2}, {"time": float("nan")}, {"seq": -1}, {"text": 5}, {"session": "b"}],
    ids=str,
)
def test_a_bad_field_is_malformed(change):
    with pytest.raises(MalformedError):
        decode([b"draft/a/", msgpack.packb(FIELDS | change)])


@pytest.mark.parametrize("name", ["a/b", "", "a\n", "x" * 65])
def test_a_session_name_cannot_break_its_topic(name):
    with pytest.raises(MalformedError):
        decode([f"draft/{name}/".encode(), msgpack.packb(FIELDS | {"session": name})])


def test_a_frame_must_hold_its_pixels():
    body = FIELDS | {"width": 2, "height": 2, "pixels": bytes(11)}
    with pytest.raises(MalformedError, match="pixels"):
        decode([b"frame/a/", msgpack.packb(body)])


@settings(derandomize=True)
@given(st.lists(st.binary() | st.just(b"draft/a/"), max_size=3))
def test_noise_is_malformed_and_nothing_worse(parts):
    with pytest.raises(MalformedError):
        decode(parts)


PLAIN = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**64 - 1)
    | st.floats()
    | st.text()
    | st.binary(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(), inner, max_size=4),
    max_leaves=8,
)
HEADER = {"session": "a", "stream": 1.5, "seq": 3, "time": 0.1}
HAND = Hand(id=1, box=(0, 0, 9, 9), landmarks=[(1, 2, 3)] * 21, window=Window([0.1], bytes(168)))
READING = Reading(id=1, moment=0, in_view=True, height=1, palm=2, probabilities={"a": 1})
SAMPLES = st.sampled_from(
    [
        DRAFT,
        word("cat"),
        Hands(**HEADER, previous=2, hands=[HAND]),
        Prediction(
            **HEADER, previous=2, label="a", confidence=1, probabilities={}, hands=[READING]
        ),
        Request(session="a", role="classifier"),
    ]
)


def is_malformed_or_sound(parts):
    """What is let in must be fit to pass on: the broker encodes it again."""
    try:
        message = decode(parts)
    except MalformedError:
        return True
    return decode(encode(message)) == message and json.loads(messages.as_json(message))


@settings(derandomize=True, max_examples=400)
@given(SAMPLES, st.data())
def test_any_value_in_any_field_is_malformed_or_sound(message, data):
    topic, body = encode(message)
    holder = fields = msgpack.unpackb(body)
    while True:
        key = data.draw(
            st.sampled_from(list(holder if type(holder) is dict else range(len(holder))))
        )
        if not (isinstance(holder[key], dict | list) and holder[key] and data.draw(st.booleans())):
            break
        holder = holder[key]
    holder[key] = data.draw(PLAIN)
    assert is_malformed_or_sound([topic, msgpack.packb(fields)])


@settings(derandomize=True, max_examples=400)
@given(SAMPLES, st.floats(0, 1), st.integers(0, 8), st.binary(max_size=8))
def test_any_damage_to_the_bytes_is_malformed_or_sound(message, where, cut, patch):
    topic, body = encode(message)
    at = int(where * len(body))
    assert is_malformed_or_sound([topic, body[:at] + patch + body[at + cut :]])


def test_the_protocol_page_lists_every_field_of_every_message():
    page = (Path(__file__).parents[2] / "docs/protocol.md").read_text()
    documented = {
        title: set(re.findall(r"^\| `(\w+)` \|", text, re.MULTILINE))
        for title, text in re.findall(r"^### `?([\w ]+)`?\n(.*?)(?=^#|\Z)", page, re.S | re.M)
    }
    header = documented.pop("Every message") | documented.pop("Messages about a stream")
    assert header == set(messages.StreamMessage.__struct_fields__)
    documented["revision"] |= documented["word"]
    parts = {kind.__name__: kind for kind in (messages.Hand, messages.Window, messages.Reading)}
    assert documented == {
        name: {field.name for field in msgspec.structs.fields(kind)} - header
        for name, kind in (messages.KINDS | parts).items()
    }
