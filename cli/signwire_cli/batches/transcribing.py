"""`transcribe`'s job: a video or a recording to the lines that are printed for it."""

from pathlib import Path

import click

from signwire.messages import Word
from signwire.recordings import is_recording, read_recording
from signwire.settings import Settings
from signwire.video.reading import Progress
from signwire_cli.output import Line, json_line, shown, subtitles, word_fields
from signwire_training.replay import Replay, spoken_text, take_moments


class Transcriber:
    """`form` is `json`, `srt`, `vtt`, `named` or `plain`. `threads` decode each video."""

    def __init__(self, settings: Settings, form: str, has_videos: bool, threads: int) -> None:
        self._replay, self._form, self._threads = Replay(settings), form, threads
        if has_videos:
            _ = self._replay.tracker  # A failed download is one fault, not one for each file.

    def __call__(self, path: Path, progress: Progress) -> list[Line]:
        if not is_recording(path):
            moments = self._replay.video(path, progress, self._threads)
            return [self._line(self._replay.words(moments), path)]
        lines, takes = [], read_recording(path)
        for index, take in enumerate(takes):
            progress(index / len(takes))
            lines.append(self._line(self._replay.words(take_moments(take)), path, take=index))
        return lines

    def _line(self, words: list[Word], path: Path, **take: int) -> Line:
        name = click.format_filename(path)
        if self._form == "json":
            fields = [word_fields(word) for word in words]
            return json_line({"file": name, **take, "text": spoken_text(words), "words": fields})
        if self._form in ("srt", "vtt"):
            return "\n".join(subtitles(words, self._form))
        label = f"{name}#{take['take']}: " if take else f"{name}: " if self._form == "named" else ""
        return label + " ".join(map(shown, words))
