import pandas as pd
import pytest
from fake_cubes import fake_cube, fake_study, set_option

from whichway.studies.paper import catalogue
from whichway.studies.paper.tables import TABLES
from whichway.studies.tables import save


def written(name, cubes, folder):
    paths = [folder / f"{name}.{suffix}" for suffix in ("csv", "md", "tex")]
    save(TABLES[name](cubes), paths)
    return pd.read_csv(paths[0]), *(path.read_text(encoding="utf-8") for path in paths[1:])


def test_table3_has_a_row_for_each_method_and_column(tmp_path):
    csv, markdown, _ = written("table3", fake_study(methods=["mine", "pi"]), tmp_path)
    assert csv.columns.tolist() == ["method", "column", "f", "g"]
    assert csv["method"].tolist() == ["pi"] * 13 + ["mine"] * 13
    assert csv["column"][:3].tolist() == ["baseline", "length_100000", "standardise"]
    assert f"| PI | f | {csv.f[0]:.3f} | {csv.f[1]:.3f} |" in markdown


def test_options_come_from_the_cubes(tmp_path):
    cubes = {"ulam": fake_cube("ulam", ["egc"]), "linear": fake_cube("linear", ["egc", "mine"])}
    set_option(cubes["linear"], "egc", radius=7)
    _, markdown, _ = written("tableS1", cubes, tmp_path)
    assert "| radius | 7 | 0.5 | 0.2 |" in markdown
    assert "| mine | lag | 1 | – | – |" in markdown


def test_an_index_with_no_options_and_no_values_has_its_rows(tmp_path):
    cube = fake_cube("linear", ["mine"]).assign_attrs(options='{"10000": {"mine": {}}}')
    cube.seconds[:] = float("nan")
    assert "| mine | – | – |" in written("tableS1", {"linear": cube}, tmp_path)[1]
    assert "| mine | – |" in written("tableS2", {"linear": cube}, tmp_path)[1]


def test_timings_come_from_the_cubes(tmp_path):
    cube = fake_cube("linear", ["pi"], runs=2)
    cube.seconds[:] = [0.1, 0.5]
    csv, markdown, _ = written("tableS2", {"linear": cube}, tmp_path)
    assert csv[["mean_s", "sd_s"]].values[0] == pytest.approx([0.3, 0.2])
    assert "| PI | 300 (200) |" in markdown


@pytest.mark.parametrize("name", TABLES)
def test_latex_is_ascii_escaped_and_rectangular(name, tmp_path):
    *_, latex = written(name, fake_study(methods=["pi", "my_index"]), tmp_path)
    assert latex.isascii()
    assert r"my\_index" in latex
    assert len({line.count(" & ") for line in latex.splitlines() if line.endswith(r"\\")}) == 1


def test_table3_needs_both_ulam_experiments():
    assert list(catalogue.sources("table", fake_study())) == list(TABLES)
    assert catalogue.sources("table", ["ulam"]) == {"tableS1": ["ulam"], "tableS2": ["ulam"]}
