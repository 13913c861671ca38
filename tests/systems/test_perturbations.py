import numpy as np
import pytest
from numpy.testing import assert_array_equal

from whichway import perturbations
from whichway.perturbations import PERTURBATIONS

X, Y = np.random.default_rng(0).normal(3, 2, (2, 500))


def draws(seed):
    return np.random.RandomState(seed).normal(size=(2, len(X)))


def blanked(seed, probability):
    return np.where(
        np.random.RandomState(seed).binomial(1, probability, (2, len(X))), np.nan, [X, Y]
    )


EXPECTED = {
    "standardise": ({}, [(X - X.mean()) / X.std(), (Y - Y.mean()) / Y.std()]),
    "scale_x": ({}, [10 * X, Y]),
    "scale_y": ({}, [X, 10 * Y]),
    "round_x": ({}, [X.round(1), Y]),
    "round_y": ({}, [X, Y.round(1)]),
    "round_both": ({}, [X.round(2), Y.round(2)]),
    "missing_10": ({"seed": 1}, blanked(1, 0.1)),
    "missing_20": ({"seed": 2}, blanked(2, 0.2)),
    "noise_both": ({"seed": 3}, [X, Y] + 0.1 * draws(3)),
    "noise_x": ({"seed": 4}, [X + draws(4)[0], Y]),
    "noise_y": ({"seed": 5}, [X, Y + draws(5)[0]]),
}


@pytest.mark.parametrize("name", PERTURBATIONS)
def test_values_are_right_and_the_input_is_left_alone(name):
    options, expected = EXPECTED[name]
    pair = np.array([X, Y])
    result = PERTURBATIONS[name](*pair, **options)
    assert_array_equal(result, expected)
    assert_array_equal(pair, [X, Y])
    assert not any(np.shares_memory(series, pair) for series in result)


@pytest.mark.parametrize("name", PERTURBATIONS)
def test_unequal_lengths_are_refused(name):
    with pytest.raises(ValueError, match="one length"):
        PERTURBATIONS[name](X, Y[1:])


def test_standardise_copes_with_gaps_and_constants():
    result = perturbations.standardise([1, np.nan, 3], [0.1, 0.1, 0.1])
    assert_array_equal(result, [[-1, np.nan, 1], [0, 0, 0]])
