"""The delay, shape, sign and size of one link."""

from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from whichway.analysis.onset import onset
from whichway.analysis.preparation import Prepared
from whichway.core.arrays import Array
from whichway.inference.conditional import Evidence, Question
from whichway.inference.leastsquares import f_test
from whichway.inference.nodes import CHANGE, CURVE, LINE, Node, Term, ranks
from whichway.inference.regression import Model

Form: TypeAlias = Literal["linear", "curved", "interaction", "distribution"]

# A link is called curved at this level.
_CURVED_LEVEL = 0.01
# A curve is monotone unless it turns back by this many standard errors, allowing for the search.
_TURN = 4.0
# Enough bins to show a curve, with enough rows for each one's error.
_MOST_BINS, _ROWS_PER_BIN = 20, 15


class Profile(NamedTuple):
    """The target against the source, in bins of the source, with all else allowed for.

    `mean` and its standard `error` are measured from the overall mean. `spread` is the standard
    deviation in each bin.
    """

    source: Array
    mean: Array
    error: Array
    spread: Array


class Effect(NamedTuple):
    """`slope` is the target's change for a unit of the source, with a 95% interval.

    They are NaN, and `sign` is 0, unless the link is monotone. `delay` is in kept rows.
    """

    delay: int
    form: Form
    sign: int
    slope: float
    low: float
    high: float
    profile: Profile


def effect(data: Prepared, question: Question, evidence: Evidence) -> Effect:
    """Describe the link that `evidence` speaks for."""
    from scipy.special import stdtrit  # Slow to import.

    parents, source = question.parents, question.source
    model, terms = parents.mean.model, parents.mean.terms_of(source)
    in_mean = bool(terms) or evidence.in_mean
    delay, model = onset(question) if terms else (evidence.delay, model)
    node = Node(source, delay)
    single = [term for term in model.terms if term.nodes == (node,)]
    joint = [term for term in model.terms if node in term.nodes and term not in single]
    # A varying slope holds the node's line too.
    rest = model.only(
        [term not in single and not (term in joint and term.width > LINE) for term in model.terms]
    )
    scales = data.scale(source), data.scale(parents.target)
    profile = _profile(data, rest, node, scales[1])
    # A change holds the sample before it, and the slope is that for this one alone.
    before = any(
        term.width > LINE and data.timeline.count(Term((node,), CHANGE)) > LINE for term in single
    )
    slope = (rest.plus(Term((Node(source, delay + 1),))) if before else rest).slope(node)

    form: Form = "distribution"
    if in_mean:
        curved = any(not term.linear for term in single) and _bends(rest, node)
        form = "curved" if curved else "interaction" if joint and not single else "linear"
    reach = stdtrit(slope.df, 0.975) * slope.error
    sign = int(np.sign(np.nan_to_num(slope.value)))
    if form != "linear":
        monotone = in_mean and abs(slope.value) > reach and not _turns(profile, sign)
        if form == "interaction":
            # A plain product has no slope of its own. One that varies may keep its sign.
            varies = any(term.width > LINE for term in joint)
            monotone = monotone and varies and not _changes_sign(rest, node, parents.target, sign)
        sign *= bool(monotone)
    interval = (slope.value + reach * np.array([0, -1, 1])) * (scales[1] / scales[0])
    value, low, high = interval.tolist() if sign else [np.nan] * 3
    return Effect(delay, form, sign, value, low, high, profile)


def _bends(rest: Model, node: Node) -> bool:
    line, curve = (rest.log_ratio([Term((node,), width)]) for width in (CHANGE, CURVE))
    return bool(
        f_test(np.expm1(curve - line), 1.0, CURVE - CHANGE, rest.free - CHANGE) < _CURVED_LEVEL
    )


def _turns(profile: Profile, sign: int) -> bool:
    """Whether a later bin lies clearly below an earlier one, for a curve that should rise."""
    drops = (
        sign
        * (profile.mean[:, None] - profile.mean)
        / np.hypot(profile.error[:, None], profile.error)
    )
    return bool(np.triu(drops).max() > _TURN)


def _changes_sign(rest: Model, node: Node, target: int, sign: int) -> bool:
    """Whether the slope is clearly reversed in some third of the target's last values."""
    design, timeline = rest.design, rest.design.timeline
    thirds = (3 * ranks(timeline.values(Node(target, 1))[0, design.rows])).astype(int)
    scores = (rest.beyond(design.columns([Term((node,))])) * rest.left[0])[0, design.rows]
    sums, squares = np.bincount(thirds, scores), np.bincount(thirds, scores**2)
    return bool((sign * sums < -2 * np.sqrt(squares)).any())


def _profile(data: Prepared, rest: Model, node: Node, scale: float) -> Profile:
    design, timeline = rest.design, rest.design.timeline
    rows = design.rows[timeline.seen(node)[design.rows]]
    rows = rows if len(rows) else design.rows
    # The partial residual: what the full model leaves, with the node's own line put back.
    line = design.columns([Term((node,))])[0]
    added = rest.beyond(line[None])
    along = added @ rest.left[0]
    left = rest.left[0] + along @ (line / (added @ line)[:, None] - added)
    left = left[rows] / design.sample.weights[rows]
    samples = timeline.samples[np.searchsorted(timeline.places, np.maximum(rows - node.delay, 0))]
    values = np.nan_to_num(
        data.raw[node.channel][samples], nan=float(np.nanmean(data.raw[node.channel]))
    )
    count = np.clip(len(rows) // _ROWS_PER_BIN, 2, _MOST_BINS)
    bins = np.unique((ranks(values) * count).astype(int), return_inverse=True)[1]
    sizes = np.bincount(bins)
    means = np.bincount(bins, left) / sizes
    spreads = np.sqrt(np.bincount(bins, (left - means[bins]) ** 2) / np.maximum(sizes - 1, 1))
    errors = np.where(sizes > 2, spreads, left.std()) / np.sqrt(sizes) + 1e-12
    return Profile(
        np.bincount(bins, values) / sizes,
        *(scale * np.array([means - left.mean(), errors, spreads])),
    )
