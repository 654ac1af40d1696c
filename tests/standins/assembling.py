"""Drives an assembler by hand, on a clock of the test's own."""

from signwire.messages import End, Word

CAT = "c:.5 -:.2 a:.5 -:.2 t:.5"


def feed(service, messages, since=0.0):
    outputs = []
    for index, message in enumerate(messages):
        now = since + index / 30
        outputs += [*service.handle(message, now), *service.tick(now)]
    service.outbox.drain(5)
    return outputs


def ended(predictions):
    return [*predictions, End(**predictions[-1].header(), stage="landmarks", reason="finished")]


def said(outputs):
    return [
        output.text if isinstance(output, Word) else output.reason
        for output in outputs
        if isinstance(output, Word | End)
    ]
