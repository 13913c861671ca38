from dataclasses import replace
from pathlib import Path, PureWindowsPath

import pytest

from whichway import indices
from whichway.studies.experiments.experiment import Method
from whichway.studies.plan import Plan


@pytest.fixture
def planned(experiment):
    methods = {
        name: Method(indices.INDICES[name], {20: {}, 30: {}}) for name in ("te_hist", "ctir")
    }
    return replace(experiment, methods=methods)


def touch(path):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).touch()


def test_estimates_outrank_simulations_and_cheap_experiments_go_first(planned, tmp_path):
    cheap = replace(planned, name="cheap", runs=[0])
    plan = Plan([planned, cheap], tmp_path)
    shards = [*cheap.shards(), *planned.shards()]
    order = [plan.priority(shard, method) for shard in shards for method in ("ctir", "te_hist")]
    order += [plan.priority(shard) for shard in shards]
    assert order == sorted(set(order), reverse=True)


def test_names_have_forward_slashes_on_windows(planned, monkeypatch):
    class WindowsPath(PureWindowsPath):
        def glob(self, pattern):
            return [self / pattern.replace("*", "0")]

    monkeypatch.setattr("whichway.studies.plan.Path", WindowsPath)
    plan = Plan([planned], "results/study")
    names = plan.estimates(planned) + plan.inputs(planned.shards()[0], 0)
    assert all(name.startswith("results/study/") and "\\" not in name for name in names)


def test_a_resumed_run_keeps_its_series_and_drops_outdated_ones(planned, tmp_path):
    (shard,) = planned.shards()
    first = Plan([planned], tmp_path)
    series = Path(first.series(shard, 0))
    touch(series)
    touch(*first.estimates(planned, "ctir"))

    resumed = Plan([planned], tmp_path)
    resumed.remove_abandoned_series()
    assert resumed.estimates(planned, "te_hist") == first.estimates(planned, "te_hist")
    assert series.exists()

    Plan([replace(planned, runs=[1])], tmp_path).remove_abandoned_series()
    assert not series.exists()
