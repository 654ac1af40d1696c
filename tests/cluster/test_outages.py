"""Each fault strikes one chain, in the middle of a word. benchmarks/outages.py times them."""

import json

import pytest

from tests.standins.bus import until
from tests.standins.outages import SERVICES, WORD, staged


@pytest.fixture(scope="module")
def stage(settings, tmp_path_factory):
    with staged(settings, tmp_path_factory.mktemp("s")) as ready:
        yield ready


@pytest.mark.parametrize("name", [*SERVICES, "capture"])
def test_a_word_outlasts_kill_9(stage, name):
    with stage.in_mid_word():
        stage.kill_and_restart(name)
    stage.check_nothing_is_lost_or_doubled()


@pytest.mark.parametrize("name", ["classifier", "assembler"])
def test_a_word_outlasts_a_stall(stage, name):
    with stage.in_mid_word():
        stage.stall(name)
    stage.check_nothing_is_lost_or_doubled()


def test_without_redis_words_are_spoken_and_are_stored_when_it_is_back(stage):
    assembler = stage.chain["assembler"]
    with stage.in_mid_word():
        stage.redis.kill()
    assert (assembler.metric("signwire_store_up"), assembler.is_ready()) == (0, True)
    assert assembler.metric("signwire_queue_depth", queue="outbox") > 0
    stage.redis.start()
    stage.check_nothing_is_lost_or_doubled()
    until(lambda: assembler.metric("signwire_store_up"))

    lines = [json.loads(line) for line in stage.chain.log.read_text().splitlines()]
    assert any(line["service"] == "assembler" and "Redis" in line["message"] for line in lines)
    assert WORD not in str(lines)


def test_without_the_broker_every_service_is_healthy_and_none_is_ready(stage):
    stage.chain.kill("broker")
    others = [member for name, member in stage.chain.members.items() if name != "broker"]
    until(lambda: not any(member.is_ready() for member in others), every_s=0.05)
    assert {member.get("/healthz")[0] for member in others} == {200}
    stage.chain.revive("broker")
    stage.chain.wait()
