"""The graph and the matrix."""

import io
from itertools import combinations, permutations

import matplotlib
import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from toy_networks import analysed_food_web, analysed_sixty, simulate

import whichway as ww
from whichway.analysis import drawing
from whichway.analysis.drawing.layout import positions
from whichway.analysis.drawing.routes import Routes
from whichway.analysis.drawing.scene import COLOURS, Edge, Scene

BOX = np.array([30.0, 22.0])


@pytest.fixture(autouse=True)
def no_window():
    matplotlib.use("agg")
    yield
    pyplot.close("all")


def laid_out(count, ways):
    links = [Edge(*way, 1, 1, 1.0) for way in ways]
    return positions(Scene([""] * count, set(), links, [], 1, ""), np.tile(BOX, (count, 1)))


def texts(figure):
    return {text.get_text(): text for text in figure.axes[0].texts}


def shapes(figure):
    return [patch for patch in figure.axes[0].patches if isinstance(patch, PathPatch)]


def test_a_river_flows_from_left_to_right_in_any_order_of_columns():
    ways = [(4, 2), (0, 2), (2, 5), (3, 5), (5, 1)]
    x = laid_out(6, ways)[:, 0]
    assert all(x[source] < x[target] for source, target in ways)
    assert x[3] == x[2]


def test_a_ring_goes_round_a_circle_in_order():
    ring = [0, 3, 1, 4, 2]
    ways = list(zip(ring, np.roll(ring, 1).tolist(), strict=True))
    centres = laid_out(5, ways)
    assert np.ptp(np.hypot(*centres.T)) < 1e-6
    lengths = [np.hypot(*(centres[a] - centres[b])) for a, b in ways]
    assert max(lengths) == pytest.approx(
        min(np.hypot(*(a - b)) for a, b in combinations(centres, 2))
    )


@pytest.mark.parametrize("seed", range(12))
def test_no_box_is_covered_by_another(seed):
    random, count = np.random.default_rng(seed), 3 + seed
    ways = random.permutation(list(permutations(range(count), 2)))[: random.integers(2 * count)]
    for a, b in combinations(laid_out(count, ways.tolist()), 2):
        assert (np.abs(a - b) > BOX).any()


def test_curves_go_round_boxes_and_keep_apart():
    centres = np.array([[0.0, 0], [80, 0], [160, 0]])
    routes = Routes(centres, np.tile(BOX, (3, 1)))
    assert (np.abs(routes.add(0, 2) - centres[1]) > BOX / 2).any(1).all()
    there, back, level = routes.add(1, 2, True), routes.add(2, 1, True), routes.add(1, 2)
    heights = sorted(curve[len(curve) // 2, 1] for curve in (there, back, level))
    assert np.diff(heights).min() > 6


def test_the_graph_shows_sign_strength_delay_and_same_step():
    analysis = analysed_food_web()
    figure = analysis.plot()
    at = {name: np.array(text.get_position()) for name, text in texts(figure).items()}

    def nearest(point):
        return min(analysis.names, key=lambda name: np.hypot(*(at[name] - point)))

    lines = {
        (nearest(line.get_xydata()[0]), nearest(line.get_xydata()[-1])): line
        for line in figure.axes[0].lines[::-1]
    }
    assert lines["rain", "cloud"].is_dashed()
    rows = analysis.network.query("link").sort_values("strength")
    shafts = [lines[way] for way in zip(rows["source"], rows["target"], strict=True)]
    assert [line.get_color() for line in shafts] == [COLOURS[sign] for sign in rows["sign"]]
    assert (np.diff([line.get_linewidth() for line in shafts]) > 0).all()
    assert np.hypot(*(lines["lynx", "hares"].get_xydata() - at["3"]).T).min() < 1
    heads = shapes(figure)[:4]
    (hollow,) = (head for head in heads if to_hex(head.get_facecolor()) == "#ffffff")
    assert nearest(hollow.get_path().vertices[1]) == "hares"


def test_many_series_make_a_matrix_with_sources_down_the_side():
    figure = analysed_sixty().plot()
    labels = {(text.get_text(), text.get_rotation()): text for text in figure.axes[0].texts}
    columns = np.array([labels[f"s{i}", 90].get_position()[0] for i in range(60)])
    rows = np.array([labels[f"s{i}", 0].get_position()[1] for i in range(60)])
    marks = shapes(figure)[0].get_path().vertices.reshape(-1, 4, 2)[:, :3].mean(1)
    found = {(f"s{abs(rows - y).argmin()}", f"s{abs(columns - x).argmin()}") for x, y in marks}
    assert found == set(analysed_sixty().links)


@pytest.mark.parametrize("kind", ["graph", "matrix"])
@pytest.mark.parametrize("own_axes", [False, True])
def test_names_are_plain_text_that_is_neither_clipped_nor_covered(kind, own_axes):
    names = [r"$\frac{$", "W" * 90, "Sea surface temperature anomaly (°C)", "_a\nb\x1b"]
    data = simulate([(names[0], name, 1, 0.6) for name in names[1:]])
    ax = Figure((3, 2), dpi=300).add_subplot() if own_axes else None
    figure = ww.analyse(data, nonlinear=False).plot(ax, kind=kind)
    assert not own_axes or figure is ax.figure
    figure.savefig(io.BytesIO(), format="png")
    assert names[0] in texts(figure)
    boxes = [text.get_window_extent() for text in figure.axes[0].texts]
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert not any(a.padded(-1).overlaps(b.padded(-1)) for a, b in combinations(boxes, 2))


def test_no_links_is_said():
    analysis = ww.analyse(simulate([], "abc"), nonlinear=False, alpha=0.001)
    assert {"a", "b", "c", "No link was found"} == set(texts(analysis.plot()))


def test_an_unknown_kind_is_refused():
    with pytest.raises(ValueError, match="'graph' or 'matrix'"):
        drawing.draw(analysed_food_web(), kind="chord")
