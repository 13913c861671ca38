"""Slow, obvious implementations of the indices for x → y, on full distance matrices."""

from collections import Counter

import numpy as np
from scipy.special import digamma


def rows(x, y, m=1, tau=1, *, delay=1, k=None, horizon=1):
    """Return y⁺, X, Y and the times. With `horizon=None` no next value is needed."""
    found = []
    for t in range(len(x) - (horizon or 0)):
        source = [t - delay + 1 - i * tau for i in reversed(range(k or m))]
        target = [t - i * tau for i in reversed(range(m))]
        ahead = t + (horizon or 0)
        if (
            min(source + target) >= 0
            and not np.isnan(
                [*x[source], *y[target], *([x[ahead], y[ahead]] if horizon else [])]
            ).any()
        ):
            found.append((y[ahead], x[source], y[target], t))
    return [np.array(part) for part in zip(*found, strict=True)]


def distances(*blocks, order, times=None, theiler=0):
    """All distances, with infinity for rows within `theiler` steps if `times` are given."""
    points = np.column_stack(blocks)
    out = np.linalg.norm(points[:, None] - points[None], ord=order, axis=2)
    if times is not None:
        out[abs(times[:, None] - times) <= theiler] = np.inf
    return out


def residual_variance(future, *blocks):
    design = np.column_stack([np.ones(len(future)), *blocks])
    fit, _, rank, _ = np.linalg.lstsq(design, future)
    return ((future - design @ fit) ** 2).sum() / (len(future) - rank)


def te_hist(future, source, target, bins=8):
    def entropy(*blocks):
        columns = np.column_stack(blocks).T
        cells = [np.digitize(c, np.linspace(c.min(), c.max(), bins + 1)[1:-1]) for c in columns]
        p = np.unique(cells, axis=1, return_counts=True)[1] / len(future)
        return -(p * np.log(p)).sum()

    joint = entropy(future, source, target)
    return entropy(future, target) + entropy(source, target) - entropy(target) - joint


def ksg(a, b, given, times, k=4, margin=0.0, theiler=0):
    """Local I(a; b | given); `given` is a list of blocks, which may be empty."""
    joint = distances(a, b, *given, order=np.inf, times=times, theiler=theiler)
    radius = np.sort(joint, axis=1)[:, k - 1 : k]

    def term(*blocks):
        if not blocks:
            return digamma(np.isfinite(joint).sum(axis=1) + 1)
        apart = distances(*blocks, order=np.inf, times=times, theiler=theiler)
        return digamma(1 + (apart <= radius - margin if margin else apart < radius).sum(axis=1))

    return digamma(k) + term(*given) - term(a, *given) - term(b, *given)


def ctir(x, y, max_lag, **options):
    def information(a, b, *given):
        kept = ~np.isnan([a, b, *given]).any(axis=0)
        given = [c[kept] for c in given]
        return ksg(a[kept], b[kept], given, np.flatnonzero(kept), **options).mean()

    return np.mean(
        [
            information(x[:-lag], y[lag:], y[:-lag])
            - (information(x[:-lag], y[lag:]) + information(x[lag:], y[:-lag])) / 2
            for lag in range(1, max_lag + 1)
        ]
    )


def egc(future, source, target, neighbourhoods, radius, min_neighbours, seed):
    apart = distances(source, target, order=1)
    eligible = np.flatnonzero(np.sort(apart, axis=1)[:, min_neighbours] < radius)
    centres = eligible[np.random.RandomState(seed).randint(len(eligible), size=neighbourhoods)]
    return 1 - np.mean(
        [
            residual_variance(future[near], source[near], target[near])
            / residual_variance(future[near], target[near])
            for near in apart[centres] <= radius
        ]
    )


def nlgc(future, source, target, source_centres, target_centres, width):
    def features(points, centres):
        return np.exp(-((points[:, None] - centres) ** 2).sum(axis=2) / (2 * width**2))

    own, other = features(target, target_centres), features(source, source_centres)
    return residual_variance(future, own) - residual_variance(future, own, other)


def pi(future, source, target, times, neighbours, include_self=False, theiler=0):
    def error(*blocks):
        apart = distances(*blocks, order=2, times=times, theiler=theiler)
        near = apart <= np.sort(apart, axis=1)[:, neighbours - 1 : neighbours] * (1 + 1e-10)
        np.fill_diagonal(near, include_self)
        return np.mean((near @ future / near.sum(axis=1) - future) ** 2)

    return error(target) - error(source, target)


def similarity(source, target, times, neighbours, theiler=0):
    """Return si1 and si2."""
    own = distances(source, order=2) ** 2
    order = np.argsort(distances(target, order=2, times=times, theiler=theiler), axis=1)
    crossed = np.take_along_axis(own, order[:, :neighbours], axis=1).mean(axis=1)
    ranked = np.sort(distances(source, order=2, times=times, theiler=theiler), axis=1) ** 2
    outer = ranked[:, neighbours : 2 * neighbours].mean(axis=1)
    return np.log(own.sum(axis=1) / (len(own) - 1) / crossed).mean(), (outer / crossed).mean()


def cross_map(source, target, times, theiler=0, library=None):
    apart = distances(target, order=2, times=times, theiler=theiler)
    if library is not None:
        apart[:, np.setdiff1d(np.arange(len(apart)), library)] = np.inf
    order = np.argsort(apart, axis=1)[:, : target.shape[1] + 1]
    near = np.take_along_axis(apart, order, axis=1)
    weights = np.exp(-near / near[:, :1])
    guess = (weights * source[order, -1]).sum(axis=1) / weights.sum(axis=1)
    return np.corrcoef(guess, source[:, -1])[0, 1]


def plug_in(future, source, given):
    """I(future; source | given) from lists of hashable symbols."""

    def entropy(*parts):
        p = np.array(list(Counter(zip(*parts, strict=True)).values())) / len(future)
        return -(p * np.log(p)).sum()

    joint = entropy(future, source, given)
    return entropy(future, given) + entropy(source, given) - entropy(given) - joint


def te_ordinal(future, source, given, order=3):
    """`given` lists pasts, the target's first. Each holds the samples of all its patterns."""

    def patterns(past):
        windows = np.lib.stride_tricks.sliding_window_view(past, order, axis=1)
        return [row.tobytes() for row in np.argsort(windows, kind="stable")]

    predicted = patterns(np.column_stack([given[0][:, 1 - order :], future]))
    return plug_in(predicted, patterns(source), list(zip(*map(patterns, given), strict=True)))


def te_kernel(future, source, given, times, radius=0.5, theiler=0):
    def count(*blocks):
        apart = distances(*blocks, *given, order=np.inf, times=times, theiler=theiler)
        return 1 + (apart <= radius).sum(axis=1)

    return np.log(count(future, source) * count() / (count(future) * count(source))).mean()


def ksg2(a, b, given, times, k=4, theiler=0):
    """As `ksg`, by the second algorithm. Rows that tie with the k-th are neighbours too."""
    apart = [
        distances(*blocks, order=np.inf, times=times, theiler=theiler)
        for blocks in ([a], [b], given)
    ]
    joint = np.max(apart, axis=0)
    near = joint <= np.sort(joint, axis=1)[:, k - 1 : k]
    in_a, in_b, in_given = (d <= np.where(near, d, 0).max(axis=1, keepdims=True) for d in apart)
    sides = np.array([(inside & in_given).sum(axis=1) for inside in (in_a, in_b)])
    shared = digamma(k) - 2 / k + digamma(in_given.sum(axis=1))
    return shared - (digamma(sides) - 1 / sides).sum(axis=0)


def simplex(x, m, tau=1, horizon=1, theiler=0):
    """The skill with which x predicts itself. Ties for the last places share their weight."""
    future, _, states, times = rows(x, x, m, tau, horizon=horizon)
    guesses = []
    for apart in distances(states, order=2, times=times, theiler=theiler):
        nearest, last = np.sort(apart)[[0, m]]
        tied = np.isclose(apart, last, rtol=1e-10, atol=0)
        inside = (apart < last) & ~tied
        weights = np.exp(-apart / nearest) if nearest else 1.0 * (apart == 0)
        weights *= inside + tied * (m + 1 - inside.sum()) / tied.sum()
        guesses.append(weights @ future / weights.sum())
    return np.corrcoef(guesses, future)[0, 1]


def smap(states, future, times, theta, theiler=0):
    """Each row's prediction and its coefficients, the constant first, from all other rows."""
    design, fits = np.column_stack([np.ones(len(future)), states]), []
    for apart in distances(states, order=2, times=times, theiler=theiler):
        used = np.isfinite(apart)
        weights = np.exp(-theta * apart[used] / apart[used].mean())
        fits.append(np.linalg.lstsq(design[used] * weights[:, None], future[used] * weights)[0])
    return (design * fits).sum(axis=1), np.array(fits)
