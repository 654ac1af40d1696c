from msgspec.structs import replace

from signwire.messages import Draft, End, Frame, prefix
from signwire.video.frames import image_of

HEADER = {"session": "a", "stream": 1.0, "time": 0.0}


def test_frames_are_newest_wins_and_the_end_is_kept(bench):
    capture = bench.join("capture", edge="capture", shares=(Frame, End), awaits=("landmarks",))
    bench.until(lambda: capture.receive(0) == [])
    censor = bench.join("censor", edge="censor", hears={"capture": (Frame,)})
    bench.until(lambda: censor.ready)
    assert not capture.ready
    reader = bench.join(
        "reader", edge="landmarks", hears={"capture": (Frame, End)}, skips_frames=True
    )
    bench.until(lambda: capture.ready and reader.ready)
    for seq in range(5):
        capture.send(Frame(**HEADER, seq=seq, width=1, height=1, pixels=memoryview(b"bgr")))
    capture.send(End(**HEADER, seq=4, stage="capture", reason="finished"))
    heard = bench.heard[reader]
    bench.until(lambda: heard and isinstance(heard[-1], End))
    assert heard[-2].seq == 4
    assert len(heard) - 1 + bench.drops["stale"] == 5


def test_frames_never_reach_the_broker(bench):
    sender, listener = bench.join("sender"), bench.join("listener", prefix(Frame), prefix(Draft))
    bench.until(lambda: sender.ready and listener.ready)
    sender.send(Frame(**HEADER, seq=0, width=1, height=1, pixels=memoryview(b"bgr")))
    sender.send(Draft(**HEADER, seq=0, text="x"))
    assert [m.topic for m in bench.until(lambda: bench.heard[listener])] == ["draft"]


def test_lent_frames_arrive_whole_and_outlive_their_sender(bench, memory_folder):
    bench.settings = replace(bench.settings, runtime=memory_folder)
    capture = bench.join(
        "capture", edge="capture", shares=(Frame,), awaits=("censor",), lends_frames_s=60
    )
    censor = bench.join("censor", edge="censor", hears={"capture": (Frame,)})
    bench.until(lambda: capture.ready)
    capture.send(Frame(**HEADER, seq=0, width=1, height=1, pixels=memoryview(b"bgr")))
    (frame,) = bench.until(lambda: bench.heard[censor])
    assert (memory_folder / frame.slot).exists()
    capture.close()
    assert not (memory_folder / frame.slot).exists()
    assert image_of(frame).tobytes() == b"bgr"
