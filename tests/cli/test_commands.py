"""The command line, from a file to what it prints and writes."""

import inspect
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from typer.testing import CliRunner

import whichway as ww
from whichway import analysis, cli


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    x, y = ww.systems.linear(300, 0.6)
    frame = pd.DataFrame({"x": x, "y": y})
    frame.to_csv("data.csv", index=False)
    return frame


def run(*arguments):
    return CliRunner().invoke(cli.app, arguments, catch_exceptions=False)


def test_the_sample_file_gives_its_known_link():
    assert "x drives y" in run("simulate").stdout
    shown = run("analyse", "sample.csv")
    assert "One way: x → y" in shown.stdout
    assert "common driver" in shown.stdout


def test_simulate_overwrites_only_when_told_to():
    before = Path("data.csv").read_bytes()
    assert "--force" in run("simulate", "--out", "data.csv").stderr
    assert Path("data.csv").read_bytes() == before
    run("simulate", "henon_bi", "--out", "data.csv", "--length", "20", "--force")
    assert pd.read_csv("data.csv").shape == (20, 3)


def test_json_is_strict_and_alone_on_stdout(data):
    data.assign(flat=1).to_csv("data.csv", index=False)
    shown = run("analyse", "data.csv", "--json", "--out", "table.csv").stdout
    result = json.loads(shown, parse_constant=pytest.fail)
    assert result["links"] == [["y", "x"]]
    assert {row["p"] for row in result["table"] if row["source"] == "flat"} == {None}


def test_every_keyword_of_the_library_is_a_flag():
    keywords = set(inspect.signature(analysis.analyse).parameters) - {"data", "progress"}
    assert keywords <= set(inspect.signature(cli.analyse).parameters)


def test_flags_reach_the_library(data, monkeypatch):
    passed = {}

    def spy(frame, progress, **options):
        passed.update(options)
        raise ValueError("enough")

    monkeypatch.setattr(analysis, "analyse", spy)
    data.assign(**{"a, b": 1}).to_csv("data.csv", index=False)
    run(
        "analyse",
        "data.csv",
        "--columns",
        "x, y",
        "--columns",
        "a, b",
        "--trend=0",
        "--no-nonlinear",
    )
    assert passed == {"columns": ["x", "y", "a, b"], "trend": 0, "nonlinear": False}


def test_names_are_never_markup_escapes_or_formulas(data):
    data.set_axis(["=1+1", "[/b]\x1b[2J:smile:"], axis=1).to_csv("data.csv", index=False)
    shown = run("analyse", "data.csv", "--out", "table.csv").stdout
    assert r"[/b]\x1b[2J:smile: → =1+1" in shown
    assert "\x1b" not in shown
    table = pd.read_csv("table.csv")
    assert table["source"][0] == "'=1+1"
    assert table["value"].dtype == float


def test_netcdf_holds_the_table_and_its_version(data):
    run("analyse", "data.csv", "--out", "new/table.nc", "--report", "page.html")
    saved = xr.load_dataset("new/table.nc")
    np.testing.assert_allclose(saved["p"], ww.analyse(data).table["p"])
    assert (saved.format_version, json.loads(saved.links)) == (1, [["y", "x"]])
    assert "y → x" in Path("page.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("analyse absent.csv", "absent.csv: No such file"),
        ("analyse data.csv --columns x,Y", "Did you mean 'y'?"),
        ("analyse data.csv --methods te", "must be one of"),
        ("analyse data.csv --out ./data.csv", "would overwrite the input"),
        # The outputs are checked first, so the absent input goes unnoticed.
        ("analyse absent.csv --out table.xlsx", "must end in .csv or .nc"),
        ("analyse absent.csv --report data.csv/page.html", "not a folder"),
        ("simulate lorenz", "must be one of"),
        ("simulate --coupling 50", "coupling"),
    ],
)
def test_an_error_is_one_line(arguments, message):
    result = run(*arguments.split())
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert message in result.stderr


def test_a_failed_write_leaves_the_old_output(monkeypatch):
    def fail(self, path, **options):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    Path("table.csv").write_text("old")
    monkeypatch.setattr(pd.DataFrame, "to_csv", fail)
    assert "No space left" in run("analyse", "data.csv", "--out", "table.csv").stderr
    assert Path("table.csv").read_text() == "old"
    assert sorted(path.name for path in Path().iterdir()) == ["data.csv", "table.csv"]


def test_the_version_needs_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "whichway", "--version"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert done.stdout == f"whichway {ww.__version__}\n"
    assert not imported & {"pandas", "xarray", "matplotlib", "pyarrow"}
