"""Two edge hosts and two assemblers, with one broker and one Redis."""

import json
from contextlib import ExitStack

import pytest
from msgspec.structs import replace

from signwire import downloads
from signwire.hands.rendering import Timeline
from signwire.ownership import owner
from tests.standins.bus import free_bus, free_port, until
from tests.standins.cluster import cluster
from tests.standins.gateway import TOKEN, Guest, Site, hear, send_landmarks
from tests.standins.hands import moments
from tests.standins.redis import redis_server

ASSEMBLERS = ("assembler-1", "assembler-2")


@pytest.fixture(scope="module")
def deployed(settings, tmp_path_factory):
    folder = tmp_path_factory.mktemp("s")
    downloads.hand_networks(settings)
    downloads.piper_voice(settings)
    with ExitStack() as stack:
        redis = stack.enter_context(redis_server(folder))
        own = replace(settings, bus=free_bus(), redis=redis.url, source="browser", token=TOKEN)
        core = ["broker", "classifier", "speech", *ASSEMBLERS]
        chain, sites = stack.enter_context(cluster(own, folder, *core)), []
        for edge in "12":
            port = free_port()
            chain.start(f"gateway-{edge}", f"landmarks-{edge}", port=port, runtime=folder / edge)
            sites.append(Site(own.bus, f"http://127.0.0.1:{port}", None, None))
        chain.wait()
        yield chain, redis, sites


def guest_of(assembler, site):
    return until(lambda: owner(ASSEMBLERS, (g := site.guest()).session) == assembler and g)


def through(site, guest):
    return Guest(site, guest.session, guest.token)


@pytest.mark.parametrize("assembler", ASSEMBLERS)
def test_a_session_is_spelled_at_one_gateway_and_followed_at_the_other(deployed, assembler):
    chain, _, (here, there) = deployed
    guest = guest_of(assembler, here)
    assert through(there, guest).ask("PUT", "/vocabulary", json={"text": "CAB"}).ok
    with guest.stream("topics=sound") as camera, through(there, guest).stream() as follower:
        hear(follower, "alive")
        send_landmarks(camera, "cab")
        assert hear(follower, "word")["text"] == hear(camera, "sound")["text"] == "CAB"
    until(lambda: through(there, guest).ask("GET", "/transcript.txt").text == "CAB\n")
    assert chain[assembler].metric("signwire_messages_total", direction="out", topic="word") == 1


def test_a_page_spells_and_types_while_redis_is_away(deployed):
    _, redis, (site, _) = deployed
    guest = site.guest()
    redis.kill()
    with guest.stream("topics=sound,word") as socket:
        send_landmarks(socket, "cab")
        assert hear(socket, "sound")["text"] == "cab"
        guest.say("hello")
        assert hear(socket, "sound")["text"] == "hello"
    assert guest.ask("GET", "/transcript").status_code == 503
    redis.start()
    until(lambda: sorted(guest.ask("GET", "/transcript.txt").text.split()) == ["cab", "hello"])


def test_a_word_begun_at_a_gateway_that_dies_is_finished_at_the_other(deployed):
    chain, _, (here, there) = deployed
    guest, timeline = here.guest(), Timeline(2).spell("bad")
    timed = list(moments(timeline, fps=20))
    in_the_a = [n for n, (at, _) in enumerate(timed) if timeline.at(at).caption.lower() == "a"]

    def send(socket, part):
        for seconds, hands in part:
            points = [hand[:, :2].tolist() for hand in hands]
            socket.send(json.dumps({"topic": "landmarks", "time": seconds, "hands": points}))

    cut = in_the_a[-1]
    with guest.stream("topics=draft") as socket:
        send(socket, timed[:cut])
        hear(socket, "draft", lambda draft: draft["text"] == "ba")
        chain.kill("gateway-1")
    holding = [(timed[cut][0] - (15 - n) / 20, timed[cut - 3][1]) for n in range(15)]
    with through(there, guest).stream("topics=word") as socket:
        send(socket, [*holding, *timed[cut:]])
        socket.send(json.dumps({"topic": "end"}))
        assert hear(socket, "word")["spelled"] == "bad"
