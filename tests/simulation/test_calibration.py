import random

import pytest

from tests.simulation.calibration import Calibration


def errors(given, true, together=1):
    calibration, rng = Calibration(), random.Random(1)
    for game in range(3000 // together):
        right = rng.random() < true
        for _ in range(together):
            calibration.add(game, given, right)
    return max(bucket.errors for bucket in calibration.buckets.values())


@pytest.mark.parametrize("together", [1, 30])
@pytest.mark.parametrize("chance", [0.6, 0.9, 0.99, 1])
def test_true_chances_pass_even_where_plies_go_wrong_together(chance, together):
    assert errors(chance, chance, together) < 3


@pytest.mark.parametrize(("given", "true"), [(0.9, 0.8), (0.9, 0.97), (0.99, 0.96), (1, 0.99)])
def test_false_chances_stand_out(given, true):
    assert errors(given, true) > 4


def test_a_few_games_that_are_wrong_throughout_do_not_excuse_themselves():
    assert errors(0.9999, 0.95, together=30) > 4
