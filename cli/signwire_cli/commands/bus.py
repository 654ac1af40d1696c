"""Commands that join a running bus."""

import time
from contextlib import closing, suppress

import click

from signwire.errors import SignwireError
from signwire.messages import KINDS, Configure, Request, State, as_json, prefix
from signwire.settings import Settings
from signwire_cli.options import with_settings

_TOPICS = [
    topic
    for topic, kind in KINDS.items()
    if not (kind.stays_on_host or kind in (Configure, Request))
]
_PATIENCE_S = 3.0


@click.command()
@click.argument("topic", type=click.Choice(_TOPICS), required=False)
@click.option("--session", help="Only this session's messages.")
@with_settings("bus")
def listen(settings: Settings, topic: str | None, session: str | None) -> None:
    """Print the bus, or one topic, as JSON lines."""
    from signwire.runner import Visitor

    topics = [prefix(KINDS[name], session) for name in ([topic] if topic else _TOPICS)]
    complain_at: float | None = time.monotonic() + _PATIENCE_S
    with suppress(KeyboardInterrupt), closing(Visitor(settings, topics)) as visitor:
        while True:
            for message in visitor.receive(_PATIENCE_S):
                click.echo(as_json(message))
            if complain_at and not visitor.ready and time.monotonic() > complain_at:
                click.echo(f"Waiting for a broker at {settings.bus}", err=True)
                complain_at = None


@click.command()
@with_settings("session", "bus")
def pause(settings: Settings) -> None:
    """Stop reading a session, so that a side conversation is not spoken."""
    _set_paused(settings, True)


@click.command()
@with_settings("session", "bus")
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


COMMANDS = [listen, pause, resume]
