import numpy as np
import pytest
import xarray as xr
from fake_cubes import fake_cube, fake_study
from scipy import stats

from whichway.figures import summaries


def test_net_is_xy_less_yx():
    value = xr.DataArray([1.0, 5.0], {"direction": ["yx", "xy"]})
    assert summaries.net(value) == 4


def test_sd_has_divisor_n_and_skips_nan():
    mean, sd = summaries.mean_and_sd(xr.DataArray([1.0, np.nan, 3.0], dims="run"))
    assert (mean, sd) == (2, 1)


def test_f_and_g_match_a_hand_calculation():
    cubes = fake_study(methods=["pi"], couplings=[0.1, 0.18, 0.5], runs=2)
    clean, perturbed = cubes["ulam"].value, cubes["ulam_perturbed"].value
    clean[:] = perturbed[:] = 0
    # The middle coupling is synchronised and must not count.
    clean.loc[{"direction": "xy", "T": 1000}] = [[1, 3], [90, 70], [-5, -3]]
    perturbed.loc[{"direction": "xy", "perturbation": "noise_x"}] = [[0, 4], [0, 9], [-12, -4]]
    table = summaries.sensitivity(cubes).set_index("column")[["f", "g"]]
    assert table.loc["baseline"].tolist() == [-1, 1]
    assert table.loc["noise_x"].tolist() == pytest.approx([2 / 3, 3])
    assert table.loc["length_100000"].tolist() == pytest.approx([-1 / 3, 0])


def test_variants_keep_only_shared_cells():
    cubes = fake_study()
    cubes["ulam_perturbed"] = fake_cube("ulam_perturbed", ["pi"], couplings=[0.4, 0.9], runs=2)
    stacked = summaries.variants(cubes)
    assert dict(stacked.sizes) == {
        "variant": 13,
        "method_name": 1,
        "direction": 2,
        "coupling": 1,
        "run": 2,
    }


def test_variants_need_a_common_length():
    cubes = fake_study()
    cubes["ulam"] = cubes["ulam"].sel(T=[100_000])
    with pytest.raises(ValueError, match="share no length"):
        summaries.variants(cubes)


@pytest.mark.parametrize(
    ("kind", "reference"), [("pearson", stats.pearsonr), ("spearman", stats.spearmanr)]
)
def test_ulam_correlations_leave_out_synchrony(kind, reference):
    d = summaries.net(fake_cube("ulam").value.sel(T=1000))
    a, b = d.sel(method_name=["pi", "ccm"], coupling=[0.0, 0.4]).values.reshape(2, -1)
    matrix = summaries.correlations(d, "ulam", kind)
    assert matrix.loc["pi", "ccm"] == pytest.approx(reference(a, b).statistic)


def test_only_egc_is_blanked_in_synchronised_henon_maps():
    value = fake_cube("henon_uni", ["egc", "pi"], couplings=[0.69, 0.7]).value
    blank = summaries.without_unstable_egc(value, "henon_uni").isnull()
    assert blank.mean(["direction", "T", "run"]).values.tolist() == [[0, 1], [0, 0]]


def test_egc_is_blanked_in_long_synchronised_ulam_series():
    value = fake_cube("ulam", ["egc"], couplings=[0.15, 0.16]).value
    blank = summaries.without_unstable_egc(value, "ulam").isnull()
    assert blank.mean(["method_name", "direction", "run"]).values.tolist() == [[0, 0], [0, 1]]


def test_percentile_limit():
    values = np.append(np.arange(-30.0, 71), np.nan)
    assert summaries.percentile_limit(values, 5) == 65
    assert summaries.percentile_limit(values, 5, padded=True) == 65 + 90


def test_outliers_and_undefined_cells_are_dropped():
    cube = fake_cube("henon_different", ["egc", "pi", "broken"], np.arange(8) / 100)
    d = summaries.net(cube.value.sel(T=10_000))
    d[0, 0, 0, :] = d[0, 1, 1, 0] = d[2] = np.nan
    d[1, 2, 2, 0] = 1e6
    dropped = summaries.without_outliers(d).isnull().sel(method_name="pi")
    assert np.argwhere(dropped.values).tolist() == [[0, 0, 0], [0, 0, 1], [0, 0, 2], [2, 2, 0]]


def test_correlation_with_baseline_ignores_scale_and_sees_sign():
    cubes = fake_study()
    base = cubes["ulam"].value.sel(T=[1000])
    cubes["ulam_perturbed"].value.loc[{"perturbation": "scale_x"}] = -10 * base
    table = summaries.correlations_with_baseline(cubes)
    assert table.loc["scale_x"].tolist() == pytest.approx([-1] * 10)
