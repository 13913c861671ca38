"""The network benchmark: its scores, its methods, and a user's own."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import yaml
from scipy import stats

from whichway.plugins import PluginError
from whichway.plugins.wrappers import NetworkPlugin
from whichway.studies.assembly import assemble
from whichway.studies.experiments.settings import ConfigError
from whichway.studies.networks import design, ours, var
from whichway.studies.networks.figure import write_figure
from whichway.studies.networks.scoring import scores
from whichway.studies.networks.table import network_table
from whichway.systems import networks

DEFAULTS = yaml.safe_load((Path(__file__).parents[3] / "config/config.yaml").read_text())
OWN = """
def neighbours(series, step):
    if len(series) < 100:
        raise RuntimeError("too short")
    return [(0, 0), (1, 0)] + [(i, i + step) for i in range(series.shape[1] - step)]
"""


def config(**changes):
    small = {"systems": ["chain", "shared_trend"], "size": 4, "sizes": [4, 6], "lengths": [50]}
    runs = {"runs": {"base": 2, "sizes": 1, "lengths": 1}}
    return {"networks": DEFAULTS["networks"] | small | runs | changes}


def test_scores():
    assert list(scores({(0, 1), (1, 0)}, {(0, 1), (1, 2), (2, 3)}).values()) == [0.5, 1 / 3, 0.4, 1]
    np.testing.assert_array_equal(list(scores(set(), {(0, 1)}).values()), [np.nan, 0, 0, 0])
    np.testing.assert_array_equal(list(scores({(0, 1)}, set()).values()), [0, np.nan, np.nan, 1])


def test_a_users_method_is_scored_drawn_and_may_fail(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own_network.py").write_text(OWN)
    methods = {
        "mine": {"function": "own_network:neighbours", "options": {"step": 1}},
        "peer": {"function": "not_there:links", "requires": "not_there"},
        "off": None,
    }
    cubes = {one.name: assemble("test", one) for one in design.sweeps(config(methods=methods))}
    table = network_table(cubes)
    assert table.rows[0][:6] == ["chain", "mine", "0.75", "1.00", "0.86", "100%"]
    assert "Not installed: peer." in table.caption
    assert "mine on lengths: 2 of 2 cells are NaN" in table.caption
    assert table.tidy.runs.tolist() == [2, 2, 1, 1, 0, 0]
    by_size = write_figure(table.tidy, [tmp_path / "figure.png"]).axes[0].lines[0]
    np.testing.assert_allclose(by_size.get_xydata(), [[4, 6 / 7], [6, 10 / 11]])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"systems": ["chian"]}, "did you mean 'chain'"),
        ({"methods": {"mine": {"function": "not_there:f"}}}, "methods.mine: cannot import"),
        ({"methods": {"var": {"function": f"{var.__name__}:links"}}}, "max_delay"),
        ({"methods": {"var": None}}, "switched off"),
    ],
)
def test_a_bad_config_is_refused(changes, message):
    with pytest.raises(ConfigError, match=message):
        design.sweeps(config(**changes))


@pytest.mark.parametrize("answer", [None, np.eye(4), {(0, 4)}, {(-1, 0)}, {("a", "b")}])
def test_a_wrong_answer_is_refused(answer):
    with pytest.raises(PluginError, match="column from 0 to 3"):
        NetworkPlugin("mine", lambda series: answer)(np.zeros((9, 4)))


@pytest.mark.parametrize(("name", "entry"), DEFAULTS["networks"]["methods"].items())
def test_each_shipped_method_finds_a_chain_the_right_way_round(name, entry):
    pytest.importorskip(entry.get("requires", "whichway"))
    series, true = networks.chain(600, 4)
    found = NetworkPlugin(name, entry["function"], entry["options"])(series)
    assert scores(found, true)["f1"] > 0.85


def test_same_step_pairs_count_only_on_request():
    series = networks.shared_shocks(1000, 4).series
    assert ours.links(series, same_step=True) - ours.links(series) >= {(0, 1), (1, 0)}


def test_the_f_test_is_that_of_two_regressions():
    x = networks.linear(120, 4).series

    def error(columns):
        design = np.column_stack([np.ones(118), x[1:-1, columns], x[:-2, columns]])
        return np.linalg.lstsq(design, x[2:, 3])[1][0]

    ratio = (error([0, 2, 3]) / error([0, 1, 2, 3]) - 1) * 109 / 2
    assert var.p_values(x, 2)[1, 3] == pytest.approx(stats.f.sf(ratio, 2, 109))


def test_tigramite_is_imported_only_as_a_plug_in():
    modules = ", ".join(f"whichway.studies.networks.{one}" for one in ("table", "figure", "ours"))
    code = f"import sys, {modules}; sys.exit('tigramite' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
