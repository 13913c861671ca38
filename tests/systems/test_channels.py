"""The threshold system and the vector-valued pairs, against their closed forms."""

import numpy as np
import pytest

from whichway import indices, systems


@pytest.mark.parametrize(
    ("system", "coupling", "copies", "expected"),
    [
        ("threshold", 0, 1, (0.415183, 0)),
        ("threshold", 1, 1, (0.131742, 0)),
        ("threshold", 0, 35, (14.5314, 0)),
        ("linear", 0.25, 1, (0, 0.035603)),
        ("linear", 0.5, 35, (0, 4.4647)),
    ],
)
def test_closed_forms(system, coupling, copies, expected):
    found = systems.true_transfer_entropy(system, coupling, copies=copies)
    assert found == pytest.approx(expected, rel=2e-5, abs=1e-12)


@pytest.mark.parametrize(("level", "rho"), [(0, 0.9), (1, 0.9), (-0.5, -0.6)])
def test_the_threshold_system_has_its_closed_form(level, rho):
    x, y = systems.threshold(400_000, level, seed=3, rho=rho)
    on = y[:-1] >= level
    linked, free = (np.corrcoef(x[:-1][rows], y[1:][rows])[0, 1] for rows in (on, ~on))
    assert (linked, free, y.std()) == pytest.approx((rho, 0, 1), abs=0.01)
    truth, _ = systems.true_transfer_entropy("threshold", level, rho=rho)
    assert -on.mean() * np.log(1 - linked**2) / 2 == pytest.approx(truth, rel=0.02)


def test_a_rotated_stack_with_noise_has_the_sum_of_its_copies():
    stack = systems.stacked(systems.linear, 100_000, 1, copies=3)
    result = indices.granger(*systems.rotated(*systems.redundant(*stack, extra=2)))
    truth = systems.true_transfer_entropy("linear", 1, copies=3)
    assert (result.xy / 2, result.yx / 2) == pytest.approx(truth, abs=0.015)


def test_copies_noise_and_seeds_are_independent():
    pairs = [
        systems.redundant(
            *systems.stacked(systems.threshold, 5000, 0, copies=3, seed=seed), extra=2, seed=seed
        )
        for seed in range(3)
    ]
    columns = np.hstack([series for pair in pairs for series in pair])
    assert columns.shape == (5000, 30)
    assert np.abs(np.corrcoef(columns.T) - np.eye(30)).max() < 0.07
    first = systems.threshold(5000, 0, seed=2)
    np.testing.assert_array_equal([series[:, 0] for series in pairs[2]], first)


def test_rotations_are_proper_uniform_and_separate():
    turns = np.array([systems.rotated(np.eye(3), np.eye(3), seed=seed) for seed in range(400)])
    np.testing.assert_allclose(turns @ turns.swapaxes(2, 3) - np.eye(3), 0, atol=1e-12)
    np.testing.assert_allclose(np.linalg.det(turns), 1)
    assert np.abs(turns.mean(axis=0)).max() < 0.12
    assert np.abs((turns[:, 0] * turns[:, 1]).mean(axis=0)).max() < 0.08
    np.testing.assert_array_equal(turns[7], systems.rotated(np.eye(3), np.eye(3), seed=7))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: systems.threshold(10, 0, rho=1), "rho"),
        (lambda: systems.stacked(systems.linear, 10, 0, copies=0), "copies"),
        (lambda: systems.stacked("linear", 10, 0, copies=2), "system"),
        (lambda: systems.redundant([1, 2], [1, 2], extra=-1), "extra"),
        (lambda: systems.rotated([1, 2], [1, 2, 3]), "x and y differ"),
        (lambda: systems.rotated([1, 2], [1, 2], seed=-1), "seed"),
        (lambda: systems.true_transfer_entropy("ulam", 0.5), "system"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(ValueError, match=f"^{cause}"):
        call()
