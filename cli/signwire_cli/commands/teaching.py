"""Commands that make packs."""

import shlex
from pathlib import Path
from typing import Any

import click

from signwire.settings import Settings
from signwire_cli.options import with_settings

_PATH = click.Path(path_type=Path)


@click.command()
@click.argument("signs", nargs=-1)
@click.option("-o", "--output", required=True, type=_PATH, help="The folder of takes to add to.")
@click.option("--moving", multiple=True, metavar="SIGN", help="Also record this moving sign.")
@click.option("--takes", type=click.IntRange(1, 100), help="Of each.  [default: 1; 3 if it moves]")
@click.option("--seconds", type=click.FloatRange(0.5, 60), help="Of each take.  [default: 3]")
@click.option("--countdown", type=click.FloatRange(0, 60), default=3, show_default=True)
@click.option("--crops", is_flag=True, help="Also save small grey pictures of the hand.")
@click.option("--hands", type=click.IntRange(1, 2), help="In a crop.  [default: the alphabet's]")
@click.option("--signer", default="", help="Who signs, so that training can hold people out.")
@with_settings("source", "alphabet", "roi", "tracker", "models")
def collect(settings: Settings, output: Path, **plan: Any) -> None:
    """Record SIGNS, or the whole alphabet, from a camera or a video."""
    from signwire_cli.collecting import Plan, collect_signs

    collect_signs(Plan(**plan), output, settings)


@click.command()
@click.argument("data", nargs=-1, required=True, type=_PATH)
@click.option("-o", "--output", required=True, type=_PATH, help="The pack's folder.")
@click.option("--base", metavar="PACK", help="Adapt this landmark pack, or add signs to it.")
@click.option(
    "--model", type=click.Choice(["mlp", "cnn", "hog-svm"]), default="mlp", show_default=True
)
@click.option("--optimizer", type=click.Choice(["adam", "sgd"]), default="adam", show_default=True)
@click.option("--size", type=int, help="The side of the cnn's input, from 28 to 128 pixels.")
@click.option(
    "--hands", type=click.IntRange(1, 2), help="How many sign together.  [default: as seen]"
)
@click.option("--moving", multiple=True, metavar="LABEL", help="Learn this sign as a moving one.")
@click.option("--still", multiple=True, metavar="LABEL", help="Learn this sign as a still one.")
@click.option("--seed", type=click.IntRange(0, 2**32), default=0, show_default=True)
@with_settings("tracker", "models")
def train(settings: Settings, data: list[Path], output: Path, **options: Any) -> None:
    """Make a pack from recordings, folders of pictures or clips, or Sign Language MNIST."""
    from signwire.packs.pack import built_in_packs
    from signwire_training.teaching.lesson import Options
    from signwire_training.teaching.train import train_pack

    for line in train_pack(data, output, Options(**options), settings):
        click.echo(line)
    # A built-in pack's bare name means that pack.
    name = f"./{output}" if str(output) in built_in_packs() else click.format_filename(output)
    click.echo(f"Try it: signwire run --alphabet {shlex.quote(name)}")


COMMANDS = [collect, train]
