"""The lagged cross map of a table, and its command."""

import json

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import whichway as ww
from whichway.cli import app
from whichway.followup.cross_map import cross_map, wording


def delayed_logistic(T, delay):
    """y drives x after `delay` steps, so strongly that x follows it closely."""
    out = np.full((T + 100, 2), [0.2, 0.4])
    for t in range(delay, len(out)):
        x, y = out[t - 1]
        out[t] = x * (3.1 - 3.1 * x - 0.8 * out[t - delay, 1]), y * (3.8 - 3.8 * y)
    return pd.DataFrame(out[100:], columns=["x", "y"])


def test_the_sign_of_the_peak_tells_a_driver_from_its_follower():
    frame = delayed_logistic(400, 4)
    frame.loc[50, "x"] = np.nan
    found = cross_map(frame)
    assert found.best_delay.sel(source="y", target="x") >= 4
    assert found.best_delay.sel(source="x", target="y") < 0
    curve = ww.indices.ccm_lags(frame["x"], frame["y"])
    np.testing.assert_allclose([found.skill[0, 1], found.skill[1, 0]], [curve.xy, curve.yx])
    assert found.m.values.tolist() == [curve.m_yx, curve.m_xy]


def test_a_peak_as_broad_as_the_state_is_not_read_as_a_lead():
    x, noise = np.random.default_rng(0).normal(size=(2, 1003))
    found = cross_map({"x": x[3:], "y": x[:-3] + 0.3 * noise[3:]}, m=5)
    np.testing.assert_array_equal(found.low_delay, [[np.nan, 3], [-3, np.nan]])
    np.testing.assert_array_equal(found.high_delay, [[np.nan, 7], [1, np.nan]])
    assert "would fit y → x" not in " ".join(wording.sentences(found))


def test_too_little_is_refused_by_name():
    frame = delayed_logistic(30, 1)
    with pytest.raises(ValueError, match="2 or more series, and found 1"):
        cross_map(frame[["x"]])
    with pytest.raises(ValueError, match="x → y: too few complete rows"):
        cross_map(frame, theiler=20)


def test_the_command(tmp_path):
    delayed_logistic(200, 2).to_csv(tmp_path / "in.csv", index=False)
    given = [str(tmp_path / "in.csv"), "--max-delay=6", "--json", f"--plot={tmp_path}/lags.svg"]
    found = json.loads(CliRunner().invoke(app, ["cross-map", *given]).stdout)
    assert found["coords"]["delay"]["data"] == list(range(-6, 7))
    assert any("would fit y → x" in one for one in found["sentences"])
    assert any("speaks against x → y" in one for one in found["sentences"])
    assert "y → x" in (tmp_path / "lags.svg").read_text()
