import numpy as np
import pytest

from whichway.systems import gaussian, linear


def information(a, b, given=None):
    """Gaussian mutual information from the samples' correlation, or partial correlation."""
    precision = np.linalg.inv(np.cov([a, b] if given is None else [a, b, given]))
    return -np.log(1 - precision[0, 1] ** 2 / (precision[0, 0] * precision[1, 1])) / 2


def sample_ctir(x, y, max_lag):
    return np.mean(
        [
            information(x[:-lag], y[lag:], y[:-lag])
            - (information(x[:-lag], y[lag:]) + information(x[lag:], y[:-lag])) / 2
            for lag in range(1, max_lag + 1)
        ]
    )


@pytest.mark.parametrize(("coupling", "expected"), [(0, 0), (0.5, 0.127564), (1, 0.379738)])
def test_transfer_entropy_flows_from_y_to_x_only(coupling, expected):
    assert gaussian.transfer_entropy(coupling) == pytest.approx((0, expected), abs=1e-6)


def test_ctir_matches_a_long_simulation():
    x, y = linear(300_000, 0.7, seed=1)
    expected = sample_ctir(x, y, 4), sample_ctir(y, x, 4)
    assert gaussian.ctir(0.7, 4) == pytest.approx(expected, abs=2e-3)


def test_ctir_needs_a_lag():
    with pytest.raises(ValueError, match="max_lag"):
        gaussian.ctir(0.5, 0)
