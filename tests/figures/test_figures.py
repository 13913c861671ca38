import numpy as np
import pytest
from fake_cubes import fake_cube, fake_study
from scipy import stats

from whichway.figures import FIGURES, summaries, write_figure
from whichway.studies.paper import catalogue
from whichway.systems import gaussian


def panel(figure, title):
    (found,) = (a for a in figure.axes if title in (a.get_title("left"), a.get_title("right")))
    return found


def test_a_study_gets_the_figures_that_its_experiments_allow():
    assert list(catalogue.sources("figure", fake_study())) == list(FIGURES)
    assert catalogue.sources("figure", ["ulam"]) == {"figure2": ["ulam"], "figure4a": ["ulam"]}
    assert catalogue.sources("figure", ["ulam_perturbed"]) == {}


@pytest.mark.parametrize("name", FIGURES)
def test_one_cell_and_an_unknown_undefined_index_can_be_drawn(name, tmp_path):
    study = fake_study(methods=["pi", "mine"], couplings=[0.3], runs=1)
    cubes = {
        experiment: study[experiment] for experiment in catalogue.sources("figure", study)[name]
    }
    for cube in cubes.values():
        cube.value.loc[{"method_name": "mine"}] = np.nan
    path = tmp_path / "figure.svg"
    write_figure(name, cubes, [path])
    assert "<!-- mine -->" in path.read_text(encoding="utf-8")


def test_the_same_values_give_the_same_files(tmp_path):
    cubes = {"linear": fake_cube("linear", ["pi"])}
    for stem in "ab":
        write_figure("figure3", cubes, [tmp_path / f"{stem}.pdf", tmp_path / f"{stem}.png"])
    for suffix, magic in (("pdf", b"%PDF"), ("png", b"\x89PNG")):
        first, second = ((tmp_path / f"{stem}.{suffix}").read_bytes() for stem in "ab")
        assert first.startswith(magic)
        assert first == second


def test_figure3_has_means_bands_and_dashed_closed_forms():
    cube = fake_cube("linear", ["te_ksg", "pi"])
    figure = write_figure("figure3", {"linear": cube}, [])
    axes = panel(figure, "TE (KSG)")
    xy = cube.value.values[0, 0, 0]
    assert axes.get_ylabel() == "Index (nats)"
    assert axes.lines[0].get_ydata() == pytest.approx(xy.mean(1))
    band = axes.collections[0].get_paths()[0].vertices[:, 1]
    assert band.max() == pytest.approx((xy.mean(1) + xy.std(1)).max())
    dashed = [line.get_ydata()[-1] for line in axes.lines if line.get_linestyle() == "--"]
    assert dashed == pytest.approx(gaussian.transfer_entropy(0.4))
    assert "--" not in [line.get_linestyle() for line in panel(figure, "PI").lines]


def test_synchronised_spikes_do_not_set_the_ulam_axis():
    cube = fake_cube("ulam", ["ctir"])
    cube.value.loc[{"coupling": 0.18}] = -100
    assert panel(write_figure("figure4a", {"ulam": cube}, []), "CTIR").get_ylim()[0] > -1


def test_figure4b_repeats_egc_without_synchrony():
    cube = fake_cube("henon_uni", ["egc"], couplings=[0.5, 0.7])
    figure = write_figure("figure4b", {"henon_uni": cube}, [])
    for title, missing in (("EGC", [False, False]), ("EGC*", [False, True])):
        assert np.isnan(panel(figure, title).lines[0].get_ydata()).tolist() == missing


@pytest.mark.parametrize(
    ("name", "experiment", "tails"),
    [("figure5a", "henon_identical", [1, 99]), ("figure5b", "henon_different", [5, 95])],
)
def test_maps_have_xy_across_and_percentile_limits(name, experiment, tails):
    cube = fake_cube(experiment, ["pi"])
    means = summaries.net(cube.value).values[0, 0].mean(-1)
    (mesh,) = panel(write_figure(name, {experiment: cube}, []), "PI").collections
    limit = abs(np.percentile(means, tails)).max()
    assert mesh.get_clim() == pytest.approx((-limit, limit))
    assert mesh.get_array().data == pytest.approx(means.T)


def test_figure2_has_pearson_below_and_spearman_above():
    cube = fake_cube("linear", ["pi", "ccm"])
    matrix = write_figure("figure2", {"linear": cube}, []).axes[0].images[0].get_array()
    a, b = cube.value.sel(direction="xy").values.reshape(2, -1)
    assert matrix[1, 0] == pytest.approx(stats.pearsonr(a, b).statistic)
    assert matrix[0, 1] == pytest.approx(stats.spearmanr(a, b).statistic)


def test_a_plugins_gaps_leave_the_other_correlations_alone():
    cube = fake_cube("henon_identical", ["pi", "ccm", "mine"])
    cube.value.loc[{"method_name": "mine", "coupling_xy": 0.18}] = np.nan
    beside, alone = (
        write_figure("figure2", {"henon_identical": one}, []).axes[0].images[0].get_array().data
        for one in (cube, cube.drop_sel(method_name="mine"))
    )
    assert beside[:2, :2] == pytest.approx(alone)
    assert np.isfinite(beside).all()


@pytest.mark.parametrize("name", ["figure2", "figureS1"])
def test_many_long_names_stay_on_the_page(name):
    cubes = fake_study(methods=["pi", *(f"a_long_name_of_an_index_{i}" for i in range(15))])
    figure = write_figure(name, {e: cubes[e] for e in ("ulam", "ulam_perturbed")}, [])
    for axes in figure.axes:
        for label in axes.get_xticklabels() + axes.get_yticklabels():
            assert label.get_window_extent().min.min() >= 0


def test_a_rescaled_index_gets_a_logarithmic_axis():
    cubes = fake_study(methods=["pi", "ccm"])
    cubes["ulam_perturbed"].value.loc[{"method_name": "pi", "perturbation": "scale_y"}] *= 100
    figure = write_figure("figureS2a", cubes, [])
    assert [axes.get_yscale() for axes in figure.axes] == ["symlog", "linear"]
