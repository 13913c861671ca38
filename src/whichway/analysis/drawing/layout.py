"""Where the series go: in layers if the links mostly flow one way, and otherwise on a circle."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from whichway.analysis.drawing.scene import Scene
from whichway.core.arrays import Array

Pairs = Sequence[tuple[int, int]]

# Layers serve if at most this share of the linked pairs runs against them, and lines are few.
_MOST_BACKWARD, _MOST_PAIRS_PER_NODE = 0.15, 2
# In points: the least gap between layers, within one, and the shape of page that is aimed at.
_ALONG, _ACROSS, _PAGE = 48, 34, np.array([480, 340])
_STARTS, _MOST_UNTANGLED = 4, 24


def positions(scene: Scene, sizes: Array) -> Array:
    """The centre of each series' box, given the boxes' widths and heights."""
    flow: list[tuple[int, int]] = []
    for link in scene.links:
        # Of two opposite links, the stronger comes first and sets the direction.
        if (link.target, link.source) not in flow:
            flow.append((link.source, link.target))
    pairs = sorted({(min(pair), max(pair)) for pair in [*flow, *scene.same_step]})
    joined = sorted({node for pair in pairs for node in pair})
    centres = np.zeros((len(sizes), 2))
    if joined:
        flow, pairs = ([(joined.index(a), joined.index(b)) for a, b in p] for p in (flow, pairs))
        order = _flow_order(len(joined), flow)
        forward = [(a, b) for a, b in flow if order.index(a) < order.index(b)]
        sparse = len(pairs) <= _MOST_PAIRS_PER_NODE * len(joined)
        if flow and sparse and len(forward) >= (1 - _MOST_BACKWARD) * len(flow):
            centres[joined] = _layered(_layers(order, forward, pairs), pairs, sizes[joined])
        else:
            centres[joined] = _circular(order, pairs, sizes[joined])
    _shelve(centres, sizes, joined)
    return centres


def _flow_order(count: int, flow: Pairs) -> list[int]:
    """An order that few links run against (Eades, Lin and Smyth 1993)."""
    links = np.zeros((count, count), int)
    for pair in flow:
        links[pair] = 1
    left, first, last = list(range(count)), [], []
    while left:
        among = links[np.ix_(left, left)]
        out, into = among.sum(1), among.sum(0)
        if not into.all():
            first.append(left.pop(into.argmin()))
        elif not out.all():
            last.append(left.pop(out.argmin()))
        else:
            first.append(left.pop((out - into).argmax()))
    return first + last[::-1]


def _layers(order: list[int], forward: Pairs, pairs: Pairs) -> Array:
    layers = np.zeros(len(order), int)
    for node in order:
        layers[node] = max((layers[a] + 1 for a, b in forward if b == node), default=0)
    # A tributary starts just before it joins.
    for node in order[::-1]:
        layers[node] = min((layers[b] - 1 for a, b in forward if a == node), default=layers[node])
    linked = {node for pair in forward for node in pair}
    for pair in pairs:
        for node, partner in (pair, pair[::-1]):
            if node not in linked:
                layers[node] = layers[partner]
    return layers


def _layered(layers: Array, pairs: Pairs, sizes: Array) -> Array:
    # Half rows let a series sit between two of the next layer, and a spare row lets lines pass.
    rows = np.arange(2 * np.bincount(layers).max() + 1) / 2
    slots = np.array(list(product(range(layers.max() + 1), rows)))
    allowed = [np.flatnonzero(slots[:, 0] == layer) for layer in layers]
    start = np.array([own[2 * (layers[:i] == layers[i]).sum()] for i, own in enumerate(allowed)])
    across = slots[_untangled(slots, start, allowed, pairs), 1]
    choices = []
    for along, turn in ((0, [1, -1]), (1, [-1, 1])):
        depths = np.array(
            [sizes[layers == i, along].max(initial=0) for i in range(max(layers) + 1)]
        )
        pitch = sizes[:, 1 - along].max() + _ACROSS
        # Few layers are spread over the page, so that lines between them are not steep.
        spare = (_PAGE[along] - depths.sum()) / (len(depths) - 1)
        middles = np.cumsum(depths + np.clip(spare, _ALONG, 2 * _ALONG)) - depths / 2
        centres = np.stack([middles[layers], across * pitch], 1) * turn
        choices.append(centres[:, ::-1] if along else centres)
    # Left to right, unless that is too wide for a page and top to bottom fits better.
    return min(choices, key=lambda one: max(*(np.ptp(one, axis=0) + sizes.max(0)) / _PAGE, 1))


def _circular(order: list[int], pairs: Pairs, sizes: Array) -> Array:
    count = len(order)
    angles = np.pi - 2 * np.pi * np.arange(count) / count
    slots = np.stack([np.cos(angles), np.sin(angles)], 1) / (2 * np.sin(np.pi / count))
    unit = slots[_untangled(slots, np.argsort(order), [np.arange(count)] * count, pairs)]
    # The least radius at which every two boxes leave room for an arrow.
    a, b = np.triu_indices(count, 1)
    needed = ((sizes[a] + sizes[b]) / 2 + _ALONG) / (np.abs(unit[a] - unit[b]) + 1e-9)
    return unit * needed.min(1).max()


def _untangled(slots: Array, start: Array, allowed: list[Array], pairs: Pairs) -> Array:
    """Each node's slot, by moves and swaps that lower `_tangle`, from a few seeded starts."""
    if len(start) > _MOST_UNTANGLED:
        return start
    ends, random, found = np.array(pairs), np.random.default_rng(0), []

    def moved(places: Array, node: int, slot: int) -> Array:
        after = np.where(places == slot, places[node], places)
        after[node] = slot
        return after

    for _ in range(_STARTS):
        places, least, before = start, np.inf, None
        while least != before:
            before = least
            for node, own in enumerate(allowed):
                trials = np.array([places, *(moved(places, node, slot) for slot in own)])
                costs = _tangle(slots[trials] @ [1, 1j], ends).round(6)
                places, least = trials[costs.argmin()], costs.min()
        found.append((least, places))
        for node, own in enumerate(allowed):
            start = moved(start, node, random.choice(own))
    return min(found, key=lambda one: one[0])[1]


def _tangle(points: Array, ends: Array) -> Array:
    """For each row of complex points: crossings, lines through nodes, crowding and length."""
    starts = points[:, ends[:, 0]]
    lines = points[:, ends[:, 1]] - starts
    # Every node as each line sees it: the line runs from 0 to 1.
    seen = (points[:, None] - starts[..., None]) / lines[..., None]
    aside = seen.imag * np.abs(lines)[..., None]
    through = (np.abs(aside) < 0.3) & (np.abs(seen.real - 0.5) < 0.49)
    parted = aside[..., ends[:, 0]] * aside[..., ends[:, 1]] < -1e-9
    crossings = parted & parted.swapaxes(1, 2)
    crowded = np.abs(points[:, None] - points[..., None]) < 0.99
    counts = [one.sum((1, 2)) for one in (crossings, through, crowded)]
    return np.dot([0.5, 1.5, 1000], counts) + 0.1 * (np.abs(lines) ** 2).sum(1)


def _shelve(centres: Array, sizes: Array, joined: list[int]) -> None:
    """Put the series that touch no other in rows under the rest."""
    alone = [node for node in range(len(sizes)) if node not in joined]
    if not alone:
        return
    low = (centres - sizes / 2)[joined or alone].min(0)
    high = (centres + sizes / 2)[joined or alone].max(0)
    pitch = sizes[alone].max(0) + 14
    per_row = max(1, int(max(high[0] - low[0], _PAGE[0] * 0.6) // pitch[0]))
    for row, first in enumerate(range(0, len(alone), per_row)):
        nodes = alone[first : first + per_row]
        offsets = np.arange(len(nodes)) - (len(nodes) - 1) / 2
        centres[nodes, 0] = (low[0] + high[0]) / 2 + offsets * pitch[0]
        centres[nodes, 1] = low[1] - _ACROSS / 2 - (row + 0.5) * pitch[1]
