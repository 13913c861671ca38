"""A network as a graph, as a Dataset and as text."""

import subprocess
import sys

import numpy as np
import pytest
import xarray as xr
from toy_networks import FOOD_WEB, analysed_food_web, analysed_sixty, simulate

import whichway as ww
from whichway.analysis import listing


def test_the_graph_has_every_series_and_only_the_links():
    graph = analysed_food_web().to_networkx()
    assert set(graph) == {"rain", "grass", "hares", "lynx", "cloud", "idle", "flat"}
    assert [name for name, usable in graph.nodes(data="usable") if not usable] == ["flat"]
    assert set(graph.edges) == {link[:2] for link in FOOD_WEB}
    for source, target, delay, coefficient in FOOD_WEB:
        edge = graph.edges[source, target]
        assert (edge["delay"], edge["sign"]) == (delay, np.sign(coefficient))
        assert edge["effect"] == pytest.approx(coefficient, abs=0.12)
    ((*pair, about),) = graph.graph["same_step"]
    assert pair == ["rain", "cloud"]
    assert about["partial_correlation"] == pytest.approx(0.57, abs=0.1)


def test_the_dataset_runs_from_source_to_target_and_survives_netcdf(tmp_path):
    dataset = analysed_food_web().to_xarray()
    assert dataset.link.sum() == len(FOOD_WEB)
    assert dataset.delay.sel(source="lynx", target="hares") == 3
    assert dataset.via.sel(source="rain", target="hares") == "rain → grass → hares"
    assert dataset.p.sel(source="rain", target="rain").isnull()
    dataset.to_netcdf(tmp_path / "network.nc")
    saved = xr.load_dataset(tmp_path / "network.nc")
    xr.testing.assert_identical(saved, dataset)
    assert (saved.link.dtype, saved.delay.dtype.kind) == (bool, "i")


@pytest.mark.parametrize(("names", "labels"), [((7, 3), [7, 3]), ((7, "b"), ["7", "b"])])
def test_names_need_not_be_text(names, labels, tmp_path):
    analysis = ww.analyse(simulate([(*names, 1, 0.6)]), nonlinear=False)
    assert list(analysis.to_networkx().edges) == [names]
    analysis.to_xarray().to_netcdf(tmp_path / "network.nc")
    assert xr.load_dataset(tmp_path / "network.nc").link.sel(source=labels[0], target=labels[1])


def test_printing_lists_each_kind_of_pair_and_an_unusable_column_once():
    text = str(analysed_food_web())
    for part in (
        "4 direct links found among 6",
        "rain and cloud (0.",
        "rain → grass → hares",
        "5 steps",
    ):
        assert part in text
    assert text.count("flat") == 1


def test_printing_stays_short_and_keeps_the_strongest():
    analysis = analysed_sixty()
    text, strongest = str(analysis), analysis.network.loc[analysis.network["strength"].idxmax()]
    assert len(text.splitlines()) < 32
    assert "The 20 strongest of 40 links" in text
    assert text.splitlines()[1].split()[:2] == [strongest["source"], strongest["target"]]


def test_too_few_rows_are_not_reported_as_no_link():
    text = str(ww.analyse(simulate(FOOD_WEB, rows=8)))
    assert text.startswith("Cannot tell for any pair.")
    assert "too few" in text


def test_units_get_a_column_only_if_they_differ():
    data = simulate([("a", "b", 1, 0.6), ("b", "c", 1, 0.6)])
    assert "Unit" not in listing.table(ww.analyse(data, nonlinear=False), 9).headings
    mixed = ww.analyse(data.assign(a=np.exp(data["a"])), nonlinear=False, logarithm=True)
    table = listing.table(mixed, 9)
    assert mixed.logged == ["a"]
    units = {row[0]: row[table.headings.index("Unit")] for row in table.rows}
    assert units == {"a": "per log unit", "b": "per unit"}


def test_the_libraries_are_imported_only_on_use():
    code = "import sys, whichway.analysis; print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert not set(done.stdout.split()) & {"matplotlib", "networkx", "xarray"}
