"""The files, the page and the summary of a follow-up question, with a toy for the question."""

import json
import sys
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from matplotlib import pyplot
from matplotlib.figure import Figure

import whichway as ww
from whichway.cli import followup
from whichway.followup import results
from whichway.report import render

NAMES = ["=1+1", r"<b>$\no$"]


@pytest.fixture
def toy(monkeypatch):
    def draw(dataset):
        figure = Figure(figsize=(2, 2))
        figure.add_subplot(title=NAMES[1]).set_yticks([0, 1], NAMES)
        return figure

    words = SimpleNamespace(
        sentences=lambda _: [f"{NAMES[1]} leads.", "It is a toy."],
        table=lambda _: pd.DataFrame({"source": NAMES, "p_adjusted": [1e-9, np.nan], "n": 3}),
        methods=lambda _: "By guessing.",
    )
    monkeypatch.setitem(sys.modules, "whichway.followup.smap.wording", words)
    monkeypatch.setitem(sys.modules, "whichway.followup.smap.drawing", SimpleNamespace(draw=draw))
    pair, apart = ("source", "target"), np.where(np.eye(2), np.nan, [[0, 1], [2, 0]])
    variables = {
        "value": ((*pair, "time"), apart[..., None] * [1, 2, 3]),
        "link": ((*pair, "band"), apart[..., None] > [0, 1]),
        "total": (pair, apart),
    }
    time = pd.date_range("2020-01-01", periods=3)
    coords = {"source": NAMES, "target": NAMES, "time": time, "band": ["low", "high"]}
    dataset = xr.Dataset(variables, coords)
    return results.stamp(dataset, "smap", notes=["A gap."], paired=True, rate=None, lags=[1, 2])


def test_netcdf_holds_the_whole_result(toy, tmp_path):
    results.save(toy, tmp_path / "toy.nc")
    stored = xr.load_dataset(tmp_path / "toy.nc")
    xr.testing.assert_identical(stored, toy)
    assert results.as_json(stored) == results.as_json(toy)


def test_csv_has_every_value_once_and_no_formula(toy, tmp_path):
    results.save(toy, tmp_path / "toy.csv")
    table = pd.read_csv(tmp_path / "toy.csv")
    assert list(table.columns[:4]) == ["source", "target", "time", "band"]
    assert set(table["source"]) == {"'=1+1", NAMES[1]}
    assert table["value"].dropna().tolist() == [1, 2, 3, 2, 4, 6]
    assert table["link"].dropna().tolist() == [True, False, True, True]


def test_json_is_strict_and_whole(toy):
    content = json.loads(results.as_json(toy), parse_constant=pytest.fail)
    assert (content["question"], content["notes"]) == ("smap", ["A gap."])
    assert content["data_vars"]["total"]["data"] == [[None, 1], [2, None]]
    assert content["coords"]["time"]["data"][1].startswith("2020-01-02")


def test_names_stay_text_on_the_page_and_in_the_figure(toy, tmp_path, capsys):
    page = render(toy, "<i>")
    assert "&lt;b&gt;" in page and "<b>" not in page and "<i>" not in page
    assert all(text in page for text in ("A gap.", "By guessing.", "&lt;0.0001"))
    figure = ww.plot(toy)
    assert pyplot.gcf() is figure
    figure.savefig(tmp_path / "toy.png")
    pyplot.close(figure)
    followup.deliver(toy, {"plot": tmp_path / "toy.pdf"})
    assert (tmp_path / "toy.pdf").read_bytes().startswith(b"%PDF")
    assert f"{NAMES[1]} leads." in capsys.readouterr().out


def test_only_a_result_is_drawn(toy):
    with pytest.raises(ValueError, match="not DataArray"):
        ww.plot(toy["value"])
    with pytest.raises(ValueError, match="needs a newer whichway"):
        ww.plot(toy.assign_attrs(format_version=99))
