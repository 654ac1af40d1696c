"""Times the classifier on a rendered hand that spells: `python benchmarks/classifier.py`."""

import time
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from signwire.hands.rendering import Footage, Timeline
from signwire.hands.window import WINDOW_S
from signwire.messages import Hands, Header
from signwire.packs.pack import load_pack
from signwire.settings import Settings
from signwire_classifier.service import Classifier, build
from signwire_landmarks.stream import HandStream

FPS = 30
LETTERS = "thequickbrownfoxjumpsoverthelazydog"
BATCHES = 1, 5, 10, 32
PACED_MESSAGES = 100


def spelling() -> list[Hands]:
    """Messages with full windows, shuffled as those of many sessions are."""
    timeline = Timeline().spell(LETTERS)
    footage, stream, messages = Footage(timeline, fps=FPS), HandStream(load_pack("asl")), []
    for seq in range(len(footage)):
        if pose := timeline.at(seq / FPS).pose:
            header = Header(session="a", stream=0, seq=seq, time=seq / FPS)
            messages.append(stream.hands(header, [footage.landmarks(pose)]))
    full = [message for message in messages if message.time > messages[0].time + WINDOW_S]
    return [full[index] for index in np.random.default_rng(0).permutation(len(full)).tolist()]


def cpu_ms(classifier: Classifier, messages: Sequence[Hands], batch: int, paced: bool) -> float:
    """For each message. Paced as a camera's are, each finds the processor's caches cold."""
    seconds = 0.0
    for start in range(0, len(messages), batch):
        if paced:
            time.sleep(1 / FPS)
        began = time.process_time()
        list(classifier.handle_all(messages[start : start + batch], 0))
        seconds += time.process_time() - began
    return 1000 * seconds / len(messages)


def main() -> None:
    classifier, messages = build(Settings()), spelling()
    for batch in BATCHES:
        print(f"In batches of {batch}: {cpu_ms(classifier, messages, batch, False):.2f} ms")
    some = messages[:PACED_MESSAGES]
    empty = [replace(message, hands=[]) for message in some]
    for name, paced in (("one hand", some), ("no hand", empty)):
        print(f"From one camera, {name}: {cpu_ms(classifier, paced, 1, True):.2f} ms")


if __name__ == "__main__":
    main()
