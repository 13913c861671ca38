"""What the indices accept as a series."""

import numpy as np
import pandas as pd
import pytest

from whichway.core.series import as_channels


@pytest.mark.parametrize("wrap", [lambda values: values, pd.Series, pd.DataFrame])
def test_nullable_booleans(wrap):
    values, _ = as_channels("x", wrap(pd.array([True, None, False], "boolean")))
    np.testing.assert_array_equal(values, [[1, np.nan, 0]])


def test_more_channels_than_samples_are_refused():
    with pytest.raises(ValueError, match=r"384 channels of 80 samples.*list\(x\)"):
        as_channels("x", np.zeros((80, 384)))
    assert as_channels("x", list(np.zeros((80, 384))))[1] == (384,) * 80
