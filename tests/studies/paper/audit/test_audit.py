import numpy as np
import pytest
from fake_cubes import LENGTHS, fake_cube

from whichway import systems
from whichway.studies.paper.audit.changes import changes
from whichway.studies.paper.audit.figures import write_side_by_side
from whichway.studies.paper.audit.regimes import Regime, regime, regimes


def test_regimes_of_constructed_series():
    noise, other = np.random.default_rng(0).random((2, 600))
    cycle = np.tile(noise[:6], 100)
    assert regime((cycle, -cycle)) == Regime.PERIODIC
    assert regime((cycle, cycle)) == Regime.PERIODIC
    assert regime((noise, noise)) == Regime.SYNCHRONISED
    assert regime((noise, other)) == Regime.APERIODIC
    assert regime((cycle, other)) == Regime.APERIODIC


def test_the_periodic_region_needs_the_papers_b():
    cube = fake_cube("henon_identical", couplings=(0.02, 0.16, 0.3))
    published = regimes(cube)
    corrected = regimes(cube.assign_attrs(system_options='{"b_x": 0.3, "b_y": 0.3}'))
    assert np.diag(published).tolist() == [Regime.APERIODIC, *[Regime.SYNCHRONISED] * 2]
    assert np.diag(corrected).tolist() == [Regime.APERIODIC, Regime.PERIODIC, Regime.SYNCHRONISED]
    x, _ = systems.henon_bi(1000, 0.16, 0.16)
    assert len(np.unique(x.round(6))) < 100


def test_changes_compare_shared_cells_outside_synchrony():
    published = fake_cube("ulam", methods=["pi", "egc"], couplings=(0.0, 0.18, 0.4, 0.5))
    corrected = published.sel(method_name=["pi"], T=[1000], coupling=[0.0, 0.18, 0.4]) * -4
    corrected.value.loc[{"coupling": 0.18, "direction": "xy"}] = 1e6
    (row,) = changes({"ulam": published}, {"ulam": corrected}).tidy.itertuples()
    assert (row.method, row.T, row.same_sign) == ("pi", 1000, 0)
    assert row.corrected == pytest.approx(4 * row.published)
    assert row.largest_change < 5


def test_cubes_with_nothing_in_common_are_refused():
    cube = fake_cube("linear")
    with pytest.raises(ValueError, match="linear cubes share no run"):
        changes({"linear": cube.sel(run=[0])}, {"linear": cube.sel(run=[1])})


@pytest.mark.parametrize("experiment", LENGTHS)
def test_each_figure_names_both_sides(experiment, tmp_path):
    published = fake_cube(experiment, methods=["pi", "egc"])
    corrected = fake_cube(experiment, methods=["pi"], couplings=(0.0, 0.4), runs=2)
    figure = write_side_by_side(published, corrected, [tmp_path / "figure.png"])
    texts = [text.get_text() for text in figure.findobj(lambda item: hasattr(item, "get_text"))]
    shown = " ".join(texts).lower()
    assert all(word in shown for word in ("published", "corrected", "pi", "2 runs"))
    assert "egc" not in shown
