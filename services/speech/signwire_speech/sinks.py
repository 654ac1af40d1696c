"""The sinks of a PulseAudio or PipeWire server. PortAudio sees them all as one device."""

import os
import subprocess

SERVER_DEVICE = "pulse"
_ANSWER_S = 2.0


def sinks() -> list[str]:
    try:
        listing = subprocess.run(
            ["pactl", "list", "short", "sinks"], capture_output=True, timeout=_ANSWER_S, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return []
    return [os.fsdecode(line.split(b"\t")[1]) for line in listing.stdout.splitlines()]


def choose_sink(wanted: str) -> bool:
    """Sends this process's `SERVER_DEVICE` to the one sink with that name, or that part of one."""
    names = sinks()
    matches = [wanted] if wanted in names else [n for n in names if wanted.lower() in n.lower()]
    if len(matches) == 1:
        os.environ["PULSE_SINK"] = matches[0]
    return len(matches) == 1
