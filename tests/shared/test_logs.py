import json
import subprocess
import sys

CRASHING = """
import logging, sys, threading
from signwire.logs import log_as_json
log_as_json("speech")
secret = sys.argv[1]
logging.getLogger("library").warning("Cannot say %s", secret)
thread = threading.Thread(target=lambda: {}[secret])
thread.start()
thread.join()
int(secret)
"""


def test_neither_a_library_nor_a_crash_puts_a_word_in_the_log():
    log = subprocess.run([sys.executable, "-c", CRASHING, "zebra"], capture_output=True).stderr
    lines = [json.loads(line) for line in log.splitlines()]
    assert [line.get("error") for line in lines] == [None, "KeyError", "ValueError"]
    assert {line["service"] for line in lines} == {"speech"}
    assert lines[-1]["stack"] == ["<string>:10 <module>"]
    assert b"zebra" not in log
