"""Seeded random cases against the definition, counted with tuples."""

import math
from collections import Counter

import numpy as np
import pytest

import whichway as ww


def transitions(series, pasts):
    """Each complete transition: (trial, t), the next state, what is given, the source's past."""
    back = max(history + lag - 1 for history, lag in pasts)
    rows, dropped = [], 0
    for trial, parts in enumerate(zip(*series, strict=True)):
        parts = [part.tolist() for part in parts]
        for t in range(back, len(parts[0])):
            source, *given = (
                tuple(part[t - lag - i] for i in range(history))
                for part, (history, lag) in zip(parts, pasts, strict=True)
            )
            if any(map(math.isnan, sum(given, (parts[1][t], *source)))):
                dropped += 1
            else:
                rows.append(((trial, t), parts[1][t], sum(given, ()), source))
    return rows, dropped


def local_values(rows):
    full, known = Counter(row[1:] for row in rows), Counter(row[2] for row in rows)
    joint, outcome = Counter(row[2:] for row in rows), Counter(row[1:3] for row in rows)
    return [math.log2(full[r[1:]] / joint[r[2:]] / (outcome[r[1:3]] / known[r[2]])) for r in rows]


def mean(values):
    return math.fsum(values) / len(values)


def case(seed):
    """Sticky series, so that long histories recur; every way of counting gets some cases."""
    random = np.random.default_rng(seed)
    lengths = random.integers(60, random.choice([70, 400, 2500]), size=random.integers(1, 4))
    count, longest = 2 + seed % 3, random.choice([1, 2, 3, 12])
    most, gaps = random.choice([2, 3, 6, 12, 400]), random.choice([0, 0, 0.01])

    def draw(length, states, change):
        moves = random.integers(states, size=length) * (random.random(length) < change)
        return np.where(random.random(length) < gaps, np.nan, moves.cumsum() % states - 1)

    kinds = [(random.integers(2, most + 1), random.choice([0.1, 1])) for _ in range(count)]
    series = [[draw(length, *kind) for length in lengths] for kind in kinds]
    pasts = [(random.integers(1, longest + 1), random.integers(1, 4)) for _ in range(count)]
    pasts[1] = pasts[1][0], 1
    options = dict(zip(("source_history", "source_lag"), pasts[0], strict=True))
    options["target_history"] = pasts[1][0]
    if count > 2:
        options["condition"] = dict(zip("uv", series[2:], strict=False))
        for place, name in enumerate(("condition_history", "condition_lag")):
            options[name] = {key: past[place] for key, past in zip("uv", pasts[2:], strict=False)}
    return series, pasts, options


@pytest.mark.parametrize("seed", range(120))
def test_estimate_local_values_histories_and_support(seed):
    series, pasts, options = case(seed)
    found = ww.discrete.transfer_entropy(*series[:2], **options)
    rows, dropped = transitions(series, pasts)
    local = local_values(rows)
    assert found.bits == pytest.approx(mean(local), abs=1e-12)

    frame = found.local_frame()
    np.testing.assert_allclose(frame.pop("bits"), local, rtol=0, atol=1e-12)
    k = pasts[1][0]
    expected = [[*at, y, *given[:k], *x, *given[k:]] for at, y, given, x in rows]
    assert frame.to_numpy().tolist() == expected

    counts = list(Counter(row[2:] for row in rows).values())
    states = [len({v for part in one for v in part.tolist() if v == v}) for one in series]
    assert found.support == ww.discrete.Support(
        len(rows),
        dropped,
        *states[:2],
        tuple(states[2:]),
        len({row[2][:k] for row in rows}),
        len(counts),
        min(counts),
        max(counts),
        counts.count(1) / len(counts),
    )


def shifted(series, pasts, shift):
    """The transitions, after the source's complete pasts roll among the times that have one."""
    if not any(np.isnan(part).any() for part in series[0]):
        return transitions([[np.roll(part, shift) for part in series[0]], *series[1:]], pasts)[0]
    (history, lag), moved = pasts[0], {}
    for trial, part in enumerate(series[0]):
        every = np.array([np.roll(part, lag + i) for i in range(history)]).T
        times = np.flatnonzero(~np.isnan(every).any(axis=1))
        step = shift and np.clip(int(shift * len(times) / len(part) + 0.5), 1, len(times) - 1)
        moved |= {(trial, t): every[s] for t, s in zip(times, np.roll(times, step), strict=True)}
    return [(*row[:3], tuple(moved[row[0]])) for row in transitions(series, pasts)[0]]


@pytest.mark.parametrize("seed", range(200, 260))
def test_shifts(seed):
    series, pasts, options = case(seed)
    shifts = [17, 1, min(map(len, series[0])) - 1]
    found = ww.discrete.shift_test(*series[:2], **options, shifts=shifts)
    observed, *null = (mean(local_values(shifted(series, pasts, shift))) for shift in [0, *shifts])
    np.testing.assert_allclose(found.null, null, rtol=0, atol=1e-12)
    assert found.p == (1 + sum(value >= observed - 1e-13 for value in null)) / 4
    assert found.centred == pytest.approx(observed - mean(null), abs=1e-12)


@pytest.mark.parametrize("rare", [0.02, 1])
def test_a_large_table_with_common_and_rare_cells(rare):
    random = np.random.default_rng(0)
    x, noise = random.integers(6, size=(2, 20_000)) * (random.random((2, 20_000)) < rare)
    y = np.where(random.random(20_000) < 0.5, np.roll(x, 1), noise)
    found = ww.discrete.transfer_entropy(x, y, target_history=3, source_history=2, source_lag=1)
    rows, _ = transitions([[x], [y]], [(2, 1), (3, 1)])
    assert found.bits == pytest.approx(mean(local_values(rows)), abs=1e-12)
    assert found.local.min() < 0
