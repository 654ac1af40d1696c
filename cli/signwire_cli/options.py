"""Makes command-line options from the settings' own definitions."""

import functools
from collections.abc import Callable
from typing import Any, Literal, get_args, get_origin

import click
from msgspec.structs import replace

from signwire.settings import BROWSER, Settings, description, hints

Command = Callable[..., None]

READING = ("tracker", "alphabet", "roi", "correction", "vocabulary", "models")
BUS = ("bus", "keys")
SPEAKING = ("voice", "audio_device", "audio_out")
CENSORING = ("censor", "cover", "censor_delay", "video_out", "captions")
SERVING = ("host", "port", "token", "tls_cert", "tls_key", "origins", "max_sessions", "keep_hours")
CHAIN = (*READING, *SPEAKING, *CENSORING, *SERVING, "classifiers", "session", *BUS, "redis")

headless_flag = click.option(
    "--headless", is_flag=True, envvar="SIGNWIRE_HEADLESS", help="Open no page."
)
source_option = click.option(
    "--source",
    envvar="SIGNWIRE_SOURCE",
    help="browser, a camera's index or device, a video file, or a stream's URL.  "
    "[default: browser; 0 with --headless or --video-out]",
)
json_flag = click.option(
    "--json", "as_json", is_flag=True, envvar="SIGNWIRE_JSON", help="Print JSON lines alone."
)


def with_source(settings: Settings, source: str | None, headless: bool) -> Settings:
    """Where there is a page and nothing needs the camera here, the browser's is the default."""
    if source or not (headless or settings.video_out):
        return replace(settings, source=source or BROWSER)
    return settings


def with_settings(*names: str) -> Callable[[Command], Command]:
    """Offers the named settings as options, and passes the command a `settings` argument."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def call(**arguments: Any) -> None:
            options = {name: arguments.pop(name) for name in names}
            command(settings=Settings.load(options), **arguments)

        decorated: Command = call
        for name in reversed(names):
            decorated = _option(name)(decorated)
        return decorated

    return decorate


def _option(name: str) -> Callable[[Command], Command]:
    kind = get_args(hints()[name])[0]
    default = getattr(Settings(), name)
    flag = name.replace("_", "-")
    if kind is bool:
        help_text = f"{description(name)}  [default: {'on' if default else 'off'}]"
        return click.option(f"--{flag}/--no-{flag}", default=None, help=help_text)
    return click.option(
        f"--{flag}",
        type=click.Choice(get_args(kind)) if get_origin(kind) is Literal else str,
        metavar=None if get_origin(kind) is Literal else name.upper().rpartition("_")[2],
        help=description(name) + ("" if default is None else f"  [default: {default}]"),
    )
