"""`whichway discrete`, from a file to what it prints and writes."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import whichway as ww
from whichway import cli

ONES = {"target_history": 1, "source_history": 1, "source_lag": 1}
EYE, HEAD, CUE = np.random.default_rng(0).integers(3, size=(3, 2, 60))
LABELS = np.array(["ahead", "left", "right"], object)


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    columns = {"eye": LABELS[EYE].ravel(), "head": LABELS[HEAD].ravel(), "cue": CUE.ravel() - 1}
    frame = pd.DataFrame({"trial": np.repeat(["a", "b"], 60), "time": [*range(60)] * 2, **columns})
    frame.to_csv("data.csv", index=False)
    return frame


def run(*more, **changed):
    options = {"source": "eye", "target": "head"} | ONES | changed
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    arguments = ["discrete", "data.csv", *flags, *more]
    return CliRunner().invoke(cli.app, arguments, catch_exceptions=False)


def test_labels_and_trials_give_the_librarys_result():
    shown = json.loads(run("--json", shifts="3,10:50:10").stdout)
    test = ww.discrete.shift_test(list(EYE), list(HEAD), **ONES, shifts=[3, 10, 20, 30, 40, 50])
    assert shown["table"] == [test.summary()]
    assert shown["states"]["eye"] == LABELS.tolist()
    assert "eye took 3 states (ahead, left, right)" in shown["report"]


def test_rows_are_sorted_and_gaps_are_missing(data):
    data.loc[70, "eye"] = None
    data.drop(20).sample(frac=1, random_state=0).to_csv("data.csv", index=False)
    eye, head = EYE.astype(float), HEAD.astype(float)
    eye[1, 10] = eye[0, 20] = head[0, 20] = np.nan
    (row,) = json.loads(run("--json").stdout)["table"]
    assert row == pytest.approx(ww.discrete.transfer_entropy([*eye], [*head], **ONES).summary())
    assert row["dropped"] == 3


def test_a_conditional_grid():
    given = {"condition": "cue", "condition_history": 2, "condition_lag": 1}
    shown = run(source_lag="1:3", out="grid.csv", plot="grid.svg", **given)
    axes = {"target_histories": [1], "source_histories": [1], "source_lags": [1, 2, 3]}
    grid = ww.discrete.sensitivity([*EYE], [*HEAD], **axes, **given | {"condition": [*CUE]})
    np.testing.assert_allclose(pd.read_csv("grid.csv")["bits"], grid["bits"])
    assert all(f"{bits:.4f}" in shown.stdout for bits in grid["bits"])
    assert "<svg" in Path("grid.svg").read_text()


def test_local_values_point_at_their_rows(data):
    run(local="local.csv", source_lag=2, shifts=9, plot="plots.png")
    local = pd.read_csv("local.csv")
    assert local["target"].tolist() == data["head"][local["row"] - 1].tolist()
    assert local["source_2"].tolist() == data["eye"][local["row"] - 3].tolist()
    assert Path("plots.png").read_bytes().startswith(b"\x89PNG")


def test_users_text_stays_text(data):
    name = "=[bold]$\\x$"
    labels = {"left": "=1+1", "right": "\x1b[31m[red]"}
    data.replace(labels).rename(columns={"eye": name}).to_csv("data.csv", index=False)
    shown = run(source=name, out="out.csv", local="local.csv", plot="plot.png").stdout
    assert "\x1b" not in shown
    assert f"{name} took 3 states (\\x1b[31m[red], =1+1, ahead)" in shown
    assert pd.read_csv("out.csv")["source"][0] == f"'{name}"
    assert "'=1+1" in set(pd.read_csv("local.csv")["target"])


@pytest.mark.parametrize("spelling", ["Left", "left.", "ｌｅｆｔ"])
def test_labels_that_look_alike_are_pointed_out(data, spelling):
    data.loc[5, "eye"] = spelling
    data.to_csv("data.csv", index=False)
    assert "{!r} and {!r} count as different".format(*sorted(["left", spelling])) in run().stdout


def test_a_history_longer_than_the_trials_gives_null():
    (row,) = json.loads(run("--json", target_history=60).stdout)["table"]
    assert row["bits"] is None
    assert "longest trial has 60" in row["note"]


@pytest.mark.parametrize(("cell", "fault"), [(0.5, "not whole"), ("blink", "among numbers")])
def test_a_cell_that_is_no_state_is_named(data, cell, fault):
    data.assign(cue=data["cue"].astype(object).mask(data.index == 6, cell)).to_csv("data.csv")
    refused = run(source="cue")
    assert f"'{cell}' in data row 7" in refused.stderr
    assert fault in refused.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"source": "eyes"}, "Did you mean 'eye'"),
        ({"source": "head"}, "both the source and the target"),
        ({"source_lag": "0"}, "--source-lag takes whole numbers"),
        ({"shifts": "9:3"}, "--shifts takes"),
        ({"shifts": "1:99999999999"}, "more than"),
        ({"shifts": "60"}, "at most 59"),
        ({"condition": "cue"}, "--condition-history go together"),
        ({"condition": "cue", "condition_history": "1,2"}, "2 numbers for 1"),
        ({"source_lag": "1,2", "local": "local.csv"}, "not a grid"),
        ({"out": "data.csv"}, "overwrite the input"),
        ({"out": "a.csv", "local": "a.csv"}, "two names"),
    ],
)
def test_mistakes_get_one_line(options, message):
    refused = run(**options)
    assert (refused.exit_code, refused.stderr.count("\n")) == (1, 1)
    assert message in refused.stderr
