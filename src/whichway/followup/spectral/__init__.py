"""At which frequencies one series drives another. See docs/guides/spectral.md.

`cleaning` makes the series stationary, `fitting` finds one autoregression of them all, `geweke`
turns it into spectra, and `testing` asks of each band whether it could be chance or mixing.
`confirming` asks of a link between nonlinear series whether a curve could explain it.
"""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, Literal

import numpy as np
import xarray as xr

from whichway.analysis import MOST_COLUMNS, MOST_VALUES
from whichway.analysis.settings import Settings
from whichway.core import checks
from whichway.core.parallel import one_blas_thread
from whichway.followup import results
from whichway.followup.spectral import assembly, axes, signals
from whichway.followup.spectral.cleaning import Cleaned
from whichway.followup.spectral.fitting import Fitted
from whichway.followup.spectral.order import MOST_LAGS
from whichway.reading.options import Missing

__all__ = ["spectral"]

_MOST_RESULTS = 10**8


def spectral(
    data: Any,
    *,
    columns: Sequence[Hashable] | None = None,
    time: Hashable = None,
    trial: Hashable = None,
    condition: Sequence[Hashable] | str = (),
    where: Any = None,
    shape: str | None = None,
    missing: Missing = None,
    rate: float | None = None,
    bands: Mapping[str, tuple[float, float]] | Sequence[tuple[float, float]] | None = None,
    frequencies: int | Sequence[float] = 513,
    alpha: float = 0.05,
    control: Literal["familywise", "fdr"] = "familywise",
    mixing: bool | None = None,
    order: int | None = None,
    max_order: int | None = None,
    trend: int | None = None,
    season: float | None = None,
    logarithm: bool | None = None,
) -> xr.Dataset:
    """Granger causality by frequency between every two series, given all the others.

    Parameters
    ----------
    data, columns, time, trial, condition, where, shape, missing
        The series and how to arrange them, as in `whichway.analyse`.
    rate
        Samples a second. With it, frequencies are in Hz; without, in cycles a step.
    bands
        The bands to average and test, as `(low, high)` pairs in a list or by name. By default, four
        octaves down from half the rate, and all that lies below them.
    frequencies
        How many to give from 0 to half the rate, or a list of them. Bands do not depend on it.
    alpha, control
        The error rate over all links and bands: "familywise", or "fdr" for the false share.
    mixing
        Whether series may be mixtures of the same signals, so that a link must also pass the
        time-reversed test. By default, that holds for pairs whose errors are correlated.
    order, max_order
        The number of lags, or the most to try. By default the data decide.
    trend, season, logarithm
        A polynomial's degree and a period in rows to take out, 0 for none, and whether to take
        logarithms. By default the data decide, as in `whichway.analyse`.

    Returns
    -------
    xarray.Dataset
        Over `source`, `target` and `frequency`: `granger`, a log ratio of power (twice the transfer
        entropy in nats, for Gaussian series); `reversed`, the same with time reversed; and
        `contrast`, the net flow less the reversed net flow. Over `band`: `band_granger`,
        `band_contrast`, `p`, `p_contrast`, `p_adjusted`, `link` and `mixed`. For each pair:
        `total`, the value in the time domain; the errors' `correlation`; and `p_nonlinear`, from
        the regression test of `whichway.analyse`, if a link had to pass it, and else NaN.

    References
    ----------
    Geweke (1984), J. Am. Stat. Assoc. 79, 907. Barnett and Seth (2015), Phys. Rev. E 91, 040101.
    Gutknecht and Barnett (2023), Biometrika 110, 933. Winkler et al. (2016), IEEE Trans. Signal
    Process. 64, 2746.

    Examples
    --------
    >>> import whichway as ww
    >>> x, y = ww.systems.linear(2000, 0.5, seed=0)  # y drives x
    >>> found = ww.spectral({"x": x, "y": y}, rate=100, bands={"slow": (0, 10)})
    >>> found.granger.dims
    ('source', 'target', 'frequency')
    >>> found.link.sel(band="slow").values.tolist()
    [[False, False], [True, False]]
    """
    scale = 1.0 if rate is None else checks.real("rate", rate)
    grid, named = axes.frequency_grid(frequencies, scale), axes.named_bands(bands, scale)
    settings = Settings(
        alpha=alpha, control=control, trend=trend, season=season, logarithm=logarithm,
        surrogates=199, seed=0, pairwise=False, nonlinear=False, stride=1, delay=None,
        max_delay=None, history=None, source_history=None, theiler=None, shifts=None,
        difference=None,
    )  # fmt: skip
    mixing = None if mixing is None else checks.flag("mixing", mixing)
    order, max_order = (
        None if value is None else checks.whole(name, value, 1, MOST_LAGS)
        for name, value in (("order", order), ("max_order", max_order))
    )
    if order and max_order:
        raise ValueError("give order or max_order, not both")
    recording = signals.recording(
        data, columns=columns, time=time, trial=trial, where=where, shape=shape, missing=missing,
        condition=None if isinstance(condition, tuple) and not condition else condition,
    )  # fmt: skip
    names = [*recording.series, *recording.unusable]
    count = len(names) + len(recording.conditions)
    if len(recording.series) < 2 or count > MOST_COLUMNS:
        said = [f"{name} cannot be used: {why}." for name, why in recording.unusable.items()]
        found = count if count > MOST_COLUMNS else len(recording.series)
        raise ValueError(
            " ".join(
                [f"a spectrum takes 2 to {MOST_COLUMNS} series, and found {found}.", *said[:5]]
            )
            + "".join(f" {note}" for note in recording.notes)
        )
    if count * recording.ends[-1] > MOST_VALUES:
        raise ValueError(
            f"a spectrum takes {MOST_VALUES:,} values at most; choose fewer columns or rows"
        )
    if count**2 * len(grid) > _MOST_RESULTS:
        raise ValueError(
            f"{count} series can have {_MOST_RESULTS // count**2:,} frequencies at most"
        )

    with one_blas_thread():
        cleaned = Cleaned(recording, settings)
        fitted = Fitted(cleaned, recording, order, max_order)
        variables = assembly.variables(
            fitted, names, grid / scale, named.edges / scale, settings, mixing
        )
    unit, labels = "cycles a step" if rate is None else "Hz", results.labels(names)
    coords = {
        "source": labels,
        "target": labels,
        "frequency": ("frequency", grid, {"units": unit}),
        "band": np.array(named.names),
        "low": ("band", named.edges[:, 0], {"units": unit}),
        "high": ("band", named.edges[:, 1], {"units": unit}),
    }
    removed = cleaned.removed + [f"a line at {one * scale:.4g} {unit}" for one in cleaned.lines]
    notes = [*recording.notes, *cleaned.notes]
    notes += [f"Taken out of every series: {'; '.join(removed)}."] * bool(removed)
    notes += [f"{name} cannot be used: {why}." for name, why in fitted.left_out.items()]
    return results.stamp(
        xr.Dataset(variables, coords), "spectral", notes=notes + fitted.notes, order=fitted.order,
        max_order=fitted.limit or None, rows=len(fitted.windows.rows), radius=fitted.radius,
        trials=len(cleaned.times.ends), rate=None if rate is None else scale, step=recording.step,
        alpha=float(alpha), control=control, mixing=mixing, removed=removed,
        conditions=[str(name) for name in recording.conditions],
    )  # fmt: skip
