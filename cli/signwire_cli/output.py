"""Words as text, JSON and subtitles."""

from collections.abc import Iterable, Iterator

import click
import msgspec

from signwire.messages import Word

Line = str | bytes
"""JSON is bytes, so that it is UTF-8 on any terminal."""

_WORD_FIELDS = ("text", "spelled", "start", "end", "confidence", "alternatives", "unsure")
# A subtitle stays this long after its last letter, unless the next begins.
_LINGER_S = 1.5


def json_line(value: object) -> Line:
    return msgspec.json.encode(value)


def print_json(value: object) -> None:
    click.echo(json_line(value))


def word_fields(word: Word) -> dict[str, object]:
    return {name: getattr(word, name) for name in _WORD_FIELDS}


def shown(word: Word) -> str:
    return f"({word.text}?)" if word.unsure else word.text


def subtitles(words: Iterable[Word], form: str) -> Iterator[str]:
    """The blocks of an `srt` or `vtt` file, one for each word that would be spoken."""
    sure = [word for word in words if not word.unsure]
    if form == "vtt":
        yield "WEBVTT\n"
    for number, word in enumerate(sure, start=1):
        end = min([word.end + _LINGER_S, *(later.start for later in sure[number : number + 1])])
        span = f"{_clock(word.start)} --> {_clock(end)}"
        yield f"{number}\n{span.replace('.', ',') if form == 'srt' else span}\n{word.text}\n"


def _clock(seconds: float) -> str:
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
