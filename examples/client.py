"""Prints one session's words, and misses none: `python client.py [ADDRESS [SESSION]]`."""

import os
import sys

from signwire.client import Client

for word in Client(*sys.argv[1:3], token=os.getenv("SIGNWIRE_TOKEN")).words():
    print(f"{word.text} ({word.confidence:.0%})", flush=True)
