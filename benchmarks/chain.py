"""Times `transcribe` and `run` on videos: `python benchmarks/chain.py VIDEO...`."""

import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

import click
import psutil

from signwire.messages import Prediction, prefix
from signwire.runner import Visitor
from signwire.settings import Settings
from signwire.video.reading import read_video

SIGNWIRE = [sys.executable, "-m", "signwire_cli"]
SAMPLE_EVERY_S = 0.5


def transcribe(video: Path) -> dict[str, float]:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([*SIGNWIRE, "transcribe", video], check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu_s = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return {"transcribe CPU s": cpu_s}


def cpu_by_service(run: psutil.Process) -> Counter[str]:
    used = Counter[str]()
    with suppress(psutil.Error):
        for child in run.children():
            used[child.cmdline()[-2]] += sum(child.cpu_times()[:2])
    return used


def live(video: Path) -> dict[str, float]:
    """CPU is counted between the first prediction and the last, so start-up is left out."""
    delays, samples = [], []
    with (
        tempfile.TemporaryDirectory() as sound,
        closing(Visitor(Settings.load(), [prefix(Prediction)])) as visitor,
    ):
        began, sampled = time.time(), 0.0
        run = psutil.Popen(
            [*SIGNWIRE, "run", "--source", video, "--headless", "--audio-out", sound],
            stdout=subprocess.DEVNULL,
        )
        while run.poll() is None:
            for message in visitor.receive(0.1):
                assert isinstance(message, Prediction)
                ready_s = message.stream - began
                delays.append(time.time() - message.stream - message.time)
                if time.time() > sampled + SAMPLE_EVERY_S:
                    sampled = time.time()
                    samples.append((message.seq, cpu_by_service(run)))
    (first, before), (last, after) = samples[0], samples[-2]
    return {
        "ready s": ready_s,
        "frame to prediction ms": 1000 * statistics.median(delays),
        **{
            f"{name} ms a frame": 1000 * (after[name] - before[name]) / (last - first)
            for name in after
        },
    }


@click.command()
@click.argument("videos", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def main(videos: list[Path]) -> None:
    """Each video must last two seconds or more."""
    for video in videos:
        figures = {"frames": sum(1 for _ in read_video(video))} | transcribe(video) | live(video)
        click.echo(json.dumps({"video": video.name} | {k: round(v, 2) for k, v in figures.items()}))


if __name__ == "__main__":
    main()
