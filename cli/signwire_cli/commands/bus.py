"""Commands that join a running bus, and the one that makes its keys."""

import time
from contextlib import closing, suppress
from pathlib import Path

import click

from signwire.errors import SignwireError
from signwire.keys import make_keys
from signwire.messages import KINDS, Configure, Request, Roster, State, as_json, prefix
from signwire.settings import Settings
from signwire_cli.options import BUS, with_settings

_TOPICS = [
    topic
    for topic, kind in KINDS.items()
    if not (kind.stays_on_host or kind in (Configure, Request, Roster))
]
_PATIENCE_S = 3.0


@click.command()
@click.argument("topic", type=click.Choice(_TOPICS), required=False)
@click.option("--session", help="Only this session's messages.")
@with_settings(*BUS, "redis")
def listen(settings: Settings, topic: str | None, session: str | None) -> None:
    """Print the bus, or one topic, as JSON lines.

    With --redis it also prints the words that it missed while it was cut off.
    """
    from signwire_cli.listening import follow

    kinds = [KINDS[name] for name in ([topic] if topic else _TOPICS)]
    with suppress(KeyboardInterrupt):
        for message in follow(settings, kinds, session):
            click.echo(as_json(message))


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--subscriber", metavar="NAME", help="Also make a key that can only subscribe.")
def keys(folder: Path, subscriber: str | None) -> None:
    """Make the keys that a bus needs off loopback. Those that exist are kept."""
    made = list(make_keys(folder, subscriber))
    click.echo("\n".join(f"Made {path}" for path in made) or f"{folder} has them all already.")


@click.command()
@with_settings("session", *BUS)
def pause(settings: Settings) -> None:
    """Stop reading a session, so that a side conversation is not spoken."""
    _set_paused(settings, True)


@click.command()
@with_settings("session", *BUS)
def resume(settings: Settings) -> None:
    """Read a paused session again."""
    _set_paused(settings, False)


def _set_paused(settings: Settings, paused: bool) -> None:
    from signwire.runner import Visitor

    deadline = time.monotonic() + _PATIENCE_S
    with closing(Visitor(settings, [prefix(State, settings.session)])) as visitor:
        while time.monotonic() < deadline:
            if visitor.ready:
                visitor.send(Configure(session=settings.session, paused=paused))
            for state in visitor.receive(0.2):
                if isinstance(state, State) and state.paused == paused:
                    now = "paused" if paused else "being read"
                    idle = f"has no stream now, and will be {now} when it has. Is --session right?"
                    click.echo(f"Session {state.session} {f'is {now}.' if state.live else idle}")
                    return
    raise SignwireError(f"No assembler answered at {settings.bus}. Is Signwire running?")


COMMANDS = [listen, pause, resume, keys]
