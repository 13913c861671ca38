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
from toy_networks import food_web, simulate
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
    shown = run("analyse", "data.csv", "--out", "table.csv", "--network", "links.csv").stdout
    assert pd.read_csv("links.csv")["source"][0] == "'=1+1"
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
        ("analyse absent.csv --network links.txt", "must end in .csv or .nc"),
        ("analyse absent.csv --out a.csv --network ./a.csv", "choose two names"),
        ("analyse data.csv --forbid x-", "in quotes"),
        ("analyse data.csv --forbid x->y,y->x", "exactly one link"),
        ("analyse data.csv --require x->z", "no series 'z'"),
        ("analyse data.csv --control holm", "familywise"),
        ("analyse data.csv --where x", "True or False"),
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
    assert "table.csv: The disk is full" in run("analyse", "data.csv", "--out", "table.csv").stderr
    assert Path("table.csv").read_text() == "old"
    assert sorted(path.name for path in Path().iterdir()) == ["data.csv", "table.csv"]


def test_a_network_is_a_short_table_of_links():
    food_web().to_csv("data.csv", index=False)
    shown = run("analyse", "data.csv", "--no-nonlinear", "--alpha=0.001").stdout
    (row,) = (line.split() for line in shown.splitlines() if line.split()[:2] == ["lynx", "hares"])
    assert row[2] == "3"
    assert float(row[4]) < float(row[3]) < float(row[6]) < 0
    for text in ("rain and cloud", "rain → grass → hares", "were tried"):
        assert text in shown
    assert shown.count("flat") == 1
    assert "Estimates" not in shown


def test_chosen_indices_show_their_estimates():
    assert "log ratio" in run("analyse", "data.csv", "--methods", "granger").stdout


def test_sixty_gappy_series_print_briefly_and_keep_the_line_on_unusable_ones():
    data = simulate([(f"s{i}", f"s{i + 1}", 1, 0.8) for i in range(0, 60, 2)], rows=200)
    data.mask(np.eye(200, 60, -9, bool)).assign(flat=1).to_csv("data.csv", index=False)
    shown = run("analyse", "data.csv", "--no-nonlinear", "--max-delay=2").stdout
    assert len(shown.splitlines()) < 60
    assert shown.count("flat cannot be used") == 1


def test_a_narrow_terminal_folds_names_and_no_number(data, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    data.set_axis(["x" * 50, "y" * 50], axis=1).to_csv("data.csv", index=False)
    (row,) = ww.analyse(data).network.query("link").itertuples()
    shown = run("analyse", "data.csv").stdout
    assert f"{row.low:.3g} to {row.high:.3g}     {row.strength:.3f}" in shown


def test_links_are_split_around_odd_names_and_reach_the_result():
    data = simulate([("a->b", "c, d", 1, 0.6)], ["a", "b->c, d"])
    data.assign(winter=np.arange(600) % 100 < 50).to_csv("data.csv", index=False)
    assert "exactly one link" in run("analyse", "data.csv", "--forbid", "a->b->c, d").stderr
    flags = ["--forbid", "a->b -> c, d", "--require", "a→a->b", "--require", "c, d->a"]
    flags += ["--where", "winter", "--pairwise", "--control", "fdr", "--alpha", "0.001"]
    result = json.loads(run("analyse", "data.csv", "--json", *flags).stdout)
    assert sorted(result["links"]) == [["a", "a->b"], ["c, d", "a"]]
    assert (result["pairwise"], result["control"]) == (True, "fdr")
    assert "Only 300 chosen steps" in result["methods"]


def test_the_network_is_in_every_export():
    food_web().to_csv("data.csv", index=False)
    flags = ["analyse", "data.csv", "--no-nonlinear", "--alpha=0.001", "--network"]
    result = json.loads(run(*flags, "links.csv", "--json", "--out", "table.nc").stdout)
    run(*flags, "links.nc")
    assert result["same_step"] == [["rain", "cloud"]]
    links = pd.read_csv("links.csv").query("link")[["source", "target"]]
    assert links.to_numpy().tolist() == result["links"]
    assert xr.load_dataset("links.nc").sign.sel(source="lynx", target="hares") == -1
    table = xr.load_dataset("table.nc")
    assert json.loads(table.network) == result["network"]
    assert (table.pairwise, table.tried) == (0, result["tried"])


def test_only_a_report_needs_matplotlib():
    command = [sys.executable, "-X", "importtime", "-m", "whichway", "analyse", "data.csv"]
    done = subprocess.run([*command, "--network", "n.csv"], capture_output=True, encoding="utf-8")
    assert "One way" in done.stdout
    assert "matplotlib" not in done.stderr


def test_the_version_needs_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "whichway", "--version"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert done.stdout == f"whichway {ww.__version__}\n"
    assert not imported & {"pandas", "xarray", "matplotlib", "pyarrow"}
