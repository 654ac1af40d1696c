"""The entry point. Commands import what they need when they run, so that `--help` is instant."""

import gc
import io
import logging
import os
import sys

import click

from signwire.errors import USER_ERROR_STATUS, SignwireError
from signwire_cli.commands import bus, doctor, files, live, teaching
from signwire_cli.doctor.findings import library_advice


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="signwire")
def signwire() -> None:
    """Reads fingerspelling from a camera and speaks each word.

    Every setting is also a variable: --audio-out is SIGNWIRE_AUDIO_OUT.
    """


for _module in (live, bus, files, teaching, doctor):
    for _command in _module.COMMANDS:
        signwire.add_command(_command)


def main() -> None:
    # The matrices here are tiny, and an idle pool of BLAS threads spins.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):  # A word or name may be beyond its encoding.
        sys.stdout.reconfigure(errors="backslashreplace")
    logging.basicConfig(format="signwire: %(message)s")
    try:
        signwire(prog_name="signwire")
    except SignwireError as error:
        logging.error("%s", error)
        sys.exit(USER_ERROR_STATUS)
    except ImportError as error:
        if not (advice := library_advice(error)):
            raise
        logging.error("%s. %s", error, advice)
        sys.exit(USER_ERROR_STATUS)
    finally:
        gc.freeze()  # Or Python spends a tenth of a second on garbage as it exits.
