import re
from pathlib import Path

import msgpack
import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from signwire import messages
from signwire.messages import Draft, MalformedError, decode, encode, prefix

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
