"""Each check. It imports what it needs when it runs, so that a broken library fails it alone."""

import importlib
import os
import re
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import closing
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from signwire.errors import SignwireError
from signwire.settings import BROWSER, Settings
from signwire_cli.doctor.findings import Check, Finding, fault, note, ok

CPU_INFO = Path("/proc/cpuinfo")
# A camera can take some seconds to wake, and a stream gives up by itself after five.
_FIRST_PICTURE_S = 12.0
# No session can have this name, so erasing its draft tries a write and changes nothing.
_NO_SESSION = "no session"


def libraries(_: Settings) -> Finding:
    for module in ("cv2", "av", "signwire.bus", "signwire.inference"):
        importlib.import_module(module)
    return ok("OpenCV, FFmpeg, ZeroMQ and OpenVINO load")


def opencv(settings: Settings) -> Finding:
    from importlib.metadata import distributions

    installed = {package.name for package in distributions()}
    names = sorted(name for name in installed if re.match(r"opencv.*python", name or ""))
    if len(names) < 2:
        return ok(f"One package holds cv2: {names[0]}" if names else "cv2 is not from pip")
    clash = f"{' and '.join(names)} overwrite each other's cv2"
    if settings.tracker == "mediapipe":
        return note(f"{clash}. mediapipe needs its own, so keep it in an environment apart")
    return fault(f"{clash}. Run: pip uninstall {' '.join(names)}, then pip install opencv-python")


def processor(_: Settings) -> Finding:
    from signwire.hands.tracking.int8 import cpu_suits_int8

    slower = "so tracking takes more CPU. If words lag, lower the camera's frame rate"
    if not cpu_suits_int8():
        return note(f"The processor has no AVX2: the networks run in float32, {slower}")
    if CPU_INFO.exists() and "vnni" not in CPU_INFO.read_text():
        return note(f"The processor has no VNNI, {slower}")
    return ok("The networks run in int8")


def tracker(settings: Settings) -> Finding:
    from signwire import downloads

    if awaited := _awaited(downloads.NETWORKS_SHA256, settings):
        return awaited
    from signwire.hands.tracking import open_tracker

    open_tracker(settings).close()
    return ok(f"The hand networks are intact, and load on {settings.tracker}")


def voice(settings: Settings) -> Finding:
    from signwire import downloads

    if awaited := _awaited(downloads.VOICE_SHA256, settings):
        return awaited
    from signwire_speech.piper_voice import PiperVoice

    piper = PiperVoice(downloads.piper_voice(settings))
    if problem := _speech_problem(lambda: piper.say("ready", 0.0)):
        return fault(problem)
    return ok("Piper can speak" + (". gTTS was not tried" if settings.voice == "gtts" else ""))


def pack(settings: Settings) -> Finding:
    from signwire.packs.shelf import Shelf
    from signwire_classifier.reader import open_reader

    shelf = Shelf(settings)
    open_reader(shelf.load(None))
    for name in shelf.folders():
        if problem := _problem(partial(shelf.load, name)):
            return note(f"{problem}. Train it again, or remove it")
    return ok(f"{shelf.default_name} loads")


def vocabulary(settings: Settings) -> Finding:
    from signwire.vocabulary import read_vocabulary

    if not settings.vocabulary:
        return ok("None is set")
    if terms := len(read_vocabulary(settings.vocabulary)):
        return ok(f"{settings.vocabulary} has {terms} term{'s' * (terms > 1)}")
    return note(f"{settings.vocabulary} has no terms")


def camera(settings: Settings) -> Finding:
    from signwire_capture.feed import Feed
    from signwire_capture.sources import check_source, find_source

    if settings.source == BROWSER:
        problem = _problem(lambda: check_source(Settings().source))
        return _optional("The page uses the browser's camera", "--headless", problem)
    source = find_source(settings.source)
    with closing(Feed(source)) as feed:
        if not feed.wait_until_open(_FIRST_PICTURE_S):
            return fault(f"{source.name} gave no picture in time. Plug it in again, or restart it")
    return ok(f"{source.name} gives pictures")


def sound(settings: Settings) -> Finding:
    from signwire_speech.folder import WavFolder
    from signwire_speech.speaker import Speaker

    speaker = Speaker(settings.audio_device)
    if settings.audio_out:
        WavFolder(settings.audio_out)
        if not _is_writable(settings.audio_out):
            return fault(f"Cannot write to {settings.audio_out}. Choose another --audio-out")
    if settings.audio_device or not (settings.audio_out or settings.source == BROWSER):
        if problem := _speech_problem(speaker.check):
            return fault(problem)
        return ok(f"Words play on {settings.audio_device or 'the default device'}")
    if settings.audio_out:
        return ok(f"Words are saved in {settings.audio_out}")
    return _optional("The page plays the words", "--headless", _speech_problem(speaker.check))


def video_out(settings: Settings) -> Finding:
    from signwire_cli.chain import check_outlet

    if not settings.video_out:
        call = replace(settings, video_out="camera", source=Settings().source)
        problem = _problem(lambda: check_outlet(call))
        return _optional("None is set", "--video-out camera", problem)
    check_outlet(settings)
    return ok(f"Video can go to {settings.video_out}")


def data(settings: Settings) -> Finding:
    if not _is_writable(settings.data_folder()):
        raise SignwireError(f"Cannot write to {settings.data}")
    return ok(f"{settings.data} can be written to")


def store(settings: Settings) -> Finding:
    from signwire.store import StoreError, open_store
    from signwire.store.redis import RedisStore

    try:
        with closing(open_store(settings)) as opened:
            opened.set_draft(_NO_SESSION, None)
            forgetful = isinstance(opened, RedisStore) and not opened.appends_to_a_file()
    except StoreError as error:
        if settings.redis:
            return fault(f"{error}. Start Redis, or mend the address or password in --redis")
        return fault(f"{error}. Move it away, or set SIGNWIRE_DATA to another folder")
    if forgetful:
        return note("Redis keeps no append-only file, so a crash loses words. Set appendonly yes")
    return ok(f"Transcripts are kept in {'Redis' if settings.redis else 'SQLite'}")


def bus_keys(settings: Settings) -> Finding:
    from signwire import keys
    from signwire.bus.curve import client_options, public_key

    client_options(settings)
    if not (folder := settings.keys):
        return ok("The bus is on loopback, and needs none")
    pairs = {keys.BROKER_SECRET: keys.BROKER_PUBLIC, keys.CLIENT_SECRET: keys.SERVICE_PUBLIC}
    for secret, public in pairs.items():
        if public_key(keys.read_key(folder, secret)) != keys.read_key(folder, public):
            return fault(
                f"{folder / public} is not the pair of {secret}, so no service could connect. "
                f"Remove it, and run: signwire keys {folder}"
            )
    return ok(f"The keys in {folder} match")


def bus(settings: Settings) -> Finding:
    from signwire.bus import BrokerLink

    BrokerLink(settings, Counter()).close()
    return ok(f"{settings.bus} and the next two ports are free")


def page(settings: Settings) -> Finding:
    from signwire_gateway.listening import listen, page_address

    listen(settings).close()
    return ok(f"It can be served at {page_address(settings)}")


def _awaited(hashes: Mapping[str, str], settings: Settings) -> Finding | None:
    from signwire import downloads

    lacking = downloads.lacking(hashes, settings)
    states = [f"{path.name} is {'corrupt' if path.exists() else 'missing'}" for path in lacking]
    if not states:
        return None
    return note(f"In {settings.cache}, {' and '.join(states)}. The next run downloads that")


def _is_writable(folder: Path) -> bool:
    return os.access(folder, os.W_OK | os.X_OK)


def _problem(check: Callable[[], object], kind: type[Exception] = SignwireError) -> str | None:
    try:
        check()
    except kind as error:
        return str(error)
    return None


def _speech_problem(check: Callable[[], object]) -> str | None:
    from signwire_speech.sound import SpeechError

    return _problem(check, SpeechError)


def _optional(state: str, option: str, problem: str | None) -> Finding:
    return note(f"{state}. For {option}: {problem}") if problem else ok(state)


CHECKS = {
    "libraries": Check(libraries),
    "opencv": Check(opencv),
    "processor": Check(processor),
    "tracker": Check(tracker),
    "voice": Check(voice),
    "pack": Check(pack, "Choose another --alphabet, or train it again"),
    "vocabulary": Check(vocabulary, "Mend the file, or choose another --vocabulary"),
    "camera": Check(camera),
    "sound": Check(sound),
    "video-out": Check(video_out),
    "data": Check(data, "Mend its permissions, or set SIGNWIRE_DATA to another folder"),
    "store": Check(store),
    "keys": Check(bus_keys),
    "bus": Check(bus),
    "page": Check(page),
}
