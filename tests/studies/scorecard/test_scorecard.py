from copy import deepcopy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

import whichway as ww
from whichway.cubes import open_cube, write_cube
from whichway.studies.assembly import assemble
from whichway.studies.experiments.settings import ConfigError
from whichway.studies.plan import Plan
from whichway.studies.scorecard.design import experiments
from whichway.studies.scorecard.figure import write_figure
from whichway.studies.scorecard.page import write_page
from whichway.studies.scorecard.scores import scores
from whichway.studies.scorecard.table import read_scores, scorecard
from whichway.studies.tables import write_csv

PAPER = yaml.safe_load((Path(__file__).parents[3] / "config/config.yaml").read_text())
CONTENDERS = ("random", "swapped", "raising", "undecided", "covariance")


def small(plugins=CONTENDERS, **changes):
    config = deepcopy(PAPER)
    settings = config["scorecard"]
    settings["systems"] |= {"ulam": None, "threshold": None, "henon_uni": None}
    settings["systems"]["linear"] |= {"couplings": [0.2, 0.4, 0.6, 0.8, 1]}
    settings["robustness"] |= {"couplings": [0.3, 0.6], "long_T": 1000}
    settings |= {
        "methods": ["granger"],
        "T": 400,
        "runs": {"values": 30, "errors": 60, "power": 20, "robustness": 3, "cost": 2},
        "lengths": [50, 2000],
        "noise": [0, 8],
        "cost_lengths": [200, 2000],
    } | changes
    config["plugins"] = {
        name: {"function": f"studies.scorecard.contenders:{name}"} for name in plugins
    }
    return settings, list(experiments(config))


def scored(made, folder):
    settings, sweeps = made
    cubes = {sweep.name: assemble("test", sweep) for sweep in sweeps}
    for name, cube in cubes.items():
        write_cube(cube, folder / f"cubes/{name}.nc")
    return scores(settings, cubes)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("scorecard")


@pytest.fixture(scope="module")
def long(folder):
    return scored(small(), folder)


@pytest.fixture(scope="module")
def card(long):
    return scorecard(long).tidy.set_index("method")


def test_there_is_a_row_for_each_index(card):
    assert list(card.index) == ["granger", *CONTENDERS]


def test_the_right_index_for_a_linear_system_scores_well(card):
    row = card.loc["granger"]
    assert row.direction_linear > 0.95
    assert row.tracking_linear > 0.9
    assert row.false_positive_none_low < 0.05 < row.false_positive_none_high
    assert row.false_positive_reverse_low < 0.05 < row.false_positive_reverse_high
    assert row.power_T_50 < 0.5 < 0.9 < row.power_T_2000
    assert row.power_noise_8 < 0.4 < 0.9 < row.power_noise_0


def test_a_random_index_scores_at_chance(card):
    row = card.loc["random"]
    chance = {"direction": 0.5, "tracking": 0, "false_positive_none": 0.05, "power_T_2000": 0.05}
    for name, level in chance.items():
        assert row[f"{name}_low"] <= level <= row[f"{name}_high"]
    assert row.direction_high - row.direction_low < 0.15


def test_a_swapped_index_scores_wrong(card):
    row = card.loc["swapped"]
    assert row.direction_linear == pytest.approx(1 - card.direction_linear["granger"])
    assert row.direction_linear_high < 0.1
    assert row.false_positive_reverse == 1
    assert row.power_T_2000 < 0.3


def test_an_index_that_never_chooses_is_at_chance_and_claims_nothing(card):
    row = card.loc["undecided"]
    assert (row.direction, row.tracking, row.false_positive_none, row.power_T_2000) == (
        0.5,
        0,
        0,
        0,
    )


def test_a_raising_index_has_no_scores_and_leaves_the_others_whole(card, folder, tmp_path):
    cubes = [open_cube(path) for path in (folder / "cubes").iterdir()]
    assert card.errors["raising"] == sum(cube.seconds[0].size for cube in cubes)
    assert card.loc["raising"].filter(regex="^(?!errors|defined)").isna().all()
    alone = scorecard(scored(small(plugins=()), tmp_path)).tidy.set_index("method")
    untimed = alone.filter(regex="^(?!seconds|growth)").columns
    pd.testing.assert_frame_equal(card.loc[["granger"], untimed], alone[untimed])


def test_scaling_moves_only_an_index_that_does_not_standardise(card):
    assert card.f_scaling["granger"] == pytest.approx(0, abs=1e-9)
    assert card.g_scaling["granger"] == pytest.approx(1)
    assert card.f_scaling["covariance"] > 3


def test_a_stored_p_value_is_that_of_significance(long, folder):
    cube = open_cube(folder / "cubes/linear_errors.nc").sel(method_name="granger")
    for number in range(5):
        pair = ww.systems.linear(400, 0.0, seed=101 * number)
        test = ww.significance(ww.indices.granger, *pair, surrogates=19)
        assert cube.value.sel(coupling=0, run=number).squeeze().values.tolist() == [
            test.xy.p,
            test.yx.p,
        ]


def test_the_figure_and_the_page_show_every_index(long, tmp_path):
    write_csv(tmp_path / "scores.csv", long)
    read = read_scores(tmp_path / "scores.csv")
    pd.testing.assert_frame_equal(read, long)
    figure = write_figure(read, [tmp_path / "card.png"])
    assert [label.get_text() for label in figure.axes[0].get_yticklabels()][1:] == list(CONTENDERS)
    write_page(read, "<i>", tmp_path / "card.png", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert page.count("<th>swapped</th>") == page.count("<table") > 10
    assert "<i>" not in page
    assert np.isfinite(read[read.method == "granger"][["low", "high"]]).all(axis=None)


def test_only_what_an_index_depends_on_changes_its_fingerprint():
    def of(made, method="granger"):
        plan = Plan(made[1], "nowhere")
        own = [one for one in made[1] if one.name.startswith("linear_")]
        return tuple(file for one in own for file in plan.estimates(one, method))

    plain = of(small())
    assert plain == of(small(plugins=())) == of(small(methods=["granger", "pi"]))
    changed = [{"surrogates": 39}, {"noise": [0, 1]}, {"options": {"granger": {"m": 2}}}]
    assert plain not in {of(small(**change)) for change in changed}


def test_an_unknown_name_is_refused():
    with pytest.raises(ConfigError, match=r"scorecard.*did you mean 'granger'"):
        small(methods=["grainger"])
