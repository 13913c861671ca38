"""The conditional test's parts, against plain implementations and known distributions."""

import numpy as np
import pytest
from scipy import stats
from scipy.signal import lfilter

from whichway.core.kernels.lagged import log_tail
from whichway.inference.design import Design, Sample
from whichway.inference.leastsquares import leverages, orthonormal, residual, robust_p
from whichway.inference.nodes import CURVE, LINE, WAVE, Node, Term, Timeline, fading_sum
from whichway.inference.panel import Deviations, Lagging, from_future
from whichway.inference.pvalues import false_discovery
from whichway.inference.regression import Model
from whichway.inference.saddlepoint import saddlepoint_p
from whichway.inference.symmetry import asymmetry

NODES = [Node(channel, delay) for channel in range(3) for delay in (1, 2, 5)]


def squares(response, *columns):
    design = np.concatenate(columns).T
    return np.square(response - design @ np.linalg.lstsq(design, response)[0]).sum()


@pytest.fixture(params=range(3))
def design(request):
    random = np.random.default_rng(request.param)
    series = random.normal(size=(3, 1500))
    series[2] = series[2] > 0
    series[random.random(series.shape) < 0.05] = np.nan
    timeline = Timeline(series, np.array([400, 1500]), 5, True, {})
    weights = timeline.vector(random.random(1500) * (random.random(1500) < 0.8))
    sample = Sample(timeline, 0, weights, np.ones((1, timeline.size)), timeline.values(Node(0, 1)))
    responses = timeline.vector(random.normal(size=(1, 1500))) + timeline.values(Node(1, 2)) ** 2
    return Design(sample, responses, [Term((node,), WAVE) for node in NODES])


@pytest.mark.parametrize("width", [LINE, CURVE])
def test_the_screen_gives_what_least_squares_would(design, width):
    terms = [Term((NODES[4],), CURVE), Term((NODES[1], NODES[3])), Term((NODES[5],))]
    model = Model.empty(design).plus(terms[0]).plus(*terms[1:]).only([False, True, True])
    sample, shares = design.sample, np.where(np.arange(WAVE + 1) == width, 0, -np.inf)
    response = design.responses[0] * sample.weights
    given = [
        np.concatenate([sample.clock, sample.past]) * sample.weights,
        design.columns(terms[1:]),
    ]
    before = squares(response, *given)
    after = [squares(response, *given, design.columns([Term((node,), width)])) for node in NODES]
    np.testing.assert_allclose(model.screen(shares)[3], np.log(before / after), atol=1e-9)
    alone = squares(response, given[0], design.columns(terms[2:]))
    assert model.contributions[0, 0] == pytest.approx(model.free * np.log(alone / before), abs=1e-5)


def test_a_node_never_holds_a_later_sample_or_one_of_another_trial():
    values = np.array([[1, 2, np.nan, 4, np.nan, 6, 7, 8.0]])
    timeline = Timeline(values, np.array([4, 8]), 2, False, {})
    node = timeline.values(Node(0, 1))[0, timeline.places]
    mean = np.nanmean(values)
    assert node * np.nanstd(values) + mean == pytest.approx([1, 1, 2, 2, mean, mean, 6, 7])
    assert timeline.seen(Node(0, 1))[timeline.places].tolist() == [0, 1, 1, 0, 0, 0, 1, 1]


def test_a_fading_sum_starts_again_in_each_trial():
    values = np.random.default_rng(0).normal(size=(2, 70))
    found = fading_sum(values.ravel(), 0.9, np.tile(np.arange(70), 2))
    np.testing.assert_allclose(found, lfilter([1], [1, -0.9], values).ravel())


def p_of(columns, response):
    basis = orthonormal(np.ones((1, len(response))))
    added, left = orthonormal(columns, basis), residual(response, basis)
    return robust_p(added, left, len(response) - 1, leverages(basis))


def test_with_a_constant_spread_the_test_is_nearly_students():
    x, e = np.random.default_rng(0).normal(size=(2, 5000))
    exact = stats.linregress(x, e + 0.04 * x).pvalue
    assert exact <= p_of(x[None], e + 0.04 * x) * (1 + 1e-9) < 2 * exact < 0.05


@pytest.mark.parametrize("width", [1, 4])
def test_a_shared_spread_fools_the_f_test_and_not_ours(width):
    random, spread = np.random.default_rng(0), np.exp(1.5 * np.sin(np.arange(400) / 9))
    draws = spread * random.normal(size=(1000, width + 1, 400))
    assert np.mean([stats.linregress(one[0], one[1]).pvalue < 0.05 for one in draws]) > 0.12
    assert 0.02 < np.mean([p_of(one[1:], one[0]) < 0.05 for one in draws]) < 0.065


@pytest.mark.parametrize("df", [1, 3, 10])
def test_the_tail_that_ranks_terms_is_near_the_true_one(df):
    for chi in (3 * df + 3, 60, 600):
        assert log_tail(chi, df) == pytest.approx(stats.chi2.logsf(chi, df), abs=0.1)


@pytest.mark.parametrize("shared", [3, 6, 12])
def test_the_saddlepoint_errs_on_the_safe_side_of_the_hypergeometric_tail(shared):
    x, y = np.zeros((2, 1000))
    x[:30], y[30 - shared : 60 - shared] = 1, 1
    exact = stats.hypergeom.sf(shared - 1, 1000, 30, 30)
    assert exact < saddlepoint_p(x - x.mean(), y) < 2 * exact**0.55


def test_forward_deviations_keep_white_noise_white():
    turn = from_future(np.eye(6), np.repeat([0, 1], 3))
    np.testing.assert_allclose(turn.T @ turn, np.diag([1, 1, 0, 1, 1, 0]), atol=1e-12)


def test_short_trials_leave_no_bias_towards_the_driven_series():
    random = np.random.default_rng(0)
    x = lfilter([1], [1, -0.6], random.normal(size=(2000, 30)))
    y = lfilter([0, 1], [1, -0.6], x)
    x, y = (one[:, -7:] + random.normal(0, 3, (2000, 1)) for one in (x, y))
    trials, past = np.repeat(np.arange(2000), 6), np.array([x[:, :-1].ravel(), y[:, :-1].ravel()])
    fit = Deviations(x[:, 1:].ravel(), past[:0], Lagging(past[:1], past[:1] / 10), trials)
    assert robust_p(*fit.tested(Lagging(past[1:], past[1:] / 10)), fit.free, 0.0) > 0.01
    within = [
        (one - one.mean(axis=1, keepdims=True)).ravel() for one in (x[:, 1:], x[:, :-1], y[:, :-1])
    ]
    basis = orthonormal(within[1][None])
    assert (
        robust_p(orthonormal(within[2][None], basis), residual(within[0], basis), 1e4, 0.0) < 1e-9
    )


def test_mixtures_are_symmetric_and_a_link_is_not():
    random, found = np.random.default_rng(0), []
    for _ in range(300):
        a, b = random.normal(size=(2, 500))
        sources = np.array([lfilter([1], [1, -1.2, 0.7], a), lfilter([1], [1, -0.5], b)])
        found.append(asymmetry([[1, 0.5], [0.2, 1]] @ sources, np.ones(500), 1, True))
    assert np.mean(np.array(found) < 0.05) < 0.075
    assert asymmetry(np.array([a, a + b + np.roll(a, 1)]), np.ones(500), 1, True) < 1e-6


def test_the_false_discovery_correction_is_two_passes_of_benjamini_and_hochberg():
    p = np.random.default_rng(0).random(200) ** 4
    level = 0.05 / 1.05
    first = (stats.false_discovery_control(p) <= level).sum()
    second = stats.false_discovery_control(p) <= level * 200 / (200 - first)
    np.testing.assert_array_equal(false_discovery(p, 0.05) <= 0.05, second)
    assert second.sum() > first
