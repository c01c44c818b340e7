import math
import random

import pytest

from dataops_env.evaluation.logs.summary import interval

DRAWS = {
    "coin": (0.5, lambda rng: float(rng.random() < 0.5)),
    "rare win": (0.05, lambda rng: float(rng.random() < 0.05)),
    "rare disaster": (0.9 * 0.95, lambda rng: 0.95 * (rng.random() < 0.9)),
    "even": (0.5, lambda rng: rng.random()),
}


def test_it_is_agresti_coull_on_wins_and_losses():
    assert interval([1.0] * 81 + [0.0] * 182) == pytest.approx((0.2552, 0.3663), abs=1e-4)


def test_equal_results_do_not_claim_certainty():
    assert interval([0.0] * 10) == pytest.approx((0, 0.321), abs=1e-3)
    assert interval([1.0]) == pytest.approx((0.167, 1), abs=1e-3)


def test_steady_results_give_a_narrow_interval():
    low, high = interval([0.29, 0.31] * 100)
    assert 0.28 < low < 0.3 < high < 0.32


@pytest.mark.parametrize("count", [10, 50])
@pytest.mark.parametrize("name", DRAWS)
def test_it_covers_the_true_mean(name, count):
    truth, draw = DRAWS[name]
    rng = random.Random(0)
    intervals = [interval([draw(rng) for _ in range(count)]) for _ in range(1000)]
    assert sum(low <= truth <= high for low, high in intervals) >= 920


@pytest.mark.parametrize("count", [1, 2, 3, 5])
def test_with_few_episodes_it_covers_95_percent_on_average_over_win_rates(count):
    covered = 0.0
    for wins in range(count + 1):
        low, high = interval([1.0] * wins + [0.0] * (count - wins))
        rates = [n / 100 for n in range(1, 100) if low <= n / 100 <= high]
        covered += sum(math.comb(count, wins) * p**wins * (1 - p) ** (count - wins) for p in rates)
    assert covered / 99 >= 0.95
