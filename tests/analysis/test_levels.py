import numpy as np

from whichway.analysis import levels


def test_rows_are_measured_from_their_own_trial_alone():
    rows, trials = np.array([[1.0], [3], [8], [50], [52]]), np.array([0, 0, 0, 4, 4])
    half, two_thirds = np.sqrt([1 / 2, 2 / 3])
    expected = [np.nan, 2 * half, 6 * two_thirds, np.nan, 2 * half]
    np.testing.assert_allclose(levels.from_past(rows, trials)[:, 0], expected)
    expected = [-4.5 * two_thirds, -5 * half, np.nan, -2 * half, np.nan]
    np.testing.assert_allclose(levels.from_future(rows, trials)[:, 0], expected)


def test_the_residuals_of_short_trials_are_their_noise():
    random = np.random.default_rng(0)
    values = random.normal(size=(4000, 30))
    for t in range(1, 30):
        values[:, t] += 0.6 * values[:, t - 1]
    values = values[:, -7:] + random.normal(0, 5, (4000, 1))
    trials = np.repeat(np.arange(4000), 6)
    _, left, known = levels.regress(values[:, 1:].ravel(), values[:, :-1].reshape(-1, 1), trials)
    assert abs(left.var() - 1) < 0.04
    assert abs(left @ known[:, 0]) < 1e-6
