import numpy as np

from signwire_training.teaching.lesson import Rows


def held_out(labels, signers, test=None):
    rows = Rows(
        np.array(list(labels)), np.array(list(signers)), np.array(test or [False] * len(labels))
    )
    return rows.hold_out(np.random.default_rng(0))[0]


def test_whole_signers_are_held_out_but_never_a_sign_s_only_one():
    signers = np.array(list("ppqqrrsst"))
    held = held_out("ababababc", signers)
    assert held.sum() == 2
    assert set(signers[held]) in ({"p"}, {"q"}, {"r"}, {"s"})


def test_with_one_signer_the_end_of_each_sign_is_held_out():
    assert np.flatnonzero(held_out("aaaaabbbbb", "p" * 10)).tolist() == [4, 9]


def test_a_test_part_comes_before_any_signer():
    assert held_out("abab", "pqrs", [True, False, False, False]).tolist() == [True, *[False] * 3]
