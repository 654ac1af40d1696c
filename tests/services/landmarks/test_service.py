import numpy as np

from signwire.hands.rendering import spell
from signwire.messages import End, Frame, decode, encode
from signwire_landmarks.service import build


def test_hands_are_chained_across_skipped_frames_and_restart_with_the_stream(settings):
    frames = list(spell("b", fps=5))
    image = np.ascontiguousarray(frames[len(frames) // 3])
    service = build(settings)

    def see(stream, seq):
        header = {"session": "a", "stream": stream, "seq": seq, "time": seq / 30}
        frame = Frame(**header, width=640, height=480, pixels=image.reshape(-1).data)
        hands, seen = service.handle(frame, 0)
        assert [(h.landmarks, h.window) for h in seen.hands] == [(hands.hands[0].landmarks, None)]
        assert len(decode(encode(hands)).hands[0].landmarks) == 21
        return hands.seq, hands.previous

    assert [see(1, 0), see(1, 3), see(2, 0), see(2, 1)] == [(0, None), (3, 0), (0, None), (1, 0)]
    *lingering, end = service.handle(
        End(session="a", stream=2, seq=9, time=1, stage="capture", reason="finished"), 0
    )
    assert (end.stage, end.seq) == ("landmarks", lingering[-1].seq)
    assert lingering[0].previous == 1
