"""Shares items between this process and as many workers as the work left is worth."""

import threading
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from functools import partial
from typing import Generic

import cv2

from signwire.errors import SignwireError
from signwire_cli.worker import Item, Job, Result, Worker, WorkerDiedError, attempt

# A worker is started for each stretch of work this long that is left. It takes half that to load.
WORTH_A_WORKER_S = 2.0
# The first items are slow, so the pace is not judged before this.
SETTLING_S = 0.3
# Each decoding thread holds frames of its own, which at 4K are 12 MB each.
_MAX_THREADS = 8


def cores() -> int:
    """Unlike Python's own count, it heeds `taskset` and a container's quota."""
    return cv2.getNumberOfCPUs()


def cores_for_each(items: Sequence[object]) -> int:
    """How many threads may decode each of these videos."""
    return max(1, min(cores() // max(len(items), 1), _MAX_THREADS))


class Batch(Generic[Item, Result]):
    """`make_job` is called once in each process. It, the items and the results must pickle.

    `on_progress` is told how many items are done, with a fraction for those in hand. No item is
    begun more than `ahead` places after the one that is awaited, which bounds the results held.
    """

    def __init__(
        self,
        make_job: Callable[[], Job[Item, Result]],
        items: Sequence[Item],
        on_progress: Callable[[float], object],
        ahead: int | None = None,
    ) -> None:
        self._make_job, self._items, self._on_progress = make_job, items, on_progress
        self._ahead, self._cores = ahead or len(items), cores()
        self._changed = threading.Condition()
        self._outcomes: dict[int, Result | SignwireError] = {}
        self._shares: dict[int, float] = {}
        self._begun = self._awaited = 0
        self._workers: list[Worker[Item, Result]] = []

    def outcomes(self) -> Generator[Result | SignwireError, None, None]:
        """In the items' order. Closing it ends the workers."""
        job = self._make_job()
        began_s = time.monotonic()

        def progress(index: int, item_began_s: float, share: float) -> None:
            self._advance(index, share)
            self._add_workers(began_s, item_began_s)

        try:
            for awaited in range(len(self._items)):
                while (index := self._take_until_done(awaited)) is not None:
                    report = partial(progress, index, time.monotonic())
                    outcome = attempt(job, self._items[index], report)
                    report(1)
                    self._finish(index, outcome)
                yield self._outcomes.pop(awaited)
        finally:
            self._stop()

    def _take_until_done(self, awaited: int) -> int | None:
        with self._changed:
            self._awaited = awaited
            self._changed.notify_all()
            self._changed.wait_for(lambda: awaited in self._outcomes or self._can_take())
            return None if awaited in self._outcomes else self._take()

    def _take_for_worker(self) -> int | None:
        with self._changed:
            self._changed.wait_for(lambda: self._begun == len(self._items) or self._can_take())
            return self._take() if self._can_take() else None

    def _can_take(self) -> bool:
        return self._begun < min(len(self._items), self._awaited + self._ahead)

    def _take(self) -> int:
        self._shares[self._begun] = 0
        self._begun += 1
        return self._begun - 1

    def _done(self) -> float:
        return self._begun - len(self._shares) + sum(self._shares.values())

    def _advance(self, index: int, share: float) -> None:
        with self._changed:
            self._shares[index] = share
            self._on_progress(self._done())

    def _finish(self, index: int, outcome: Result | SignwireError) -> None:
        with self._changed:
            self._outcomes[index] = outcome
            del self._shares[index]
            self._changed.notify_all()
            self._on_progress(self._done())

    def _add_workers(self, began_s: float, item_began_s: float) -> None:
        now_s = time.monotonic()
        with self._changed:
            done, waiting = self._done(), len(self._items) - self._begun
        if now_s - began_s < SETTLING_S or not done:
            return
        each_s = (now_s - began_s) / done
        if now_s - item_began_s > WORTH_A_WORKER_S:  # Long videos may follow many quick files.
            each_s = max(each_s, now_s - item_began_s)
        worth = int(waiting * each_s / WORTH_A_WORKER_S)
        while len(self._workers) < min(worth, waiting, self._cores - 1):
            self._workers.append(Worker())
            threading.Thread(target=self._feed, args=[self._workers[-1]], daemon=True).start()

    def _feed(self, worker: Worker[Item, Result]) -> None:
        with suppress(WorkerDiedError):
            worker.prepare(self._make_job)
            while (index := self._take_for_worker()) is not None:
                item = self._items[index]
                try:
                    self._finish(index, worker.attempt(item, partial(self._advance, index)))
                except WorkerDiedError:
                    self._finish(index, SignwireError(f"The process that worked on {item} died"))
                    raise

    def _stop(self) -> None:
        with self._changed:
            self._begun, self._on_progress = len(self._items), lambda _: None
            self._changed.notify_all()
        for worker in self._workers:
            worker.stop()
        for worker in self._workers:
            worker.close()
