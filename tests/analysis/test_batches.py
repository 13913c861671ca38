import pandas as pd
import pytest

import whichway as ww
from whichway.analysis import target
from whichway.inference.directed import Directed
from whichway.systems import networks


@pytest.mark.parametrize("decimals", [0, 9])
def test_ksg_in_batches_gives_what_separate_calls_give(decimals, monkeypatch):
    frame = pd.DataFrame(networks.curved(300, 8).series).add_prefix("s").round(decimals)
    frame.iloc[40:44, 2] = None
    sizes, each = [], Directed.each

    def watched(self, sources, *given, **options):
        sizes.append(len(sources))
        return each(self, sources, *given, **options)

    monkeypatch.setattr(Directed, "each", watched)
    together = ww.analyse(frame).table
    assert max(sizes) > 12
    sizes.clear()
    monkeypatch.setattr(target, "_SOURCES_FOR_A_BATCH", 99)
    pd.testing.assert_frame_equal(together, ww.analyse(frame).table, rtol=1e-7, atol=1e-12)
    assert not sizes
