"""`whichway inspect`, several files, and the options for reading."""

import json

import numpy as np
import pandas as pd
import pytest
from tables import DAYS, N, X, frame
from typer.testing import CliRunner

from whichway import cli


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    return CliRunner().invoke(cli.app, arguments, catch_exceptions=False)


def test_inspect_shows_the_reading():
    frame(date=DAYS).drop([5, 6, 50]).to_csv("a.csv", index=False)
    found = json.loads(run("inspect", "a.csv", "--json").stdout)
    assert (found["start"], found["step"], found["trials"]) == ("2021-11-20", "1 day", [N])
    kept = np.delete(X, [5, 6, 50])
    assert list(found["series"]["x"].values()) == [N - 3, 3, 2, kept.min(), kept.max()]
    assert "2021-11-20 to 2022-03-19" in run("inspect", "a.csv").stdout


def test_files_are_joined_and_named():
    pd.DataFrame({"date": DAYS, "v": X}).to_csv("a.csv", index=False)
    pd.DataFrame({"day": DAYS[1:], "v": X[:-1] + np.sin(X[1:] * 99)}).to_csv(
        "b.csv.gz", index=False
    )
    found = json.loads(run("analyse", "a.csv", "b.csv.gz", "--no-nonlinear", "--json").stdout)
    assert found["links"] == [["v[a]", "v[b]"]]
    assert "overwrite the input" in run("analyse", "b.csv.gz", "a.csv", "--out", "a.csv").stderr


@pytest.mark.parametrize(
    "command",
    [
        "inspect",
        "analyse --no-nonlinear",
        "discrete --source x --target y --target-history 1 --source-history 1 --source-lag 1",
    ],
)
def test_every_command_takes_the_options(command):
    states = np.random.default_rng(0).integers(0, 3, (N, 2))
    states[:7, 0] = 3
    pd.DataFrame(states, columns=["x", "y"]).to_csv("a.txt", sep=":", index=False)
    options = "--separator : --decimal , --header 1 --missing 3 --shape columns"
    assert "x lacks 7 of 120" in run(*command.split(), "a.txt", *options.split()).stdout
