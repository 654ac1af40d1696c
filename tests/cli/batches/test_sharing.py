import os
from functools import partial

import psutil
import pytest

from signwire_cli.batches import sharing
from signwire_cli.batches.sharing import Batch
from tests.standins.chores import Chores


@pytest.fixture
def chores(tmp_path):
    before = psutil.Process().children()
    yield partial(Chores, tmp_path, os.getpid())
    assert set(psutil.Process().children()) <= set(before)


def test_results_and_faults_come_in_order_from_both_processes(eager, chores):
    shown = []
    first, fault, *rest = Batch(chores, [0, "fail", *range(2, 200)], shown.append).outcomes()
    assert (first, str(fault)) == ((0, os.getpid()), "It is bad")
    assert [number for number, _ in rest] == list(range(2, 200))
    assert (shown == sorted(shown), shown[-1]) == (True, 200)


def test_a_little_work_starts_no_worker(chores, monkeypatch):
    monkeypatch.setattr(sharing, "cores", lambda: 64)
    monkeypatch.setattr(sharing, "Worker", lambda: pytest.fail("A worker was started"))
    outcomes = Batch(partial(chores, waits=False), range(10), lambda _: None).outcomes()
    assert list(outcomes) == [(number, os.getpid()) for number in range(10)]


def test_a_fault_that_nobody_foresaw_names_its_item_and_stops_no_other(chores):
    fault, last = Batch(partial(chores, waits=False), ["surprise", 1], lambda _: None).outcomes()
    assert (str(fault), last[0]) == ("Failed on surprise: IndexError('out of range')", 1)


def test_a_worker_that_dies_costs_only_its_own_item(eager, chores):
    first, lost, last = Batch(chores, [0, "crash", 2], lambda _: None).outcomes()
    assert (first[0], str(lost), last[0]) == (0, "The process that worked on crash died", 2)


def test_no_item_is_begun_far_ahead_of_the_one_awaited(eager, chores):
    shown = []
    for number, _ in Batch(chores, range(50), shown.append, ahead=3).outcomes():
        assert shown[-1] <= number + 3
