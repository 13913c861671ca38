"""A fitted model's spectra, tests and verdicts, as the variables of a Dataset."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from whichway.analysis.settings import Settings
from whichway.core.arrays import Array
from whichway.followup.spectral import testing
from whichway.followup.spectral.confirming import second_opinions
from whichway.followup.spectral.fitting import Fitted
from whichway.followup.spectral.geweke import Geweke
from whichway.inference.pvalues import CORRECTIONS, false_discovery

# Two series may be mixtures of the same signals if their errors are correlated at this level.
_MIXING_LEVEL = 0.01
_PAIR = "source", "target"
_RATIO = {"units": "log ratio"}
_VARIABLES = {
    "granger": ("frequency", "conditional Granger causality", _RATIO),
    "reversed": ("frequency", "the same with time reversed", _RATIO),
    "contrast": ("frequency", "net flow less the net flow with time reversed", _RATIO),
    "band_granger": ("band", "average of granger over the band", _RATIO),
    "band_contrast": ("band", "average of contrast over the band", _RATIO),
    "p": ("band", "p of no Granger causality", {}),
    "p_contrast": ("band", "one-sided p of no contrast", {}),
    "p_adjusted": ("band", "p of the link, corrected for all links and bands", {}),
    "link": ("band", "whether p_adjusted is at most alpha", {}),
    "mixed": ("band", "whether it would be a link, but for the time-reversed test", {}),
    "total": (None, "conditional Granger causality in the time domain", _RATIO),
    "p_nonlinear": (None, "p of the nonlinear test, where a link had to pass it", {}),
    "correlation": (None, "correlation of the errors within a step", {}),
}


def variables(
    fitted: Fitted,
    names: list[Hashable],
    frequencies: Array,
    bands: Array,
    settings: Settings,
    mixing: bool | None,
) -> dict[str, Any]:
    """Each over all of `names`, with NaN or False for the diagonal and for unusable series."""
    links, back = (Geweke(m.coefficients, m.covariance) for m in (fitted.forward, fitted.backward))
    tested = testing.band_tests(fitted, links, bands)
    correlation, p_together = testing.same_step(fitted.forward)
    granger, backwards = links.spectrum(frequencies), back.spectrum(frequencies)
    averages = links.averages(bands)
    found = {
        "granger": granger,
        "reversed": backwards,
        "contrast": _net(granger - backwards),
        "band_granger": averages,
        "band_contrast": _net(averages - back.averages(bands)),
        "p": tested.p,
        "p_contrast": tested.p_contrast,
        "total": links.total,
        "correlation": correlation,
    }
    guarded = _may_be_mixed(p_together) if mixing is None else np.full(p_together.shape, mixing)
    found["p_adjusted"] = np.where(
        guarded[..., None], np.maximum(tested.p, tested.p_contrast), tested.p
    )

    places = {name: place for place, name in enumerate(fitted.names)}
    taken = np.array([places.get(name, -1) for name in names])
    absent = (taken < 0) | (taken < 0)[:, None] | np.eye(len(names), dtype=bool)
    for name, values in found.items():
        found[name] = values[np.ix_(taken, taken)]
        found[name][absent] = np.nan

    def corrected(p: Array) -> Array:
        out = np.full(p.shape, np.nan)
        out[~absent] = _corrected(p[~absent], settings)
        return out

    found["p_adjusted"] = corrected(found["p_adjusted"])
    found["link"] = found["p_adjusted"] <= settings.alpha
    found["mixed"] = (corrected(found["p"]) <= settings.alpha) & ~found["link"]
    found["mixed"] &= guarded[np.ix_(taken, taken)][..., None]
    found["p_nonlinear"] = second = second_opinions(fitted, names, found["link"].any(-1), settings)
    # Only a claim can be a false link, so the second test is corrected for the claims alone.
    asked = ~np.isnan(second)
    adjusted = CORRECTIONS[settings.control](second[asked], settings.alpha)
    found["p_adjusted"][asked] = np.maximum(found["p_adjusted"][asked], adjusted[:, None])
    found["link"] = found["p_adjusted"] <= settings.alpha
    return {
        name: ((*_PAIR, dim) if dim else _PAIR, found[name], {"long_name": meaning, **units})
        for name, (dim, meaning, units) in _VARIABLES.items()
    }


def _may_be_mixed(p: Array) -> Array:
    """Pairs whose errors are correlated, or clearly so with those of one and the same third series.

    Two mixtures of the same signals can have errors whose shared parts happen to cancel.
    """
    clear = (p * (p.size - len(p)) / 2 < _MIXING_LEVEL).astype(float)
    return (p < _MIXING_LEVEL) | (clear @ clear > 0)


def _corrected(p: Array, settings: Settings) -> Array:
    """Correct p-values, which are given by pair and band.

    A pair's bands rest on the same few coefficients, and may give the very same p. Hochberg's
    steps charge nothing for that. The pairs then share the error rate equally.
    """
    if settings.control == "fdr":
        return false_discovery(p.ravel(), settings.alpha).reshape(p.shape)
    order, out = np.argsort(-p, axis=1, kind="stable"), np.empty(p.shape)
    stepped = np.take_along_axis(p, order, 1) * np.arange(1, p.shape[1] + 1)
    np.put_along_axis(out, order, np.minimum.accumulate(stepped, axis=1), 1)
    return np.minimum(out * len(p), 1)


def _net(values: Array) -> Array:
    return values - values.swapaxes(0, 1)
