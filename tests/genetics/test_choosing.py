from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gpformulas.genetics.choosing import Limits, at_random, best_to_record, growing_reliability
from gpformulas.genetics.symmetric import Blocks

NONE = np.empty(0, np.intp)


def related(seed, pool, candidates=6):
    rng = np.random.default_rng(seed)
    codes = rng.normal(size=(pool + candidates, 4)) @ rng.normal(size=(4, 40))
    codes += rng.normal(size=codes.shape)
    G = codes @ codes.T / 200
    return Blocks(G[:pool, :pool], G[pool:, :pool], G.diagonal()[pool:])


def by_projection(blocks, rows, ratio):
    inverse = np.linalg.inv(blocks.among[np.ix_(rows, rows)] + ratio * np.eye(len(rows)))
    P = inverse - np.outer(inverse.sum(0), inverse.sum(0)) / inverse.sum()
    c = blocks.across[:, rows]
    return np.mean(np.diag(c @ P @ c.T) / blocks.own)


def free(pool):
    return Limits(NONE, NONE, np.zeros(pool, np.intp), pool)


def test_every_leading_set_has_the_reliability_of_its_own_equations():
    blocks, order = related(1, 12), np.random.default_rng(2).permutation(12)
    ratio = blocks.among.diagonal().mean() * 0.6 / 0.4
    expected = [0, *(by_projection(blocks, order[:n], ratio) for n in range(1, 13))]
    assert growing_reliability(blocks, order, 0.4) == pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize("seed", range(8))
def test_the_choice_is_nearly_the_best_of_all_sets(seed):
    blocks = related(seed, 13)
    ratio = blocks.among.diagonal().mean()
    best = max(by_projection(blocks, list(rows), ratio) for rows in combinations(range(13), 5))
    assert by_projection(blocks, best_to_record(blocks, 0.5, 5, free(13)), ratio) > 0.97 * best


def test_no_single_swap_improves_the_choice():
    blocks = related(3, 60, 20)
    ratio, chosen = blocks.among.diagonal().mean(), best_to_record(blocks, 0.5, 12, free(60))
    others = np.setdiff1d(np.arange(60), chosen)
    swaps = (np.r_[np.delete(chosen, at), one] for at in range(12) for one in others)
    reached = by_projection(blocks, chosen, ratio)
    assert max(by_projection(blocks, rows, ratio) for rows in swaps) < reached + 1e-4


@given(st.integers(0, 999), st.integers(2, 3), st.integers(2, 10), st.integers(0, 4))
def test_the_limits_hold_by_choice_and_at_random(seed, cap, n, recorded):
    limits = Limits(np.arange(recorded), np.array([20, 7]), np.arange(30) % 5, cap)
    chosen = best_to_record(related(seed, 30), 0.3, n, limits)
    for rows in (chosen, at_random(n, limits, np.random.default_rng(seed))):
        assert (len(set(rows)), list(rows[:2])) == (n, [20, 7])
        assert rows.min() >= recorded
        assert np.bincount(rows % 5).max() <= cap
