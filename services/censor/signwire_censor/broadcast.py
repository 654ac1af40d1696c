"""Sends the capture's censored video to `--video-out`, with captions if they are wanted."""

from signwire.arrays import Image
from signwire.messages import Revision, Word
from signwire_censor.captions import draw_captions
from signwire_censor.outlets import Outlet

# Long enough to finish a slow next word, so that a sentence stays up whole.
_CAPTION_S = 8.0
_CAPTION_WORDS = 20


class Broadcast:
    def __init__(self, session: str, outlet: Outlet, captions: bool) -> None:
        self.session, self._outlet, self._captions = session, outlet, captions
        self._words: dict[str, str] = {}
        self._last_word_at = 0.0

    def hear(self, word: Word, now: float) -> None:
        """Captions show what is spoken, so a word that is unsure or held is not among them."""
        if word.deleted or word.unsure or word.held:
            self._words.pop(word.id, None)
        elif isinstance(word, Revision) and not word.speak:
            self._words |= {word.id: word.text} if word.id in self._words else {}
        elif self._captions:
            self._words = dict([*(self._words | {word.id: word.text}).items()][-_CAPTION_WORDS:])
            self._last_word_at = now

    def erase(self) -> None:
        self._words.clear()

    def write(self, image: Image, time: float, now: float) -> None:
        if now - self._last_word_at > _CAPTION_S:
            self.erase()
        if self._words:
            image = image.copy()
            draw_captions(image, " ".join(self._words.values()))
        self._outlet.write(image, time)

    def close(self) -> None:
        self._outlet.close()
