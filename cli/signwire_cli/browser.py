"""Opens the page in the user's browser."""

import html
import os
import subprocess
import sys
import threading

from signwire.settings import Settings


def open_page(address: str, settings: Settings) -> bool:
    """False if there is no screen. A text browser would take over the terminal."""
    if sys.platform == "linux" and not any(map(os.getenv, ("DISPLAY", "WAYLAND_DISPLAY"))):
        return False
    if settings.token:
        # Other users can read a command line, so the token goes by way of a private file.
        door = settings.runtime_folder() / "open.html"
        target = html.escape(f"{address}#token={settings.token}")
        door.write_text(f'<meta http-equiv="refresh" content="0; url={target}">', "utf-8")
        address = door.absolute().as_uri()
    # In a process of its own, since some browsers block, and some print to standard output.
    opener = subprocess.Popen(
        [sys.executable, "-P", "-m", "webbrowser", "-t", address],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    threading.Thread(target=opener.wait, daemon=True).start()
    return True
