from collections import Counter

import numpy as np
from scipy import stats

from whichway.core.kernels.shuffle import shuffle


def shuffled(size, key):
    out = np.empty(size, int)
    shuffle(np.arange(size), key, out)
    return out


def test_every_order_is_equally_likely():
    keys = np.random.default_rng(0).integers(2**63, size=12_000)
    counts = Counter(tuple(shuffled(4, key)) for key in keys)
    assert len(counts) == 24
    assert stats.chisquare(list(counts.values())).pvalue > 0.01


def test_a_long_series_keeps_its_values_and_loses_its_order():
    size = 100_000
    out = shuffled(size, 12345)
    np.testing.assert_array_equal(np.sort(out), np.arange(size))
    for a, b in ((np.arange(size), out), (out[1:], out[:-1])):
        assert stats.chi2_contingency(np.histogram2d(a, b, 30)[0]).pvalue > 0.01
