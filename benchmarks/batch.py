"""Times the batch commands, as whole processes, on small and large inputs. See docs/batches.md."""

import itertools
import subprocess
import sys
import tempfile
import time
from contextlib import chdir, suppress
from functools import partial
from pathlib import Path

import av
import click
import cv2
import psutil

from signwire.hands.rendering import spell
from signwire.video.writing import write_video

SMALL, UHD = (320, 240), (3840, 2160)
FPS = 30
LONG_FPS = 10  # The least that Signwire reads, so that twenty minutes are soon timed.
SAMPLE_GAP_S = 0.05


def video(size, fps, seconds):
    """A rendered hand that spells, rests and spells again, for as long as is asked."""
    path, once = Path(f"{size[1]}p-{fps}-{seconds}.mp4"), Path("once.mp4")
    if not path.exists():
        frames = list(itertools.islice(spell("quick fox", fps=fps, size=(640, 360)), seconds * fps))
        write_video(once, (cv2.resize(frame, size) for frame in frames), fps)
        with av.open(once) as source, av.open(path, "w") as target:
            stream = target.add_stream_from_template(source.streams.video[0])
            step = round(1 / (fps * source.streams.video[0].time_base))
            for number, packet in zip(range(seconds * fps), looped(source), strict=False):
                packet.pts = packet.dts = number * step
                packet.stream = stream
                target.mux(packet)
    return [path]


def looped(container):
    while True:
        yield from (packet for packet in container.demux(video=0) if packet.size)
        container.seek(0)


def pictures(size, count):
    footage = spell("bcdlvwy", fps=3, size=(640, 360))
    files = [cv2.imencode(".jpg", cv2.resize(frame, size))[1] for frame in footage][2:12]
    paths = [Path(f"{number}.jpg") for number in range(count)]
    for path, data in zip(paths, itertools.cycle(files)):
        path.write_bytes(data.tobytes())
    return paths


def text(words, pace):
    return [" ".join(["hello"] * words), "--pace", pace]


VIDEOS = {
    "240p, 2 s": partial(video, SMALL, FPS, 2),
    "4K, 2 s": partial(video, UHD, FPS, 2),
    "240p, 2 min": partial(video, SMALL, LONG_FPS, 120),
    "240p, 20 min": partial(video, SMALL, LONG_FPS, 1200),
    "ten of 240p, 10 s": lambda: video(SMALL, FPS, 10) * 10,
}
FEW_PICTURES = {
    "10 pictures, 240p": partial(pictures, SMALL, 10),
    "10 pictures, 4K": partial(pictures, UHD, 10),
}
CASES = {
    "transcribe": VIDEOS,
    "classify": FEW_PICTURES
    | {f"{n:,} pictures, 240p": partial(pictures, SMALL, n) for n in (1000, 10_000)},
    "censor": VIDEOS | FEW_PICTURES | {"200 pictures, 240p": partial(pictures, SMALL, 200)},
    "spell": {
        "one letter, 2 s": lambda: ["a"],
        "25 words, 2 min": partial(text, 25, 1.5),
        "23 slow words, 20 min": partial(text, 23, 0.1),
    },
}
OUTPUTS = {"censor": ["-o", "copies"], "spell": ["-o", "spelled.mp4"]}


def measure(arguments):
    """Seconds on the clock and of CPU, and the most MB that its processes held together."""
    before, began, peak = psutil.Process().cpu_times(), time.monotonic(), 0
    command = [sys.executable, "-m", "signwire_cli", *map(str, arguments)]
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children()]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(SAMPLE_GAP_S)
    if process.returncode:
        raise click.ClickException(f"{arguments[0]} ended with status {process.returncode}")
    after = psutil.Process().cpu_times()
    cpu_s = sum(after[2:4]) - sum(before[2:4])  # The children's user and system time.
    return time.monotonic() - began, cpu_s, peak / 1e6


@click.command()
@click.argument("patterns", nargs=-1)
def main(patterns):
    """Patterns such as `censor` or `4K` choose the rows that hold any of them."""
    click.echo("| Command | Input | Seconds | CPU seconds | Peak MB |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for command, cases in CASES.items():
            for name, make in cases.items():
                row = f"| `{command}` | {name} |"
                if not patterns or any(pattern in f"{command} {name}" for pattern in patterns):
                    clock_s, cpu_s, peak_mb = measure([command, *make(), *OUTPUTS.get(command, [])])
                    click.echo(f"{row} {clock_s:.1f} | {cpu_s:.1f} | {peak_mb:.0f} |")


if __name__ == "__main__":
    main()
