"""Runs that are killed, or meet damaged files or a full disk, end with the same values."""

import os
import re
import shutil
import signal

import pytest
import xarray as xr

# One shard, whose jobs on one core are: simulate, one index, the other, assemble.
LINEAR = ("--config", "only=[linear]")


@pytest.fixture
def fresh(project):
    shutil.rmtree(project.folder / "results")
    return project


def files(project, pattern):
    return list(project.folder.glob(f"results/tiny/**/{pattern}"))


def truncate(file):
    os.truncate(file, file.stat().st_size // 2)


def assert_recovered(project, finished):
    xr.testing.assert_equal(project.values(), finished.values())
    assert not files(project, "*.partial")
    assert not files(project, "*.f64")


@pytest.mark.parametrize(
    ("fault", "whole", "repeated"),
    [
        ("kill-before *.f64", 0, {"simulate": 1, "first": 1, "second": 1}),
        ("kill-after *.f64", 0, {"simulate": 1, "first": 1, "second": 1}),
        ("kill-before */second.*.npz", 1, {"second": 1}),
        ("kill-after */second.*.npz", 2, {"second": 1}),
        ("kill-before *.nc", 2, {}),
    ],
)
def test_a_killed_run_repeats_only_unfinished_jobs(finished, fresh, fault, whole, repeated):
    if "second" in fault:
        # The two indices have equal priority, so the order is fixed by running one beforehand.
        fresh.jobs("--notemp", *LINEAR, "methods=[first]")
    assert fresh.call(*LINEAR, fault=fault).returncode == -signal.SIGKILL
    assert len(files(fresh, "*.npz")) == whole
    # Unlocking is the same wherever the run was killed, so Snakemake is started for it once.
    if fault.endswith(".nc"):
        fresh.jobs("--unlock")
    else:
        shutil.rmtree(fresh.folder / ".snakemake/locks")
    assert fresh.jobs(*LINEAR) == repeated | {"assemble": 1}
    assert_recovered(fresh, finished)


def test_a_truncated_estimate_is_named_and_alone_repeated(finished, project):
    (damaged,) = files(project, "linear/0/first.*.npz")
    truncate(damaged)
    done = project.call("--forcerun", "assemble", *LINEAR)
    assert done.returncode != 0
    assert f"{damaged.name} is damaged; delete it and run again" in done.stdout
    damaged.unlink()
    assert project.jobs(*LINEAR) == {"simulate": 1, "first": 1, "assemble": 1}
    assert_recovered(project, finished)


def test_a_full_disk_and_then_truncated_series_lose_nothing(finished, project):
    for file in files(project, "linear/0/second.*.npz") + files(project, "linear.nc"):
        file.unlink()
    done = project.call("--retries", "1", *LINEAR, fault="disk-full estimate.py")
    assert done.returncode != 0
    assert "File too large" in done.stdout
    first, retry = map(int, re.findall(r"method=second.*\n.*\n.*mem_mb=(\d+)", done.stdout))
    assert retry > first
    assert not files(project, "linear/0/second.*.npz*")

    (series,) = files(project, "*.f64")
    truncate(series)
    done = project.call(*LINEAR)
    assert done.returncode != 0
    assert f"{series.name} has {series.stat().st_size} bytes and not" in done.stdout

    series.unlink()
    assert project.jobs(*LINEAR) == {"simulate": 1, "second": 1, "assemble": 1}
    assert_recovered(project, finished)
