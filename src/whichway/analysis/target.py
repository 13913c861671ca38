"""All that is asked of one target: which sources tell about it, by each method, and how."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby, islice

import numpy as np

from whichway.analysis.effects import Effect, effect
from whichway.analysis.methods import LinkTest
from whichway.analysis.preparation import Prepared
from whichway.core.arrays import Array
from whichway.inference.conditional import Evidence, Question, regression_test
from whichway.inference.leastsquares import residual
from whichway.inference.nodes import CHANGE, Term
from whichway.inference.permutation import IndexTest
from whichway.inference.regression import Model
from whichway.inference.stages import fitted

# Beside the regression, which tries every delay, KSG tries the first few and the regression's best,
# on a limited number of rows. It is there for what is too rough for the regression's curves, so
# it spends its resolution on the source, and little on the target's state.
_KSG_STATE = 0.1
KSG_DELAYS, KSG_ROWS = 5, 20_000
# Innovations are winsorised at this many mean magnitudes: 3.2 standard deviations of a Gaussian.
_CLIP = 4
# A surrogate test stops when its corrected p is this many times alpha.
_HOPELESS = 4
# With fewer sources, batches save less time than they take to compile.
_SOURCES_FOR_A_BATCH, _SOURCES_AT_ONCE = 6, 32


@dataclass
class Examined:
    """What was found for one target. The mappings are by source, and `evidence` first by method.

    Attributes
    ----------
    innovations, winsorised
        What the model leaves of each sample, in its spread, and NaN where it has no row; and the
        same without its outliers.
    nonlinear
        Whether the target depends on its own past in a nonlinear way.
    fewer_rows
        The rows of a model that was too large to be fitted to all of them, or else 0.
    alone
        Roughly the p of each source if the others were ignored.
    curved
        The p of what a source's best term adds to its lines.
    without
        The innovations of the best model without the source.
    stand_ins
        For a source that clearly predicts, the others that took its place in that model.
    """

    evidence: dict[str, dict[int, Evidence]]
    innovations: Array
    winsorised: Array
    history: int = 0
    nonlinear: bool = False
    fewer_rows: int = 0
    alone: dict[int, float] = field(default_factory=dict)
    curved: dict[int, float] = field(default_factory=dict)
    without: dict[int, Array] = field(default_factory=dict)
    stand_ins: dict[int, set[int]] = field(default_factory=dict)
    effects: dict[int, Effect] = field(default_factory=dict)


def examine(
    data: Prepared,
    target: int,
    sources: Sequence[int],
    required: Collection[int],
    methods: Mapping[str, LinkTest],
    tests: int,
) -> Examined:
    """Select the target's parents among `sources`, and test each. There are `tests` in all."""
    background, settings = data.backgrounds[target], data.settings
    sample = data.sample(target) if background.testable else None
    if sample is None or not sample.enough:
        nothing = dict.fromkeys(sources, Evidence(note="too few complete rows"))
        left = background.surprises
        return Examined({name: dict(nothing) for name in methods}, left, left)
    own = range(1, settings.history + 1) if settings.history else data.own_delays
    delays = {target: own} | dict.fromkeys(data.conditions, data.own_delays)
    delays |= dict.fromkeys(sources, data.delays)
    response = data.timeline.vector(background.response)
    parents = fitted(sample, delays, response, data.conditions, required)
    model = parents.mean.model
    found = Examined(
        {}, _innovations(model), _innovations(model, winsorised=True),
        len(sample.past), parents.mean.bends(target),
    )  # fmt: skip
    if parents.sample.timeline is not sample.timeline:
        found.fewer_rows = len(model.design.rows)

    questions = [parents.question(source) for source in sources]
    clear, regressed = settings.alpha / tests / 10, {}
    for name, method in sorted(methods.items(), key=lambda item: item[1].index is not None):
        if method.index is None:
            test = partial(regression_test, history=settings.source_history or 1)
            regressed = found.evidence[name] = {one.source: test(one) for one in questions}
            continue
        limits = _HOPELESS * settings.alpha * method.share, clear * method.share
        index = IndexTest(method.index, method.options, settings.surrogates, *limits)
        if method.beside_regression:
            index.most_rows, index.state_scale = KSG_ROWS, _KSG_STATE
            index.batched = len(sources) >= _SOURCES_FOR_A_BATCH
        # Questions about sources that were not selected share one model, so they come together.
        asked = {
            one.source: (one, *_delays(index, method, one, regressed.get(one.source), clear))
            for one in questions
        }
        spare = [source for source in asked if not parents.mean.terms_of(source)]
        answered = found.evidence[name] = {}
        for _, alike in groupby(spare, key=lambda source: id(asked[source][0].conditions)):
            while some := list(islice(alike, _SOURCES_AT_ONCE)):
                index.run_ahead([asked[source][:2] for source in some])
                answered |= {source: index(*asked[source]) for source in some}
        answered |= {source: index(*asked[source]) for source in asked if source not in answered}

    for question in questions:
        source, channels = question.source, parents.dictionary.channels
        found.alone[source] = float(
            np.exp(parents.alone.offers.scores[channels == question.probe].min())
        )
        if others := question.stand_ins(clear):
            found.stand_ins[source] = others
        answers = [by_source[source] for by_source in found.evidence.values()]
        best = min(answers, key=lambda one: np.nan_to_num(one.p, nan=2))
        if best.delay and (best.p <= settings.alpha or source in required):
            regression = regressed.get(source)
            best = regression if regression and regression.p <= settings.alpha else best
            found.effects[source] = effect(data, question, best)
            found.curved[source] = _curved_p(question)
            found.without[source] = _innovations(question.mean.model)
    return found


def _delays(
    test: IndexTest, method: LinkTest, question: Question, regressed: Evidence | None, clear: float
) -> tuple[list[int], bool]:
    """The delays for an index to try, and whether the link is known already."""
    if "delay" in test.index.fixed:
        return [test.index.fixed["delay"]], False
    if not method.beside_regression or regressed is None or not regressed.delay:
        return question.delays.tolist(), False
    known, delays = regressed.p < clear, question.delays[:KSG_DELAYS].tolist()
    # A delay that the regression picked by chance would be one more search to correct for.
    return list(dict.fromkeys(delays + [regressed.delay] * known)), known


def _innovations(model: Model, winsorised: bool = False) -> Array:
    design, left = model.design, model.left[0]
    if winsorised:
        # Clipping skewed errors gives them a mean that follows the conditions, which goes again.
        reach = _CLIP * abs(left).sum() / len(design.rows)
        left = residual(left.clip(-reach, reach), design.basis, model.basis)
    timeline, out = design.timeline, np.full(design.timeline.length, np.nan)
    out[timeline.samples] = np.where(design.sample.weights > 0, left, np.nan)[timeline.places]
    return out / (np.nanstd(out) or 1)


def _curved_p(question: Question) -> float:
    p, term = question.in_mean
    if term is None or term.linear:
        return 1.0
    null = question.mean
    lines = [Term((node,), CHANGE) for node in term.nodes]
    return max(p, null.model.plus(*lines).p([term]) / np.exp(null.dictionary.log_share(term)))
