"""The landmarks and censor services joined by hand, on a clock of the test's own."""

import cv2
import numpy as np

from signwire.messages import End, Video, Watch


def through(landmarks, censor, shots, tracks=lambda seq: True, watched_from=0):
    """Every message from the censor. The tracker sees only the frames that `tracks` allows."""
    sent = []
    frames = [shot.frame(seq) for seq, shot in enumerate(shots)]
    for frame in frames:
        if frame.seq >= watched_from:
            censor.handle(Watch(session=frame.session), frame.time)
        censor.handle(frame, frame.time)
        for hands in landmarks.handle(frame, frame.time) if tracks(frame.seq) else ():
            censor.handle(hands, frame.time)
        sent += censor.tick(frame.time)
    end = End(**frames[-1].header(), stage="capture", reason="finished")
    ends = list(landmarks.handle(end, end.time))
    for message in [end, *(ends if tracks(end.seq) else ())]:
        censor.handle(message, end.time)
    return [*sent, *censor.tick(end.time + 2.5)]


def pictures(sent):
    """The outgoing pictures, by `seq`."""
    return {
        message.seq: cv2.imdecode(np.frombuffer(message.pixels, np.uint8), cv2.IMREAD_COLOR)
        for message in sent
        if isinstance(message, Video)
    }
