"""Real Snakemake runs: what is computed, and what a change computes again."""

import re

import pytest
import xarray as xr

REMADE = {"simulate": 2, "perturb": 1, "assemble": 2}


def test_a_second_call_has_nothing_to_do_and_no_series_stay(finished):
    assert finished.jobs() == {}
    assert not list(finished.folder.glob("results/**/*.f64"))


def test_editing_an_index_reruns_it_alone(finished, project):
    source = project.folder / "toys/first.py"
    source.write_text(source.read_text().replace("+ shift", "+ shift + 1"))
    assert project.jobs() == {"first": 2, **REMADE}
    change = (project.values() - finished.values()).sel(direction="xy")
    assert change.sel(method_name="first").values == pytest.approx(1)
    assert (change.sel(method_name="second") == 0).all()
    assert project.jobs("--dry-run") == {}


@pytest.mark.parametrize(
    ("file", "text", "expected"),
    [
        ("tiny.yaml", "options: {second: {shift: 1}}", {"second": 2, **REMADE}),
        ("toys/shared.py", "SCALE = 2", {"first": 2, "second": 2, **REMADE}),
        (
            "src/whichway/systems/linear.py",
            "_BURN = 5",
            {"simulate": 1, "first": 1, "second": 1, "assemble": 1},
        ),
        ("src/whichway/cubes.py", "FORMAT_VERSION = 2", {"assemble": 2}),
    ],
)
def test_an_edit_reruns_what_it_affects(project, file, text, expected):
    project.append(file, text)
    assert project.jobs("--dry-run") == expected


@pytest.mark.parametrize("target", ["cubes", "scorecard"])
def test_editing_a_built_in_index_outdates_it_alone(project, target):
    project.append("tiny.yaml", "scorecard: {methods: [first, granger, te_hist]}")

    def planned():
        done = project.call(
            "--dry-run", "--config", "methods=[first,granger,te_hist]", targets=(target,)
        )
        return set(re.findall(r"estimates/\w+/0/(\w+)\.(\w+)", done.stdout))

    before = planned()
    project.append("src/whichway/indices/granger.py", "EDITED = True")
    assert {method for method, _ in before} == {"first", "granger", "te_hist"}
    assert {method for method, _ in planned() - before} == {"granger"}


def test_adding_an_index_runs_it_alone(project):
    jobs = project.jobs("--dry-run", "--config", "methods=[first,second,series_on_disk]")
    assert jobs == {"series_on_disk": 2, **REMADE}


def test_small_shards_give_the_same_values_and_do_not_pile_up(finished, project):
    settings = "shard_points=300", "only=[linear]", "methods=[first,series_on_disk]"
    assert project.jobs("--config", *settings)["simulate"] == 4
    small, large = project.values(), finished.values()
    xr.testing.assert_equal(small.sel(method_name="first"), large.sel(method_name="first"))
    assert 1 <= small.sel(method_name="series_on_disk", direction="xy").max() <= 2


def test_figures_survive_a_failed_verification_and_are_redrawn_alone(project):
    (project.folder / "workflow/scripts/verify.py").write_text("raise SystemExit('disagreement')")
    done = project.call("--config", "only=[linear]", targets=())
    assert done.returncode != 0
    assert "Error in rule verify" in done.stdout
    for file in ("figures/figure2.pdf", "figures/figure3.pdf", "verification.md"):
        assert (project.folder / "results/tiny" / file).exists()

    project.append("src/whichway/figures/layout.py", "COLUMNS = 3")
    jobs = project.jobs("--dry-run", "--config", "only=[linear]", targets=("all",))
    assert jobs == {"draw_figure": 2, "verify": 1, "all": 1}


def test_numbers_within_a_config_value_are_numbers(finished, project):
    project.jobs("--config", "only=[linear]", "options={first: {shift: 8}}")
    change = (project.values() - finished.values()).sel(direction="xy", method_name="first")
    assert change.values == pytest.approx(8)


def test_another_shard_size_leaves_finished_cubes_alone(finished):
    assert finished.jobs("--dry-run", "--config", "shard_points=300") == {}


def test_a_source_edited_during_a_run_stops_its_job(project):
    source, edit = project.folder / "toys/first.py", "Path('toys/shared.py').write_text('SCALE=5')"
    source.write_text(source.read_text().replace("return", f"{edit}; return"))
    # Without the trial of new plug-ins, it is the job that makes the edit.
    done = project.call("--no-hooks", "--config", "only=[linear]")
    assert done.returncode != 0
    assert "shared.py changed during the run" in done.stdout
    assert len(list(project.folder.glob("results/tiny/estimates/linear/0/first.*"))) == 1


def test_a_mistyped_key_stops_the_run(finished):
    done = finished.call("--config", "shard_pionts=5")
    assert done.returncode != 0
    assert "'shard_pionts' was unexpected" in done.stdout


def test_an_experiment_may_have_a_name_that_snakemake_reserves(finished):
    settings = "only=[copy]", "experiments={copy: {system: linear, T: [50], coupling: [0]}}"
    jobs = finished.jobs("--dry-run", "--config", *settings, targets=("all",))
    assert jobs["write_table"] == 2
