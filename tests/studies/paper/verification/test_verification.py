"""Verification against references made from fake cubes, so that no outside file is needed."""

import json

import numpy as np
import pytest
from fake_cubes import fake_cube, set_option

from whichway.figures import summaries
from whichway.figures.exact import closed_form
from whichway.studies.paper.verification import per_run, table3, verify
from whichway.studies.paper.verification.report import build_report, conclude, write_report


def exact_linear_cube(runs=3):
    cube = fake_cube("linear", ["te_ksg", "ctir"], runs=runs)
    for method in cube.method_name.values:
        exact = closed_form(cube, method, 10_000, cube.coupling.values)
        cube.value.loc[{"method_name": method}] = exact
    return cube


def as_published(cube, *, sampled=False):
    value = cube.value.rename(method_name="method", direction="quantity")
    if cube.attrs["experiment"] == "henon_uni":
        value = summaries.net(cube.value).rename(method_name="method").expand_dims(quantity=["net"])
    rows = value.to_dataframe("reference").reset_index()
    return rows.assign(experiment=cube.attrs["experiment"], sampled=sampled)


def against(cube, published):
    name = cube.attrs["experiment"]
    report = build_report([per_run.compare({name: cube}, {name: published})])
    return report["passed"], report["sections"]["published"]


def shift(cube, by, **cell):
    """Add to one value: the first along each dimension that is not named."""
    first = {name: cube[name].values[0] for name in cube.value.dims}
    cube.value.loc[first | cell] += by


def test_exact_values_pass_the_closed_forms():
    report = verify({"linear": exact_linear_cube()})
    assert report["passed"]
    assert report["compared"] == 2 * 2 * 3 * (3 + 1)


@pytest.mark.parametrize(("method", "by"), [("te_ksg", 0.06), ("ctir", 0.02), ("ctir", np.nan)])
def test_one_changed_value_fails_without_published_files(method, by, tmp_path):
    cube = exact_linear_cube()
    shift(cube, by, method_name=method, coupling=0.4, run=2)
    write_report(verify({"linear": cube}), tmp_path / "v.md", tmp_path / "v.json")
    assert json.loads((tmp_path / "v.json").read_text())["passed"] is False
    text = (tmp_path / "v.md").read_text(encoding="utf-8")
    assert "**Failed.**" in text
    assert f"| linear | {method} | T=10000, coupling=0.4, run=2, quantity=xy |" in text


def test_a_small_common_shift_fails_in_the_mean():
    cube = exact_linear_cube(runs=10)
    cube.value.loc[{"method_name": "te_ksg"}] += 0.03
    unexplained = verify({"linear": cube})["sections"]["closed_form"]["unexplained"]
    assert {row["run"] for row in unexplained} == {"mean"}


def test_a_report_with_nothing_to_compare_says_so(tmp_path):
    write_report(verify({"ulam": fake_cube("ulam")}), tmp_path / "v.md", tmp_path / "v.json")
    text = (tmp_path / "v.md").read_text(encoding="utf-8")
    assert "Nothing was compared" in text
    assert text.count("Not compared") == 3


def test_only_a_real_pass_is_a_pass(tmp_path):
    def concluded(cubes):
        write_report(verify(cubes), tmp_path / "v.md", tmp_path / "v.json")
        conclude(tmp_path / "v.json", tmp_path / "v.txt")
        return (tmp_path / "v.txt").read_text(), (tmp_path / "v.ok").exists()

    cube = exact_linear_cube()
    assert concluded({"linear": cube}) == ("Verification passed.\n", True)
    assert concluded({}) == ("Verification compared nothing.\n", False)
    assert verify({})["passed"] is False
    with pytest.raises(SystemExit, match="Verification failed"):
        concluded({"linear": cube.assign(value=cube.value + 1)})


@pytest.mark.parametrize(
    ("method", "tolerance"),
    [("egc", 1e-6), ("pi", 2e-3)]
    + [(m, 1e-9) for m in ("te_hist", "ete_hist", "te_ksg", "ctir", "si1", "si2", "ccm")],
)
def test_one_value_passes_within_its_tolerance_and_fails_beyond(method, tolerance):
    cube = fake_cube("ulam", [method])
    published = as_published(cube)
    shift(cube, 0.9 * tolerance)
    assert against(cube, published)[0]
    shift(cube, 0.2 * tolerance)
    passed, section = against(cube, published)
    assert not passed
    assert section["unexplained_count"] == 1


@pytest.mark.parametrize(
    ("experiment", "method", "by", "cell", "cause"),
    [
        ("henon_uni", "si1", 0.02, {"T": 100_000}, "subsampled_si1"),
        ("henon_uni", "si1", 0.04, {"T": 100_000}, None),
        ("henon_uni", "si1", 0.02, {"T": 10_000}, None),
        ("henon_uni", "si2", 0.02, {"T": 100_000}, None),
        ("henon_uni", "egc", 5, {"coupling": 0.7}, "egc_rounding_noise"),
        ("henon_uni", "egc", 5, {"coupling": 0.69}, None),
        ("henon_uni", "ccm", 0.1, {"coupling": 0.7}, None),
        ("ulam", "egc", np.nan, {"coupling": 0.18}, "egc_rounding_noise"),
        ("ulam", "egc", np.nan, {"coupling": 0.7}, None),
        ("ulam", "ccm", 0.1, {"coupling": 0.18}, "ccm_periodic"),
        ("ulam", "te_ksg", 0.1, {"coupling": 0.18}, None),
        ("ulam_perturbed", "si2", 0.01, {"perturbation": "round_x"}, "tied_neighbours"),
        ("ulam_perturbed", "si2", np.nan, {"perturbation": "round_x"}, None),
        ("ulam_perturbed", "si2", 0.01, {"perturbation": "noise_x"}, None),
        ("ulam_perturbed", "pi", 0.005, {"perturbation": "round_both"}, None),
        ("ulam_perturbed", "pi", 0.3, {"perturbation": "scale_x"}, None),
        ("ulam_perturbed", "pi", 0.1, {"perturbation": "noise_x"}, None),
    ],
)
def test_a_cause_covers_its_cells_and_no_others(experiment, method, by, cell, cause):
    cube = fake_cube(experiment, [method], couplings=[0.0, 0.18, 0.69, 0.7])
    published = as_published(cube)
    shift(cube, by, **cell)
    passed, section = against(cube, published)
    assert [row["cause"] for row in section["causes"]] == ([cause] if cause else [])
    assert passed == bool(cause)


@pytest.mark.parametrize("experiment", ["linear", "henon_uni"])
@pytest.mark.parametrize(
    ("theirs", "by", "passes"), [(0, 0.02, True), (0, 0.03, False), (0.01, 0.01, False)]
)
def test_ccm_may_differ_only_by_a_small_zeroed_rho(experiment, theirs, by, passes):
    cube = fake_cube(experiment, ["ccm"])
    cube.value[0, 0, 0, 0, 0] = theirs
    published = as_published(cube)
    shift(cube, by)
    assert against(cube, published)[0] == passes


@pytest.mark.parametrize(("couplings", "passes"), [(3, False), (101, True)])
def test_explained_disagreements_still_count_against_the_share(couplings, passes):
    cube = fake_cube("linear", ["nlgc"], np.arange(couplings) / 100, runs=10)
    published = as_published(cube)
    cell = cube.value[0, 0, 0, 0]
    cell += 5 * cell.std(ddof=1) * np.sqrt(2 / 10)
    passed, section = against(cube, published)
    assert section["unexplained_count"] == 0
    assert section["causes"][0]["cause"] == "nlgc_optimum"
    assert passed == passes


@pytest.mark.parametrize("runs", [[4], [4, 5], list(range(10))])
@pytest.mark.parametrize(("by", "passes"), [(0.1, True), (50, False), (np.nan, False)])
def test_a_wrong_nlgc_value_cannot_widen_its_own_tolerance(runs, by, passes):
    cube = fake_cube("linear", ["nlgc"], runs=10)
    published = as_published(cube)
    cube = cube.sel(run=runs)
    shift(cube, by)
    assert against(cube, published)[0] == passes


@pytest.mark.parametrize(("runs", "judged", "notes"), [(10, 1, 0), (3, 0, 1)])
def test_a_sampled_nlgc_value_is_judged_only_with_enough_other_runs(runs, judged, notes):
    cube = fake_cube("henon_identical", ["nlgc"], runs=runs)
    sample = as_published(cube, sampled=True).head(1)
    shift(cube, 50)
    passed, section = against(cube, sample)
    assert not passed
    assert (len(section["counts"]), section["unexplained_count"]) == (judged, judged)
    assert len(section["notes"]) == notes


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda cube: set_option(cube, "pi", include_self=False), "include_self is False"),
        (lambda cube: set_option(cube, "pi", delay=3), "delay is 3"),
        (lambda cube: cube.attrs.update(system_options='{"size": 3}'), "size is 3"),
        (lambda cube: cube.attrs.update(perturbation_seed_step=1), "its own noise"),
        (
            lambda cube: cube.attrs.update(perturbation_options='{"scale_x": {"factor": 2}}'),
            "scale_x's factor is 2",
        ),
    ],
)
def test_other_options_are_named_and_not_compared(change, reason):
    cube = fake_cube("ulam_perturbed", ["pi"])
    change(cube)
    _, section = against(cube, as_published(cube))
    assert section["counts"] == []
    assert reason in section["notes"][0]


def study_that_gives_table3(method):
    """Build Ulam cubes whose f and g are the printed ones, from runs at mean ± sd."""
    cubes = {}
    for name in ("ulam", "ulam_perturbed"):
        cubes[name] = fake_cube(name, [method], np.arange(101) / 100, runs=10)
        cubes[name].value[:] = 0
    rows = table3.printed()
    rows = rows[rows.method == method].pivot(index="column", columns="quantity", values="reference")
    mean, sd = rows.loc["baseline"]
    rows.loc["baseline"] = [0, 1]
    for column, (f, g) in rows.iterrows():
        runs = mean - f * abs(mean) + g * sd * np.resize([1, -1], 10)
        if T := {"baseline": 1000, "length_100000": 100_000}.get(column):
            cubes["ulam"].value.loc[{"direction": "xy", "T": T}] = runs
        else:
            cubes["ulam_perturbed"].value.loc[{"direction": "xy", "perturbation": column}] = runs
    if method == "ccm":
        # The printed row took this one cell the other way round.
        cell = {"T": 100_000, "coupling": 0.57}
        cubes["ulam"].value.loc[cell] = cubes["ulam"].value.loc[cell].values[:, ::-1].copy()
    return cubes


def test_one_changed_value_fails_table3():
    cubes = study_that_gives_table3("te_ksg")
    report = verify(cubes)
    assert (report["passed"], report["compared"]) == (True, 26)
    shift(cubes["ulam_perturbed"], 0.2, perturbation="noise_x")
    report = verify(cubes)
    assert not report["passed"]
    assert {row["column"] for row in report["sections"]["table3"]["unexplained"]} == {"noise_x"}


def test_the_report_tells_the_printed_digit_from_a_wider_tolerance(tmp_path):
    cubes = study_that_gives_table3("ctir")
    exact = verify(cubes)["sections"]["table3"]
    assert (exact["as_printed"], exact["wider_tolerance"]) == (26, 6)
    scale = table3.printed().query("method == 'ctir' and column == 'baseline'").reference.iloc[0]
    cubes["ulam_perturbed"].value.loc[{"perturbation": "noise_x", "direction": "xy"}] += scale / 100
    write_report(verify(cubes), tmp_path / "v.md", tmp_path / "v.json")
    text = (tmp_path / "v.md").read_text(encoding="utf-8")
    assert "Of 26 entries, **25 agree to the printed digit**, and 26 within" in text


def test_table3_is_compared_only_where_the_study_covers_it():
    cubes = study_that_gives_table3("te_ksg")
    cubes["ulam"] = cubes["ulam"].sel(T=[1000])
    assert verify(cubes)["compared"] == 24
    cubes["ulam"] = cubes["ulam"].isel(run=slice(9))
    assert verify(cubes)["compared"] == 0


def test_printed_ccm_is_turned_round():
    rows = table3.printed().set_index(["method", "column", "quantity"]).reference
    assert (rows["ccm", "round_x", "f"], rows["ccm", "round_x", "g"]) == (1.249, 1.115)


@pytest.mark.parametrize(("by", "explained"), [(0.1, True), (0.2, False)])
def test_chance_explains_only_a_near_miss_in_table3(by, explained):
    cubes = study_that_gives_table3("ccm")
    scale = abs(
        table3.printed().query("method == 'ccm' and column == 'baseline'").reference.iloc[0]
    )
    cubes["ulam_perturbed"].value.loc[{"perturbation": "round_x", "direction": "xy"}] += by * scale
    report = verify(cubes, None)
    assert (report["sections"]["table3"]["unexplained_count"] == 0) == explained
    # One miss in the 26 entries of a single index is still under the required share.
    assert not report["passed"]
