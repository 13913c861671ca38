"""The terms that may predict a target, and each one's share of its source's error rate.

A source's p-value is the least, over its terms, of a term's p over that term's share: a weighted
Bonferroni correction. Shares are fixed beforehand, so they can cost power but never validity.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from whichway.core.arrays import Array
from whichway.core.kernels.lagged import log_tail
from whichway.inference.nodes import (
    CHANGE,
    CLIP,
    CURVE,
    LINE,
    PARABOLA,
    VARYING,
    WAVE,
    Node,
    Term,
    Timeline,
)
from whichway.inference.regression import Model

# Most links are roughly linear, so the line has the most. These and the next two add up to 1.
SHARES = {LINE: 0.58, CHANGE: 0.06, PARABOLA: 0.08, CURVE: 0.09, WAVE: 0.01}
LINEAR_SHARES = {LINE: 0.9, CHANGE: 0.1}
_PRODUCT_SHARE, _VARYING_SHARE = 0.08, 0.1
NEAR = 10
"""Beyond this many of a series' delays the cosines are not tried, to save time."""
# Products are sought among this many nodes, which keeps the work in proportion to the series.
_POOL, _POOL_DELAYS = 50, 5
# So many products are screened exactly. Those of the model's own nodes rank as if they were
# so many times stronger, since the rough screen understates them most.
_SECOND_LOOKS, _INSIDE = 48, 30
# Products are formed for so many rows at a time, which stay in the processor's cache.
_STRETCH = 2048


class Proposal(NamedTuple):
    """A term, its share, and the log of roughly its p over that share."""

    score: float
    term: Term
    log_share: float
    response: int


def delay_shares(count: int) -> Array:
    """Short delays are the likelier, on any scale of time: the shares fall as 1 / rank."""
    shares = 1 / np.arange(1, count + 1)
    return shares / shares.sum()


class Dictionary:
    """The terms for `target`, made from `delays[series]`. Its own past is among them."""

    def __init__(
        self, timeline: Timeline, target: int, delays: Mapping[int, Sequence[int]]
    ) -> None:
        self.timeline, self.target, self.series = timeline, target, len(delays)
        self.curved = timeline.curved
        self.log_shares = np.full(WAVE + 1, -np.inf)
        for width, share in (SHARES if self.curved else LINEAR_SHARES).items():
            self.log_shares[width] = np.log(share)
        self.blocks: list[Term] = []
        priors, places = [], list[int]()
        near, far = (WAVE, PARABOLA) if self.curved else (CHANGE, CHANGE)
        for series, tried in delays.items():
            for channel in sorted(
                {series, series if series == target else timeline.probes[series]}
            ):
                self.blocks += [
                    Term((Node(int(channel), delay),), near if place < NEAR else far)
                    for place, delay in enumerate(tried)
                ]
                priors.append(np.log(delay_shares(len(tried))))
                places += range(len(tried))
        self.nodes = [block.nodes[0] for block in self.blocks]
        self.priors, self.places = np.concatenate(priors), np.array(places)
        self.channels = np.array([node.channel for node in self.nodes])
        self._prior = dict(zip(self.nodes, self.priors.tolist(), strict=True))

    def log_share(self, term: Term) -> float:
        """The log of a term's share of the error rate of a series that it involves."""
        first, *others = term.nodes
        if not others:
            return self._prior[first] + self.log_shares[term.width]
        if term.width > LINE:
            return self._prior[first] + np.log(_VARYING_SHARE)
        # Each further factor could have been any series. Triples share with pairs.
        choices = len(others) * np.log(self.series) + np.log(10 if others[1:] else 1 / 0.9)
        return sum(map(self._prior.__getitem__, term.nodes)) + np.log(_PRODUCT_SHARE) - choices

    def pool(self, model: Model) -> list[Node]:
        """The nodes whose products are tried: all near ones, or those that most move the spread.

        A factor of a product need not move the target's mean, but it must move its spread.
        """
        near = np.flatnonzero(self.places < _POOL_DELAYS)
        if len(near) > _POOL:
            design, magnitude = model.design, abs(model.left[:1])
            magnitude[:, design.rows] -= magnitude[:, design.rows].mean()
            columns = design.blocks[near, 3][:, None] + np.arange(PARABOLA)
            along = design.products(magnitude)[0, columns] ** 2 / (design.sizes[columns] + 1e-300)
            near = near[np.argsort(-along.sum(axis=1), kind="stable")[:_POOL]]
        return [self.nodes[k] for k in near]


class _Partners:
    """The two sides of the screen for products, on a stretch of a timeline.

    The factors are nodes and pairs of them. Their partners are the nodes, the target's state and 1.
    """

    def __init__(
        self, timeline: Timeline, nodes: list[Node], pairs: Sequence[Sequence[Node]], target: int
    ) -> None:
        self._lines = [timeline.values(node)[0] for node in nodes]
        self._pairs = np.array([[*map(nodes.index, pair)] for pair in pairs], int).reshape(-1, 2).T
        self._timeline, self._last = timeline, Node(target, 1)
        self._made: tuple[slice, Array, Array] | None = None

    def __call__(self, stretch: slice) -> tuple[Array, Array]:
        if self._made is None or self._made[0] != stretch:
            nodes = np.array([line[stretch] for line in self._lines]).clip(-CLIP, CLIP)
            state = self._timeline.state(self._last, stretch)
            self._made = (
                stretch,
                np.concatenate([nodes, nodes[self._pairs[0]] * nodes[self._pairs[1]]]),
                np.concatenate([nodes, state, np.ones_like(nodes[:1])]),
            )
        return self._made[1:]


class Offers:
    """What each term of a dictionary would roughly add to one model."""

    def __init__(self, dictionary: Dictionary, model: Model, pool: Sequence[Node]) -> None:
        self._dictionary, responses = dictionary, len(model.squares)
        self._singles = model.screen(dictionary.log_shares)
        self._cost = np.log(responses)
        self.scores = self._singles[0] - dictionary.priors + self._cost
        """For each node, the score of its best block."""
        self.log_ratios = self._singles[3]
        self._factors: list[tuple[Node, ...]] = []
        if dictionary.curved:
            self._screen_products(model, pool)

    def _screen_products(self, model: Model, pool: Sequence[Node]) -> None:
        """Score tests that ignore the model's overlap with the product, and so understate it."""
        dictionary, design = self._dictionary, model.design
        used = dict.fromkeys(node for term in model.terms for node in term.nodes).keys()
        nodes = dict.fromkeys([*pool, *used])
        pairs = [term.nodes for term in model.terms if len(term.nodes) == 2 and term.width == LINE]
        self._factors = [*((node,) for node in nodes), *pairs]
        stretches = [slice(at, at + _STRETCH) for at in range(0, design.timeline.size, _STRETCH)]
        partners_of = _Partners(design.timeline, list(nodes), pairs, dictionary.target)
        weights = design.sample.weights
        scaled = model.left * np.sqrt(model.free / model.squares)[:, None]
        sizes, sums = np.array(1e-300), np.array(0.0)
        for stretch in stretches:
            factors, partners = partners_of(stretch)
            factors = factors * weights[stretch]
            sizes = sizes + factors**2 @ (partners**2).T
            sums = sums + np.array([factors * left @ partners.T for left in scaled[:, stretch]])
        chi = sums**2 / sizes
        self._plain, self._varying = (
            chi[..., : len(nodes)],
            chi[:, : len(nodes), len(nodes) :].sum(2),
        )
        self._plain *= np.tri(len(factors), len(nodes), -1, bool)
        # Products of the model's own nodes overlap it most. They and the leaders get a second look.
        inside = np.array([{*one} <= used for one in self._factors])
        rank = self._plain.max(axis=0) * (1 + _INSIDE * (inside[:, None] & inside[: len(nodes)]))
        count = min(_SECOND_LOOKS, int(np.count_nonzero(rank)))
        i, j = np.unravel_index(
            np.argpartition(rank, -count, axis=None)[rank.size - count :], rank.shape
        )
        along = np.array(0.0)
        for stretch in stretches:
            factors, partners = partners_of(stretch)
            products = factors[i] * partners[j] * weights[stretch]
            along = along + np.concatenate([one[:, stretch] @ products.T for one in model.bases])
        kept = np.maximum(1 - np.square(along).sum(axis=0) / sizes[i, j], 1e-9)
        share = np.minimum(self._plain[:, i, j] / kept / model.free, 1 - 1e-12)
        self._plain[:, i, j] = -model.free * np.log1p(-share)
        priors = np.array([sum(dictionary._prior[n] for n in one) for one in self._factors])
        priors[len(nodes) :] -= np.log(10 * dictionary.series)
        self._priors = priors
        self._members = np.array([(one[0].channel, one[-1].channel) for one in self._factors])

    def best(self, log_bars: Array, needed: int | None = None, most: int = 4) -> list[Proposal]:
        """The most promising terms first, each judged against the lowest bar among its channels.

        A channel whose bar is −∞ is left out. Every term involves the channel `needed`, if given.
        """
        dictionary = self._dictionary
        allowed = dictionary.channels == needed if needed is not None else True
        excess = np.where(allowed, self.scores - log_bars[dictionary.channels], np.inf)
        found = []
        for k in np.argsort(excess, kind="stable")[:most].tolist():
            if excess[k] < np.inf:
                term = Term((dictionary.nodes[k],), int(self._singles[1, k]))
                share = dictionary.log_share(term) - self._cost
                found.append(Proposal(self.scores[k], term, share, int(self._singles[2, k])))
        if self._factors:
            found += self._products(log_bars, needed)
        return sorted(found, key=lambda one: one.score - bar(one.term, log_bars))

    def _products(self, log_bars: Array, needed: int | None) -> Iterator[Proposal]:
        dictionary, count = self._dictionary, self._plain.shape[2]
        bars = log_bars[self._members].min(axis=1)
        wanted = (self._members == needed).any(axis=1) | (needed is None)
        worth = (
            self._priors[:, None] + self._priors[:count] + np.minimum(bars[:, None], bars[:count])
        )
        worth = np.where(wanted[:, None] | wanted[:count], self._plain / 2 + worth, -np.inf)
        varying = self._varying / 2 + np.where(wanted, self._priors + bars, -np.inf)[:count]
        for _ in range(2):
            place = response, i, j = np.unravel_index(worth.argmax(), worth.shape)
            if worth[place] > -np.inf and self._plain[place]:
                term = Term(tuple(sorted((*self._factors[i], *self._factors[j]))))
                yield self._proposal(term, self._plain[place], int(response))
            worth[place] = -np.inf
        response, i = np.unravel_index(varying.argmax(), varying.shape)
        if varying[response, i] > -np.inf:
            term = Term((*self._factors[i], Node(dictionary.target, 1)), VARYING)
            yield self._proposal(term, self._varying[response, i], int(response))

    def _proposal(self, term: Term, chi: float, response: int) -> Proposal:
        share = self._dictionary.log_share(term) - self._cost
        return Proposal(log_tail(chi, term.width) - share, term, share, response)


def bar(term: Term, log_bars: Array) -> float:
    """The log of the corrected p that a term must beat: the strictest of its channels'."""
    return min(log_bars[node.channel] for node in term.nodes)
