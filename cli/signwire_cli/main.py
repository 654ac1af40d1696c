"""The entry point. Commands import what they need when they run, so that `--help` is instant."""

import logging
import os
import sys

import click

from signwire.errors import USER_ERROR_STATUS, SignwireError
from signwire_cli.commands import bus, files, live, teaching


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="signwire")
def signwire() -> None:
    """Reads fingerspelling from a camera and speaks each word.

    Every setting is also a variable: --audio-out is SIGNWIRE_AUDIO_OUT.
    """


for _command in (*live.COMMANDS, *bus.COMMANDS, *files.COMMANDS, *teaching.COMMANDS):
    signwire.add_command(_command)


def main() -> None:
    # The matrices here are tiny, and an idle pool of BLAS threads spins.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    logging.basicConfig(format="signwire: %(message)s")
    try:
        signwire(prog_name="signwire")
    except SignwireError as error:
        logging.error("%s", error)
        sys.exit(USER_ERROR_STATUS)
    except ImportError as error:
        if "cannot open shared object" not in str(error):
            raise
        logging.error("%s. On Debian or Ubuntu: sudo apt install libgl1 libglib2.0-0", error)
        sys.exit(USER_ERROR_STATUS)
