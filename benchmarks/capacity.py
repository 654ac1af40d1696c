"""Loads a broker, classifiers and an assembler: `python -m benchmarks.capacity [PART...]`.

docs/operations.md gives the method. The load comes from this process, on the same cores.
"""

import gc
import json
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click
import numpy as np
import psutil
from msgspec.structs import replace

from signwire.keys import make_keys
from signwire.recordings import read_recording
from signwire.settings import Settings
from signwire_training.replay import take_moments
from tests.standins.bus import free_bus, until
from tests.standins.cluster import cluster, listening
from tests.standins.crowd import FPS, followed, performance, play
from tests.standins.redis import redis_server

TEXTS = ["quick", "brown", "jazz", "hello", "window", "maria", "fox", "alphabet"]
SERVICES = ["broker", "classifier", "assembler"]
SLOWED = {"module": "tests.standins.slow_classifier", "variables": {"SLOW_S": "0.02"}}
WARMING_S = 3


@contextmanager
def core(*names, keys=False, **changed):
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        redis = stack.enter_context(redis_server(folder))
        settings = replace(Settings.load(), bus=free_bus(), redis=redis.url, **changed)
        if keys:
            list(make_keys(folder))
            (folder / "redis-password").unlink()
            settings = replace(settings, keys=folder)
        started = stack.enter_context(cluster(settings, folder, "broker", "assembler", *names))
        started.redis = redis
        started.wait()
        yield started


def processes(chain):
    members = [(member.service, member.process) for member in chain.members.values()]
    return [*members, ("redis", psutil.Process(chain.redis.process.pid))]


def cpu_s(chain):
    used = Counter()
    for name, process in [*processes(chain), ("load", psutil.Process())]:
        used[name] += sum(process.cpu_times()[:2])
    return used


def memory_mb(chain):
    return {name: process.memory_info().rss / 1e6 for name, process in processes(chain)}


def drops(chain, reason):
    return sum(chain.metric(name, "signwire_drops_total", reason=reason) for name in SERVICES)


def read(chain, le="+Inf"):
    """The predictions that reached the assembler within `le` seconds of their frames."""
    series = "signwire_latency_seconds_bucket"
    return chain.metric("assembler", series, direction="in", topic="prediction", le=le)


def timed(chain, performances, sessions, seconds, name):
    """A draft is the assembler's first sign of a frame, so its age covers the whole way."""
    with listening(chain.settings, "draft") as ears:
        before, began, was_read = cpu_s(chain), time.time(), read(chain)
        was_prompt = read(chain, le="0.05")
        sent = play(chain.settings, performances, sessions, seconds=seconds, name=name)
        used = cpu_s(chain) - before
        until(lambda: not chain["broker"].metric("signwire_queue_depth", queue="classifier"))
    ages = [
        1000 * (at - draft.stream - draft.time)
        for at, draft in ears.since("draft", began + WARMING_S)
        if at < began + seconds and draft.session.startswith(name)
    ]
    return {
        "sessions": sessions,
        "read share": (read(chain) - was_read) / sent["hands"],
        "frame to draft ms": dict(zip(["p50", "p99"], np.percentile(ages, [50, 99]), strict=True)),
        "at the assembler in 50 ms": (read(chain, le="0.05") - was_prompt) / sent["hands"],
        "CPU ms a message": {name: 1000 * s / sent["hands"] for name, s in used.items()},
        "MB": memory_mb(chain),
    }


def load(performances, options):
    classifiers = [f"classifier-{n}" for n in range(options["classifiers"])]
    with core(*classifiers, keys=options["keys"]) as chain:
        play(chain.settings, performances, 50, seconds=WARMING_S, name="warm")
        for sessions in options["sessions"]:
            yield timed(chain, performances, sessions, 20, f"of{sessions}-")


def replicas(performances, options):
    """Each classifier sleeps for 20 ms a message, and is offered more than all four can take."""
    with core() as chain:
        rates = {}
        for count in (1, 2, 4):
            chain.start(
                *(f"classifier-{n}" for n in range(len(chain.members) - 2, count)), **SLOWED
            )
            chain.wait()
            samples = []

            def sample(elapsed, samples=samples):
                if elapsed > 2 + 8 * len(samples):
                    samples.append((time.time(), read(chain)))

            play(
                chain.settings, performances, 10, seconds=10.2, name=f"of{count}-", meanwhile=sample
            )
            (began, before), (ended, after) = samples
            rates[count] = (after - before) / (ended - began)
            yield {
                "replicas": count,
                "a second": rates[count],
                "times one": rates[count] / rates[1],
            }


def overload(performances, options):
    """Ten times the rated load, and then ten times what a slowed classifier can read.

    In the first, the sender's own queue fills. In the second, the broker alone sheds work.
    """
    slowed = SLOWED | {"variables": {"SLOW_S": "0.002"}}
    for sessions, how in [(1000, {}), (160, slowed)]:
        with core() as chain:
            chain.start("classifier", **how)
            chain.wait()
            usual = sessions // 25
            calm = timed(chain, performances, usual, 6, "calm")
            peak, was_read, samples = Counter(), read(chain), []

            def sample(elapsed, chain=chain, peak=peak, samples=samples):
                if elapsed > len(samples):
                    samples.append(elapsed)
                    peak |= Counter(memory_mb(chain))

            sent = play(chain.settings, performances, sessions, seconds=20, meanwhile=sample)
            stopped = time.time()
            until(
                lambda chain=chain: (
                    not chain["broker"].metric("signwire_queue_depth", queue="classifier")
                )
            )
            yield {
                "offered a second": sent["hands"] / 20,
                "read a second": (read(chain) - was_read) / 20,
                "shed as stale": drops(chain, "stale"),
                "shed by the sender": sent["bus full"],
                "uncounted": sent["hands"]
                - sent["bus full"]
                - drops(chain, "stale")
                - read(chain)
                + was_read,
                "queue empty after s": time.time() - stopped,
                "MB before": calm["MB"],
                "MB at most": peak,
                "afterwards": timed(chain, performances, usual, 6, "after"),
            }


def soak(performances, options):
    """Every session lasts one word. Words expire after a minute, so Redis too can level off."""
    with core("classifier", keep_hours=1 / 60) as chain:
        samples, seconds = [], 60 * options["minutes"]

        def sample(elapsed):
            if elapsed > (len(samples) + 1) * seconds / 10 - 1:
                samples.append(memory_mb(chain))

        sent = play(chain.settings, performances, 10, seconds=seconds, meanwhile=sample)
        yield {
            "sessions": sent["end"],
            "read share": read(chain) / sent["hands"],
            "MB at each tenth": {name: [each[name] for each in samples] for name in samples[0]},
        }


PARTS = {part.__name__: part for part in (load, replicas, overload, soak)}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--recording", type=Path, multiple=True, help="A .npz file whose takes are sent.")
@click.option("--sessions", multiple=True, default=[50, 75, 100], help="For `load`.")
@click.option("--classifiers", default=2, help="For `load`.")
@click.option("--keys", is_flag=True, help="For `load`: use CURVE.")
@click.option("--minutes", default=20.0, help="For `soak`.")
def main(parts, recording, **options):
    """With no --recording, the hand is the rendered one."""
    if recording:
        performances = [_followed(take) for path in recording for take in read_recording(path)]
    else:
        performances = [performance(text, 2 + n % 4) for n, text in enumerate(TEXTS)]
    # This process's own pauses would count against the services.
    gc.freeze()
    sys.setswitchinterval(0.0005)
    for name in parts or PARTS:
        for figures in PARTS[name](performances, options):
            rounded = json.loads(json.dumps(figures), parse_float=lambda x: round(float(x), 3))
            click.echo(json.dumps({"part": name} | rounded))


def _followed(take):
    """At `FPS`, whatever the take's own rate."""
    moments = list(take_moments(take))
    times = [moment.time for moment in moments]
    places = np.searchsorted(times, np.arange(0, times[-1], 1 / FPS))
    return followed(moments[place].hands for place in places)


if __name__ == "__main__":
    main()
