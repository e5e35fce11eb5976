"""A forked process answers, or says why it cannot."""

import multiprocessing

import pytest

import endlore

pytestmark = pytest.mark.filterwarnings("ignore:.*fork")


def longest_win(board):
    return endlore.Ending("KRvK", board=board).stats()["white_to_move"]["longest_win"]


def in_a_fork(board):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        return pool.apply_async(longest_win, [board]).get(60)


def test_a_fork_after_a_call_gives_the_same_answer():
    assert longest_win("8x8") == 16
    assert in_a_fork("8x8") == 16
    assert in_a_fork("7x5") == longest_win("7x5")


def test_a_fork_in_the_middle_of_a_stream_is_told_to_spawn():
    batches = iter(endlore.Ending("KRvKN").dataset(["in_check"]).batches())
    next(batches)
    with pytest.raises(endlore.EndloreError, match="spawn"):
        in_a_fork("8x8")
    assert sum(1 for _ in batches) > 0
