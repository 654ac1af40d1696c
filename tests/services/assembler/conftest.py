import pytest
from msgspec.structs import replace

from signwire.messages import Prediction, Reading, Word
from signwire.store import Preferences
from signwire_assembler.readers import Readers
from signwire_assembler.service import build

LABELS = {"-": "between", "~": "repeat", ".": "rest", "_": "rest", "^": "palm", "!": "thumb_down"}


@pytest.fixture(scope="session")
def script():
    """Predictions for one hand from steps such as "a:0.5", "m/n:1" (split evenly) or "-:0.2".

    - is between letters, ~ a doubling, . rest, _ rest while lowered, ^ a palm, ! a thumb down,
    and 0 out of view.
    """

    def predictions(steps, fps=30, session="a", stream=1.0):
        frames = [
            step.partition(":")[0]
            for step in steps.split()
            for _ in range(round(float(step.partition(":")[2]) * fps))
        ]
        made = []
        for seq, frame in enumerate(frames):
            labels = [LABELS.get(label, label) for label in frame.replace("0", "-").split("/")]
            reading = Reading(
                id=0,
                moment=seq / fps,
                in_view=frame != "0",
                height=300 if frame == "_" else 100,
                palm=50,
                probabilities={label: labels.count(label) / len(labels) for label in labels},
            )
            header = {"session": session, "stream": stream, "seq": seq, "time": seq / fps}
            top = {"label": None, "confidence": 0, "probabilities": {}}
            made.append(
                Prediction(**header, **top, previous=seq - 1 if seq else None, hands=[reading])
            )
        return made

    return predictions


@pytest.fixture
def start(settings, tmp_path):
    """Starts assemblers that share one store."""
    started = []

    def assembler(**changed):
        started.append(build(replace(settings, **{"data": tmp_path} | changed)))
        return started[-1]

    yield assembler
    for service in started:
        service.outbox.close()


@pytest.fixture(scope="session")
def assemble(script, pack, settings):
    def messages(steps, fps=30, **changed):
        stream = Readers(replace(settings, **changed)).open(Preferences())
        predictions = script(steps, fps)
        read = [message for prediction in predictions for message in stream.read(prediction)]
        return [*read, *stream.finish(predictions[-1].header())]

    return messages


@pytest.fixture(scope="session")
def words(assemble):
    return lambda *given, **changed: [m for m in assemble(*given, **changed) if isinstance(m, Word)]


@pytest.fixture(scope="session")
def read(words):
    return lambda *given, **changed: " ".join(word.text for word in words(*given, **changed))
