"""Commands that start services."""

import importlib
import tempfile
from pathlib import Path

import click
from msgspec.structs import replace

from signwire.messages import Word
from signwire.settings import Settings
from signwire_cli.options import (
    BUS,
    CENSORING,
    CHAIN,
    READING,
    SERVING,
    SPEAKING,
    headless_flag,
    json_flag,
    source_option,
    with_settings,
    with_source,
)
from signwire_cli.output import print_json, shown, word_fields

SERVICES = [
    "broker",
    "capture",
    "landmarks",
    "classifier",
    "assembler",
    "speech",
    "censor",
    "gateway",
]
_OPERATING = ("redis", "runtime", "instance", "monitor", "log_format")
_DEMO_FPS = 30
_DEMO_SOUND = Path("signwire-speech")


@click.command()
@headless_flag
@json_flag
@source_option
@with_settings(*CHAIN)
def run(settings: Settings, source: str | None, headless: bool, as_json: bool) -> None:
    """Read a camera, stream or video, and speak each word."""
    _run(with_source(settings, source, headless), headless, as_json)


@click.command()
@click.argument("text", default="hello world")
@headless_flag
@json_flag
@with_settings(*CHAIN)
def demo(settings: Settings, text: str, headless: bool, as_json: bool) -> None:
    """Run the whole chain on a rendered hand that spells TEXT."""
    from signwire.hands.rendering import spell
    from signwire.video.writing import write_video

    footage = spell(text, fps=_DEMO_FPS)
    click.echo("This hand is rendered, so it says nothing of accuracy on real ones.", err=True)
    if headless and not (settings.audio_out or settings.audio_device):
        settings = replace(settings, audio_out=_DEMO_SOUND)
        click.echo(f"The speech is saved in {_DEMO_SOUND}/.", err=True)
    with tempfile.TemporaryDirectory(prefix="signwire-") as folder:
        video = Path(folder, "demo.mp4")
        write_video(video, footage, _DEMO_FPS)
        _run(replace(settings, source=str(video)), headless, as_json)


@click.command()
@click.argument("service", type=click.Choice(SERVICES))
@click.option("--supervised", is_flag=True, hidden=True)
@with_settings("source", *READING, *SPEAKING, *CENSORING, *SERVING, "session", *BUS, *_OPERATING)
def serve(settings: Settings, service: str, supervised: bool) -> None:
    """Run one service."""
    from signwire import runner
    from signwire.logs import log_as_json
    from signwire_cli.supervisor import die_with_supervisor

    if supervised:
        die_with_supervisor()
    if settings.log_format == "json":
        log_as_json(service)
    module = importlib.import_module(f"signwire_{service}.service")
    runner.serve(module.build(settings), service, settings)


def _run(settings: Settings, headless: bool, as_json: bool) -> None:
    from signwire_cli.chain import run_chain

    def report(word: Word) -> None:
        if as_json:
            print_json(word_fields(word))
        else:
            click.echo(shown(word))

    run_chain(settings, headless, report)


COMMANDS = [run, demo, serve]
