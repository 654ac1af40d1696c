"""Runs the checks in another process, since a driver can hang or crash the one that asks it."""

from collections.abc import Generator, Mapping
from functools import partial

from signwire.errors import SignwireError
from signwire.settings import Settings
from signwire_cli.doctor.findings import Check, Finding, fault, finding_of
from signwire_cli.worker import Worker, WorkerDiedError
from signwire_speech.deadline import in_background

# Longer than any service's own time-out, whose message says more.
PATIENCE_S = 20.0


class _Examiner:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def __call__(self, check: Check, _progress: object) -> Finding:
        return finding_of(check, self._settings)


def examine(
    checks: Mapping[str, Check], settings: Settings
) -> Generator[tuple[str, Finding], None, None]:
    worker: Worker[Check, Finding] | None = None
    try:
        for name, check in checks.items():
            if worker is None:
                worker = Worker()
                worker.prepare(partial(_Examiner, settings))
            try:
                found = in_background(partial(worker.attempt, check, lambda _: None)).result(
                    PATIENCE_S
                )
            except (TimeoutError, WorkerDiedError) as error:
                worker.close(patience_s=0)
                worker = None
                hung = isinstance(error, TimeoutError)
                what = f"had no answer in {PATIENCE_S:g} s" if hung else "crashed"
                found = fault(f"The check {what}. Plug the device in again, or restart the machine")
            yield name, fault(str(found)) if isinstance(found, SignwireError) else found
    finally:
        if worker:
            worker.close(patience_s=0)
