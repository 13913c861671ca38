import copy
from pathlib import Path

import pytest
import yaml
from snakemake.exceptions import WorkflowError
from snakemake.utils import update_config, validate

from whichway.studies.experiments.settings import ConfigError
from whichway.studies.paper.config import experiments

ROOT = Path(__file__).parents[3]
PAPER = yaml.safe_load((ROOT / "config/config.yaml").read_text())


def load(override=""):
    """Merge and check a config as the workflow does."""
    config = copy.deepcopy(PAPER)
    update_config(config, yaml.safe_load(override) or {})
    validate(config, str(ROOT / "workflow/schemas/config.schema.yaml"))
    return experiments(config)


def test_the_default_is_the_whole_paper():
    study = load().values()
    assert sum(len(shard.cells) for experiment in study for shard in experiment.shards()) == 50_790
    assert {len(experiment.methods) for experiment in study} == {10}


def test_two_shards_fit_in_two_gigabytes():
    for experiment in load().values():
        for shard in experiment.shards():
            assert 16 * sum(cell.T for cell in shard.cells) < 1e9


def test_quick_is_a_subset_with_the_same_settings():
    paper, quick = load(), load((ROOT / "config/quick.yaml").read_text())
    assert list(quick) == list(paper)
    for name, small in quick.items():
        assert set(small.cells) < set(paper[name].cells)
        for field in ("system", "lengths", "perturbations", "methods"):
            assert getattr(small, field) == getattr(paper[name], field)


def test_corrected_runs_the_papers_cells_with_the_sound_defaults():
    paper, corrected = load(), load((ROOT / "config/corrected.yaml").read_text())
    assert corrected["henon_identical"].system.options == {"b_x": 0.3, "b_y": 0.3}
    assert corrected["ulam_perturbed"].perturbation_seed_step > 0
    departures = {"replace", "jitter", "margin", "include_self", "exclude"}
    for name, experiment in corrected.items():
        assert set(experiment.cells) <= set(paper[name].cells)
        for method, (index, by_length, overrides) in experiment.methods.items():
            sound = {k: v for k, v in index.__kwdefaults__.items() if k in departures}
            assert not overrides
            for T, options in by_length.items():
                assert options == paper[name].methods[method].options[T] | sound


def test_an_experiment_can_narrow_the_methods():
    narrowed = "experiments: {linear: {methods: [pi, ctir]}, ulam: {methods: [ccm]}}"
    study = load(f"methods: [egc, pi]\n{narrowed}")
    assert list(study["linear"].methods) == ["pi"]
    assert list(study["henon_uni"].methods) == ["egc", "pi"]
    assert "ulam" not in study
    with pytest.raises(ConfigError, match="methods: none of them"):
        load(f"only: [ulam]\nmethods: [pi]\n{narrowed}")


def test_options_reach_each_index():
    methods = load()["henon_uni"].methods
    assert [options["radius"] for options in methods["egc"].options.values()] == [0.5, 0.3, 0.2]
    assert methods["si1"].options[1000]["m"] == 2
    assert methods["te_ksg"].options[1000]["m"] == 1
    assert "m" not in methods["ctir"].options[1000]


def test_couplings_are_multiples_and_coordinates_are_rounded():
    ulam = load("{runs: [2], experiments: {ulam: {coupling: [0.35]}}}")["ulam"]
    assert ulam.cells[0].couplings == (35 * 0.01,) != (0.35,)
    assert ulam.cells[0].seed == 202
    assert ulam.axes["coupling"] == [0.35]


def test_experiments_and_lengths_can_be_dropped():
    study = load("{only: [ulam], experiments: {ulam: {T: [1000], options_at_T: {100000: null}}}}")
    assert {name: experiment.lengths for name, experiment in study.items()} == {"ulam": [1000]}


@pytest.mark.parametrize(
    ("override", "named"),
    [
        ("rums: 3", "'rums'"),
        ("only: [ulan]", "'ulan'"),
        ("methods: [te_ksj]", "'te_ksj'; did you mean 'te_ksg'"),
        ("options: {te_ksj: {k: 3}}", "'te_ksj'"),
        ("options: {te_ksg: {kk: 3}}", "'kk'"),
        ("options: {ctir: {tau: 3}}", "'tau'"),
        ("options: {all: {standardize: true}}", "'standardize'"),
        ("perturbation_options: {noise_z: {}}", "'noise_z'"),
        ("perturbation_options: {noise_x: {sigma: 1}}", "'sigma'"),
        ("experiments: {ulan: {runs: 2}}", "'ulan'"),
        ("experiments: {ulam: {couplings: [0]}}", "'couplings'"),
        ("experiments: {ulam: {coupling_xy: [0]}}", "'coupling_xy'"),
        ("experiments: {ulam: {coupling: {stpe: 0.1}}}", "'stpe'"),
        ("experiments: {ulam: {coupling: [0.005]}}", "0.005 is not a multiple"),
        ("experiments: {ulam: {coupling: {start: 2}}}", "stop is below start"),
        ("experiments: {ulam: {system: ulan}}", "'ulan'"),
        ("experiments: {ulam: {perturbations: [noise]}}", "'noise'"),
        ("experiments: {ulam: {options: {egc: {radios: 1}}}}", "'radios'"),
        ("experiments: {ulam: {options_at_T: {1000: {egc: {radios: 1}}}}}", "'radios'"),
        ("experiments: {ulam: {options_at_T: {10000: {egc: {radius: 1}}}}}", "10000 is not among"),
        ("experiments: {henon_identical: {system_options: {bx: 0.3}}}", "'bx'"),
        ("experiments: {new: {system: ulam, T: [10]}}", "needs 'coupling'"),
    ],
)
def test_a_mistake_is_refused_by_name(override, named):
    with pytest.raises((ConfigError, WorkflowError), match=named):
        load(override)
