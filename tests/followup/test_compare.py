"""Links across recordings, and between groups."""

import itertools
import json

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from scipy import stats
from typer.testing import CliRunner

import whichway as ww
from whichway import cli
from whichway.analysis.clock import Times
from whichway.analysis.preparation import prepare
from whichway.followup import parts, results
from whichway.followup.compare import patterns, study, tests, wording
from whichway.followup.compare.alignment import Aligned, aligned
from whichway.followup.compare.estimates import estimates
from whichway.followup.compare.models import Column, Laid
from whichway.studies.assembly import assemble
from whichway.studies.calibration.followups import design
from whichway.studies.calibration.followups.parts import events, forced, named, pair, season
from whichway.studies.calibration.scenarios import SCENARIOS

XY = {"source": "x", "target": "y"}


def group(seed, couplings, length=200, **options):
    random = np.random.default_rng(seed)
    return [named(pair(random, length, coupling, **options)) for coupling in couplings]


def read(recordings):
    unset = dict.fromkeys(["columns", "time", "trial", "where", "shape", "missing"])
    return study.members(recordings, False, unset | {"condition": ()})


def wholes(recordings):
    found = aligned(read(recordings), ["x", "y"], parts.settings(alpha=0.05))[0]
    return [whole for whole, *_ in found]


def test_the_t_tests_are_scipys():
    a, b = np.random.default_rng(0).normal(0.5, [[[[1]]], [[[3]]]], (2, 9, 4, 2))
    mean, difference = tests.mean(tests.Sample(a)), tests.difference(*map(tests.Sample, (a, b)))
    np.testing.assert_allclose(mean.p(), stats.ttest_1samp(a, 0).pvalue)
    np.testing.assert_allclose(difference.p(), stats.ttest_ind(a, b, equal_var=False).pvalue)
    uneven = tests.difference(tests.Sample(a[:4]), tests.Sample(b))
    assert (uneven.p() >= stats.ttest_ind(a[:4], b, equal_var=False).pvalue - 1e-12).all()


def test_the_permutation_test_is_that_of_a_plain_loop():
    values = np.random.default_rng(1).normal(size=(9, 3, 2))
    values[:4, 0] += 2
    scales = np.array([1, 1.5])

    def largest(first):
        a, b = values[list(first)], np.delete(values, first, axis=0)
        return (abs(stats.ttest_ind(a, b, equal_var=False).statistic) / scales).max(axis=1)

    every = np.array([largest(first) for first in itertools.combinations(range(9), 4)])
    plain = (every.max(axis=1)[:, None] >= every[0]).mean(axis=0)
    found = tests.permuted([values[:4], values[4:]], scales, np.zeros(2, bool), 1000, None)
    np.testing.assert_allclose(found, plain)


def test_the_effect_is_the_coefficient_in_any_units():
    recordings = group(12, [0.4] * 8, 1500, delay=3, memory=0.8)
    for gain, one in enumerate(recordings, 1):
        one["x"] = one["x"] * gain**3 - 5
    found = ww.compare(recordings)
    assert found.link.values.tolist() == [[[False], [True]], [[False], [False]]]
    assert found.delay.sel(XY) == 3
    assert found.mean_effect.sel(XY).item() == pytest.approx(0.4, abs=0.02)
    assert found.mean_strength.sel(XY).item() == pytest.approx(np.arcsinh(0.4) ** 2 / 2, abs=0.01)
    assert abs(found.mean_strength.sel(source="y", target="x").item()) < 0.003


def test_pairing_finds_what_the_subjects_spread_hides():
    own = np.linspace(-0.8, 0.8, 10)
    rest, task = (
        dict(enumerate(group(seed, own + more, 500))) for seed, more in ((3, 0), (4, 0.2))
    )
    task = dict(reversed(task.items()))
    assert not ww.compare({"rest": rest, "task": task}).differs.any()
    found = ww.compare({"rest": rest, "task": task}, paired=True)
    assert found.difference.sel(XY).item() == pytest.approx(-0.2, abs=0.05)
    assert "higher in task than in rest" in wording.sentences(found)[1]


@pytest.mark.parametrize("scenario", ["same_square", "stimulus", "varied", "chain"])
def test_unkind_groups_give_the_truth_and_no_more(scenario):
    outcome = design.claimed(scenario, 0, "compare")
    assert not (outcome["false_link"] or outcome["false_difference"])
    assert outcome["found"]


def test_a_mean_must_also_stand_out_from_the_sampling_error():
    values = -0.015 + 0.001 * np.random.default_rng(0).normal(size=(10, 1, 1))
    p = tests.mean(tests.Sample(values, noise=np.full(values.shape, 1 / 500))).p()
    assert p.item() == pytest.approx(2 * stats.norm.cdf(values.mean() * 5000**0.5))


def test_sampling_variances_are_those_of_repeated_recordings():
    models = [[Column(0, 1, 0)], [Column(1, 1, 0), Column(0, 1, 0)]]
    times, found = Times(np.array([800]), None), []
    for values in pair(np.random.default_rng(13), (150, 800), memory=0.85).swapaxes(0, 1):
        recording = Aligned(values, np.ones((1, 800)), times, np.ones(800, bool), 0)
        found.append(estimates(Laid(recording, 4, False), models, range(1, 5)))
    for name, noise in (("links", "link_noise"), ("effects", "effect_noise")):
        values, noises = (np.array([getattr(one, n)[0, 1] for one in found]) for n in (name, noise))
        np.testing.assert_allclose(np.log(values.var(axis=0) / noises.mean(axis=0)), 0, atol=0.7)


@pytest.mark.parametrize("passed", [0, 0.6])
def test_rare_events_give_the_truth_and_no_more(passed):
    random = np.random.default_rng(0)
    recordings = [named(events(random, 400, 0.015, passed)) for _ in range(12)]
    recordings.insert(0, named(np.zeros((2, 400))))
    assert ww.compare(recordings).link.values.ravel().tolist() == [False, passed > 0, False, False]


def test_a_chaotic_driver_is_not_lost_with_its_cycles():
    random = np.random.default_rng(0)
    runs = [SCENARIOS["rossler_to_lorenz"].make(random) for _ in range(6)]
    found = ww.compare([named(half) for one in runs for half in np.hsplit(one, 2)])
    assert found.link.values.ravel().tolist() == [False, True, False, False]


def test_curves_are_of_the_recorded_values_only_if_the_season_is_in_the_dynamics():
    random = np.random.default_rng(0)
    added = [
        named(pair(random, 300, 0.4, through=np.square) + season(random, 300, 12, 3))
        for _ in range(4)
    ]
    assert wholes(added)[0].curves is None
    whole = wholes([named(forced(random, 300, 0.4)) for _ in range(4)])[0]
    assert len(whole.clock) > 1
    np.testing.assert_allclose(whole.curves @ whole.clock.T, 0, atol=1e-3)


def test_many_short_random_walks_show_no_reverse_link():
    found = ww.compare(group(9, [0.3] * 100, 120, memory=1.0), nonlinear=False)
    assert found.link.sum() == found.link.sel(XY).sum() == 1


def test_a_drift_is_no_clock_but_a_clear_cycle_or_one_asked_for_is():
    def clock(series, **asked):
        return patterns.own_clock(
            prepare(read([series] * 2)[0].recording, parts.settings(alpha=0.05, **asked))
        )

    walks = group(10, [0.3] * 10, 150, memory=1.0)
    assert not any(clock(one).degree for one in walks)
    assert clock(walks[0], trend=2).degree == 2
    x, y = group(11, [0], 300, memory=0.98)[0].values()
    cycles = clock({"x": x + 12 * np.sin(2 * np.pi * np.arange(300) / 40), "y": y}).cycles
    assert cycles[0].period == pytest.approx(40, abs=1)


def test_one_recording_does_not_carry_a_group():
    assert not ww.compare(group(5, [1.5] + [0] * 7, 400)).link.any()


def test_groups_too_small_to_reject_say_so():
    found = ww.compare({"a": group(6, [0] * 3, 2000), "b": group(7, [1] * 3, 2000)})
    assert not found.link.any()
    assert not found.differs.any()
    said = " ".join(wording.sentences(found))
    assert "too small to compare" in said
    assert "a permutation test needs 6" in said


def test_a_dead_channel_costs_only_its_own_links_in_that_recording():
    recordings = group(8, [0.6] * 8)
    for one, noise in zip(recordings, np.random.default_rng(8).normal(size=(8, 200)), strict=True):
        one["z"] = noise
    recordings[0]["z"] = np.zeros(200)
    found = ww.compare(recordings)
    assert found.link.sum() == found.link.sel(XY).sum() == 1
    assert (
        np.isnan(found.effect.sel(source="z", target="y")).values.tolist() == [True] + [False] * 7
    )
    assert any("z is missing, constant" in note for note in results.notes(found))


@pytest.mark.parametrize(
    ("groups", "options", "words"),
    [
        (pd.DataFrame({"x": [1.0]}), {}, "a list of recordings"),
        ({"a": pd.DataFrame({"x": [1.0]})}, {}, "group a must be a list"),
        ({"a": group(0, [0, 0]), "b": []}, {}, "group b must be a list"),
        (group(0, [0]), {}, "2 to 10,000 recordings"),
        ({"a": group(0, [0, 0]), "b": group(0, [0])}, {"paired": True}, "b lacks 2"),
        ([*group(0, [0, 0]), *group(0, [0], 20)], {}, "all 3: it has 20 rows"),
        ([*group(0, [0, 0]), {"p": np.sin(range(99)), "q": np.cos(range(99))}], {}, "has p, q"),
        (group(0, [0, 0]), {"logarithm": True}, "all 1: logarithms were asked for, and x"),
        (group(0, [0, 0]), {"columns": ["x", "w"]}, "all 1: columns: there is no column 'w'"),
    ],
)
def test_bad_input_is_named(groups, options, words):
    with pytest.raises(ValueError, match=words):
        ww.compare(groups, **options)


def test_the_command_compares_three_groups_of_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed, (name, coupling) in enumerate({"a": 0, "b": 0, "<c>": 0.8}.items()):
        (tmp_path / name).mkdir()
        for place, one in enumerate(group(seed, [coupling] * 6)):
            pd.DataFrame(one).to_csv(f"{name}/s{place}.csv", index=False)
    command = ["compare", "a", "other=b/*.csv", "<c>", "--json", "--out", "out.nc"]
    done = CliRunner().invoke(cli.app, [*command, "--report", "out.html"], catch_exceptions=False)
    assert [row["holds"] for row in json.loads(done.stdout)["table"]] == [False, False, True]
    saved = xr.load_dataset("out.nc").sel(XY)
    assert (saved.p_contrast <= 0.05).values.tolist() == [False, True, True]
    assert "<c>" not in (tmp_path / "out.html").read_text(encoding="utf-8")


def test_the_table_of_error_rates_counts_each_run_once():
    sweep = design.sweeps({"calibration_runs": 2})[0]
    sweep.axes["scenario"] = ["independent", "onset"]
    cube = assemble("test", sweep)
    cube.false_link[:], cube.false_difference[:] = [[1, 0], [0, 0]], [[1, 0], [0, 1]]
    table = design.error_rates([cube])
    assert [row[2:] for row in table.rows] == [
        ["50.0%", "50.0%", "50.0%", "–"],
        ["0.0%", "50.0%", "50.0%", "100.0%"],
    ]
