"""Replicas come and go under one broker. benchmarks/capacity.py has the long forms."""

import signal

import pytest
from msgspec.structs import replace

from tests.standins.bus import free_bus, until
from tests.standins.cluster import cluster, listening
from tests.standins.crowd import performance, play
from tests.standins.redis import redis_server

TEXTS = ["cab", "jog", "quiz", "well"]
SESSIONS = 4


@pytest.fixture(scope="module")
def performances():
    return [performance(text, 2) for text in TEXTS]


@pytest.fixture(scope="module")
def core(settings, tmp_path_factory):
    folder = tmp_path_factory.mktemp("s")
    with redis_server(folder) as redis:
        own = replace(settings, bus=free_bus(), redis=redis.url)
        names = ["broker", "assembler-1", "assembler-2", *(f"classifier-{n}" for n in range(4))]
        with cluster(own, folder, *names) as started:
            started.wait()
            yield started


def only(core, *names):
    """Stalls the other replicas of their kind, which is quicker than starting them again."""
    service = core[names[0]].service
    for name, member in core.members.items():
        if member.service == service:
            member.process.send_signal(signal.SIGCONT if name in names else signal.SIGSTOP)
    until(
        lambda: core["broker"].metric("signwire_replicas", role=service) == len(names), every_s=0.1
    )


def words(core, performances, name, **options):
    with listening(core.settings, "word", "end") as ears:
        play(core.settings, performances, SESSIONS, name=name, **options)
        ended = {f"{name}{seat}.0" for seat in range(SESSIONS)}
        until(lambda: ended <= {e.session for e in ears["end"] if e.stage == "assembler"})
    return [word.text for word in sorted(ears["word"], key=lambda word: word.session)]


def at(seconds, action):
    waiting = [action]
    return lambda elapsed: waiting.pop()() if waiting and elapsed > seconds else None


def handled(core, name):
    return core[name].metric("signwire_messages_total", direction="in")


@pytest.mark.parametrize("count", [4, 2, 1])
def test_any_number_of_classifiers_give_the_same_words(core, performances, count):
    names = [f"classifier-{n}" for n in range(count)]
    only(core, *names)
    before = [handled(core, name) for name in names]
    assert words(core, performances, f"of{count}-") == TEXTS
    assert all(handled(core, name) > was for name, was in zip(names, before, strict=True))


def test_replicas_join_and_leave_in_mid_word(core, performances):
    only(core, "classifier-0", "classifier-1")
    only(core, "assembler-1")
    steps = [
        at(0.9, core["classifier-2"].process.resume),
        at(1.0, core["assembler-2"].process.resume),
        at(1.1, core["classifier-0"].process.terminate),
        at(1.3, core["classifier-1"].process.kill),
        at(1.6, core["assembler-1"].process.terminate),
    ]
    heard = words(core, performances, "moved", meanwhile=lambda now: [step(now) for step in steps])
    assert heard == TEXTS


def test_past_its_capacity_it_sheds_stale_work_counts_it_and_recovers(
    settings, performances, tmp_path
):
    own = replace(settings, bus=free_bus(), data=tmp_path)
    with cluster(own, tmp_path, "broker", "assembler") as core:
        slow = {"module": "tests.standins.slow_classifier", "variables": {"SLOW_S": "0.003"}}
        core.start("classifier", **slow)
        core.wait()
        play(own, performances, 100, seconds=1.5)
        assert core["broker"].metric("signwire_queue_depth", queue="classifier") <= 1000
        assert core["broker"].metric("signwire_drops_total", reason="stale") > 1000
        until(lambda: not core["broker"].metric("signwire_queue_depth", queue="classifier"))
        with listening(own, "word/after0.0") as ears:
            play(own, performances, 1, name="after")
            assert until(lambda: ears["word"])[0].text == TEXTS[0]
