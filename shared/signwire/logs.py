"""Log lines for people, or JSON for a collector. Neither is ever given a user's words."""

import logging
import sys
import threading
import traceback
from datetime import UTC, datetime
from pathlib import Path

import msgspec


class _Json(logging.Formatter):
    def __init__(self, service: str) -> None:
        super().__init__()
        self._service = service

    def format(self, record: logging.LogRecord) -> str:
        # A library's message may quote what it was given, so only its template is kept.
        ours = record.name == "root" or record.name.startswith("signwire")
        line: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "service": self._service,
            "logger": record.name,
            "message": record.getMessage() if ours else str(record.msg).partition("\n")[0],
        }
        if record.exc_info and record.exc_info[0]:
            # So may an error's text, as a `KeyError` does. Its type and its place are enough.
            line["error"] = record.exc_info[0].__name__
            line["stack"] = [
                f"{Path(*Path(frame.filename).parts[-2:])}:{frame.lineno} {frame.name}"
                for frame in traceback.extract_tb(record.exc_info[2])
            ]
        return msgspec.json.encode(line).decode()


def log_as_json(service: str) -> None:
    """From now on, crashes and warnings too are JSON lines on standard error."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Json(service))
    logging.basicConfig(handlers=[handler], force=True)
    logging.getLogger("signwire").setLevel(logging.INFO)
    logging.captureWarnings(True)
    sys.excepthook = lambda _, error, __: logging.critical("It crashed", exc_info=error)
    threading.excepthook = lambda hook: logging.error("A thread crashed", exc_info=hook.exc_value)
