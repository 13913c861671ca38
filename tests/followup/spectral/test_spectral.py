"""`whichway.spectral` and its command on data whose links are known."""

import json

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from scipy.signal import lfilter
from typer.testing import CliRunner

import whichway as ww
from whichway.cli import app
from whichway.followup import results
from whichway.followup.spectral import signals
from whichway.recording import as_recording

RHYTHM = [1, -0.9, 0.6]


def chain(seed, *shape, delay=1):
    """x rings and drives y, which drives z."""
    noise = np.random.default_rng(seed).normal(size=(3, *shape[:-1], shape[-1] + 100))
    x = lfilter([1], RHYTHM, noise[0])
    y = lfilter([1], [1, -0.5], 0.4 * np.roll(x, delay, -1) + noise[1])
    z = 0.5 * np.roll(y, 1, -1) + noise[2]
    return np.array([x, y, z])[..., 100:]


def named(values):
    return {
        name: list(one) if one.ndim > 1 else one for name, one in zip("xyz", values, strict=False)
    }


def links(found, kind="link"):
    names = found["source"].values
    return [f"{names[i]}{names[j]}" for i, j in np.argwhere(found[kind].any("band").values)]


def test_the_estimate_approaches_the_closed_form():
    found = ww.spectral(named(chain(0, 100_000)), rate=200)
    turns = np.exp(-2j * np.pi * found["frequency"].values / 200)
    expected = np.log1p(0.16 / abs(np.polyval(RHYTHM[::-1], turns)) ** 2)
    assert links(found) == ["xy", "yz"]
    # The peak's standard error is 0.01.
    assert found["granger"].sel(source="x", target="y").values == pytest.approx(expected, abs=0.04)
    assert found["granger"].sel(source="x", target="z").max() < 5e-4
    xr.testing.assert_allclose(found["granger"].integrate("frequency") / 100, found["total"])


def test_a_condition_blocks_a_path_and_is_not_reported():
    data = named(chain(1, 2000))
    assert links(ww.spectral(data, columns=["x", "z"])) == ["xz"]
    found = ww.spectral(data, condition="y")
    assert (found["source"].values.tolist(), links(found)) == (["x", "z"], [])


def test_a_link_shows_in_its_own_band_only():
    x, noise = np.random.default_rng(2).normal(size=(2, 4000))
    y = lfilter(np.array([0, 1, 4, 6, 4, 1]) / 16, [1], x) + noise
    found = ww.spectral({"x": x, "y": y}, rate=100, bands={"slow": (0, 10), "fast": (40, 50)})
    assert found["link"].sel(source="x", target="y").values.tolist() == [True, False]


def test_one_long_delay_among_many_series_is_found():
    values = np.random.default_rng(3).normal(size=(1500, 10))
    values[17:, 1] += 0.3 * values[:-17, 0]
    found = ww.spectral(values)
    assert (found.attrs["order"], links(found)) == (17, ["01"])


def test_reversed_time_tells_mixing_from_a_link():
    noise = np.random.default_rng(4).normal(size=(2, 5000))
    mixing = np.array([[1, 0.6], [0.4, 1]])
    mixtures = named(mixing @ [lfilter([1], RHYTHM, noise[0]), noise[1]])
    assert links(ww.spectral(mixtures, mixing=False)) == ["xy", "yx"]
    found = ww.spectral(mixtures)
    assert (links(found), links(found, "mixed")) == ([], ["xy", "yx"])
    assert abs(found["contrast"]).max() < found["granger"].max() / 4
    assert links(ww.spectral(named(mixing @ chain(4, 5000)[:2]))) == ["xy"]


def test_reversed_is_the_spectrum_of_the_reversed_series():
    values, fixed = chain(5, 500), {"order": 3, "trend": 0, "season": 0}
    backwards = ww.spectral(named(values[:, ::-1]), **fixed)["granger"]
    xr.testing.assert_allclose(ww.spectral(named(values), **fixed)["reversed"], backwards)


TIME, SHIFTS = np.arange(200), np.array([0, 3, 7])[:, None, None]
NUISANCES = {
    "course": lambda random: 8 * np.exp(-(((TIME - 60 - SHIFTS) / 3) ** 2)),
    "size": lambda random: (
        random.normal(8, 3, (40, 1)) * np.exp(-(((TIME - 60 - SHIFTS) / 3) ** 2))
    ),
    "level": lambda random: random.normal(0, 4, (3, 40, 1)),
    "line at 0.3": lambda random: 2 * np.sin(1.885 * (TIME - SHIFTS) + 7 * random.random((40, 1))),
}


@pytest.mark.parametrize("name", NUISANCES)
def test_what_trials_carry_is_taken_out(name):
    values = chain(6, 40, 200)
    clean = ww.spectral(named(values))
    found = ww.spectral(named(values + NUISANCES[name](np.random.default_rng(0))))
    assert name in found.attrs["removed"] and links(found) == ["xy", "yz"]
    assert abs(found["total"] - clean["total"]).max() < 0.02


@pytest.mark.parametrize("rows", [600, 8000])
def test_a_trend_and_a_season_make_no_link(rows):
    time = np.arange(rows)
    clock = 9 * time / rows + 3 * np.sin((time - SHIFTS[:, 0]) * np.pi / 12)
    found = ww.spectral(named(chain(7, rows) + clock))
    assert links(found) == ["xy", "yz"] and "cycle of 24" in found.attrs["removed"]


def test_a_sharp_rhythm_in_short_trials_is_no_line():
    noise = np.random.default_rng(0).normal(size=(2, 100, 600))
    x = lfilter([1], [1, -1.2, 0.97], noise[0])
    y = lfilter([1], [1, 0.4, 0.95], 0.1 * np.roll(x, 1, -1) + noise[1])
    assert "line" not in ww.spectral(named(np.array([x, y])[..., 500:])).attrs["removed"]


def test_levels_of_short_trials_do_not_turn_a_link_round():
    values = chain(8, 1500, 12) + np.random.default_rng(0).normal(0, 3, (3, 1500, 1))
    assert links(ww.spectral(named(values))) == ["xy", "yz"]


def test_following_a_random_walk_is_a_link():
    steps, noise = np.random.default_rng(9).normal(size=(2, 1000))
    x = steps.cumsum()
    assert links(
        ww.spectral({"x": x, "y": lfilter([1], [1, -0.9], lfilter([0, 0.1], [1], x) + noise)})
    ) == ["xy"]


def test_p_values_of_absent_links_are_uniform():
    noise = np.random.default_rng(10).normal(size=(3000, 24))
    p = ww.spectral(lfilter([1], RHYTHM, noise, axis=0), order=2, frequencies=2)["p"]
    for level, slack in ((0.05, 0.025), (0.5, 0.06)):
        assert ((p < level).sum(["source", "target"]) / 552).values == pytest.approx(
            level, abs=slack
        )


def test_series_that_cannot_serve_are_named_and_cost_no_other():
    data = named(chain(11, 600))
    extra = {"flat": np.ones(600), "sum": data["x"] - data["y"], "wave": np.sin(np.arange(600) / 3)}
    found = ww.spectral(data | extra)
    xr.testing.assert_allclose(found["total"][:3, :3], ww.spectral(data)["total"])
    assert found["granger"][3:].isnull().all()
    for text in ("flat cannot be used: it is constant", "a combination of x, y", "wave cannot"):
        assert text in found.attrs["notes"]


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda x: lfilter([1], [1, -1.025], x), {}, "unstable: it grows by a factor of 1.02"),
        (np.ones_like, {}, "x cannot be used: it is constant"),
        (lambda x: np.where(np.arange(600) % 2, x, np.nan), {}, "x lacks the most values"),
        (np.array, {"order": 199}, "too few rows"),
        (np.array, {"bands": {"alpha": (8, 13)}}, "band alpha must lie .* give rate"),
        (np.array, {"bands": [(0.2, 0.1)]}, "must end above its start"),
        (np.array, {"order": 2, "max_order": 3}, "not both"),
    ],
)
def test_bad_input_is_refused_with_its_cause(change, options, message):
    x, y, _ = chain(12, 600)
    with pytest.raises(ValueError, match=message):
        ww.spectral({"x": change(x), "y": y}, **options)


def test_one_last_burst_is_noted_and_not_refused():
    x, y, _ = chain(12, 600)
    x[-40:] += 1.2 ** np.arange(40)
    found = ww.spectral({"x": x, "y": y}, order=1, trend=0, season=0)
    assert "no series clearly does" in found.attrs["notes"]


def test_arrays_are_read_as_everywhere_else_and_left_alone():
    values = chain(13, 4, 200)
    values[0, 1, [5, 90]] = -999
    before = values.copy()
    for data in (values.swapaxes(0, 1), values.reshape(3, -1).T, named(values)):
        quick, usual = signals.recording(data), as_recording(data)
        np.testing.assert_equal((quick.series, quick.ends), (usual.series, usual.ends))
        assert set(quick.notes) <= set(usual.notes) and "counted as missing" in quick.notes[-1]
    np.testing.assert_equal(values, before)


def test_threads_change_nothing():
    data, found = named(chain(14, 9000)), []
    for count in (1, 3):
        before = ww.set_threads(count)
        found.append(ww.spectral(data))
        ww.set_threads(before)
    xr.testing.assert_identical(*found)


def test_many_series_are_drawn_as_matrices_too():
    found = ww.spectral(np.vstack([chain(15, 400), chain(16, 400)]).T, bands=[(0, 0.5)])
    assert len([ax for ax in results.figure(found).axes if ax.images]) == 1


@pytest.fixture
def file(tmp_path):
    pd.DataFrame(named(chain(17, 400))).to_csv(tmp_path / "chain.csv", index=False)
    return tmp_path / "chain.csv"


def whichway(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def test_the_command_saves_and_prints_the_same_result(file):
    out, page = file.with_suffix(".nc"), file.with_suffix(".html")
    bands = "--rate", 100, "--bands", "slow=0-2e1,20-50"
    done = whichway("spectral", file, *bands, "--out", out, "--report", page, "--json")
    stored = xr.load_dataset(out)
    assert json.loads(done.stdout) == json.loads(results.as_json(stored))
    assert (stored["band"].values.tolist(), links(stored)) == (["slow", "20-50"], ["xy", "yz"])
    assert "x → y shows in" in page.read_text()
    assert "2 direct links found" in whichway("spectral", file).stdout
    assert "takes LOW-HIGH" in whichway("spectral", file, "--bands", "alpha").output
    assert "overwrite the input" in whichway("spectral", file, "--out", file).output


def test_analyse_adds_the_section_to_its_report(file, monkeypatch):
    page = file.with_suffix(".html")
    command = "analyse", file, "--no-nonlinear", "--condition", "z", "--also"
    assert "needs --report" in whichway(*command, "spectral").output
    assert "not 'compare'" in whichway(*command, "compare", "--report", page).output

    def failing(data, *, condition):
        raise ValueError("too short")

    monkeypatch.setattr("whichway.followup.smap.smap", failing)
    done = whichway(*command, "smap,spectral", "--report", page)
    assert done.exit_code == 1 and "the report lacks smap: too short" in done.output
    assert "<h2>At which frequency?</h2>" in page.read_text()
    assert "all other series and on z" in page.read_text()
