"""Finished words, for tests that need no hand to spell them."""

from signwire.messages import Speech, Word


def word(text, **changes):
    fields = {"session": "a", "stream": 1.0, "seq": 0, "time": 0.0, "id": text, "spelled": text}
    fields |= {"alternatives": [], "start": 0.0, "end": 1.0, "confidence": 0.9, "unsure": False}
    return Word(**fields | changes, text=text)


def speech_of(spoken):
    fields = {"word_id": spoken.id, "revision": spoken.revision, "text": spoken.text}
    return Speech(**spoken.header(), **fields, spoken=True, voice="piper", problem=None)
