"""A pack's signs as one character each, so that any spelling is a string."""

import re
import string

from signwire.packs.manifest import Stroke
from signwire.packs.pack import Pack

# A sign that stands for a whole word takes a character of Unicode's private use area.
_FIRST_PRIVATE = 0xF0000
_WORD = re.compile("([\U000f0000-\U000f00ff])")
# A pack with fewer of the letters a to z than this is not for spelling English.
_LEAST_ENGLISH_LETTERS = 20


class Symbols:
    def __init__(self, pack: Pack) -> None:
        self.of = {
            label: label if len(label) == 1 else chr(_FIRST_PRIVATE + index)
            for index, label in enumerate(pack.letters)
        }
        self.all = list(self.of.values())
        self.words = {symbol: label for label, symbol in self.of.items() if len(label) > 1}
        self.strokes = {
            self.of[stroke.letter]: Stroke(
                self.of[stroke.letter], self._each(stroke.before), self._each(stroke.after)
            )
            for stroke in pack.strokes
        }
        self.sees_movement = not pack.reads_crops
        self.english = len(set(self.all) & set(string.ascii_lowercase)) >= _LEAST_ENGLISH_LETTERS

    def written(self, text: str) -> str:
        """Letters and digits run together, and a sign for a word stands apart."""
        return " ".join(self.words.get(part, part) for part in _WORD.split(text) if part)

    def _each(self, labels: list[str]) -> list[str]:
        return [self.of[label] for label in labels if label in self.of]
