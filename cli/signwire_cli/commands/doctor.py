"""The command that checks a set-up."""

import sys
from contextlib import closing

import click

from signwire.settings import Settings
from signwire_cli.doctor.checks import CHECKS
from signwire_cli.options import (
    CHAIN,
    headless_flag,
    json_flag,
    source_option,
    with_settings,
    with_source,
)
from signwire_cli.output import print_json

_COLOURS = {"ok": "green", "note": "yellow", "FAULT": "red"}


@click.command(epilog=f"The checks are {', '.join(CHECKS)}.")
@click.argument("names", nargs=-1, type=click.Choice(list(CHECKS)), metavar="[CHECK]...")
@headless_flag
@json_flag
@source_option
@with_settings(*CHAIN)
def doctor(
    settings: Settings, names: list[str], source: str | None, headless: bool, as_json: bool
) -> None:
    """Find what would stop run, given the same options, and say how to mend it."""
    from signwire_cli.doctor.examination import examine

    settings = with_source(settings, source, headless)
    broken, width = False, max(map(len, CHECKS))
    with closing(examine({name: CHECKS[name] for name in names or CHECKS}, settings)) as findings:
        for name, (level, text) in findings:
            broken |= level == "FAULT"
            if as_json:
                print_json({"check": name, "level": level.lower(), "text": text})
            else:
                click.echo(f"{click.style(f'{level:5}', _COLOURS[level])}  {name:{width}}  {text}")
    sys.exit(int(broken))


COMMANDS = [doctor]
