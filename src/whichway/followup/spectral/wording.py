"""A spectrum's findings as sentences, a table and a paragraph for a paper."""

import json

import numpy as np
import pandas as pd
import xarray as xr

from whichway.analysis.listing import first_few
from whichway.core.arrays import Array

_RATES = {"familywise": "family-wise level", "fdr": "false discovery rate"}
_CORRECTIONS = {
    "familywise": "Hochberg's method over bands and Bonferroni's over pairs",
    "fdr": "the method of Benjamini, Krieger and Yekutieli",
}
_MOST_SENTENCES = 3


def ranked(dataset: xr.Dataset) -> list[tuple[int, int]]:
    """The tested pairs' places: links, then those that mixing could explain, by their totals."""
    total = dataset["total"].values
    link, mixed = (dataset[name].any("band").values for name in ("link", "mixed"))
    pairs = [(int(i), int(j)) for i, j in np.argwhere(np.isfinite(total))]
    return sorted(pairs, key=lambda pair: (not link[pair], not mixed[pair], -total[pair]))


def arrow(dataset: xr.Dataset, pair: tuple[int, int]) -> str:
    return f"{dataset['source'].values[pair[0]]} → {dataset['target'].values[pair[1]]}"


def sentences(dataset: xr.Dataset) -> list[str]:
    link, mixed = (dataset[name].any("band").values for name in ("link", "mixed"))
    pairs, count = ranked(dataset), int(link.sum())
    series, bands = len({source for source, _ in pairs}), dataset.sizes["band"]
    said = [
        f"{f'{count:,}' if count else 'No'} direct link{'s' * (count > 1)} found among {series} "
        f"series in {bands} band{'s' * (bands > 1)}, at a {_RATES[dataset.attrs['control']]} of "
        f"{dataset.attrs['alpha']:g}."
    ]
    said += [_link(dataset, pair) for pair in pairs[: min(count, _MOST_SENTENCES)]]
    if doubtful := [arrow(dataset, pair) for pair in pairs if mixed[pair] and not link[pair]]:
        said.append(
            "Predictive, but not shown to lead once time is reversed, so mixed signals or a "
            f"stronger link the other way could explain it: {first_few(doubtful)}."
        )
    asked = _asked(dataset)
    if unconfirmed := [arrow(dataset, pair) for pair in pairs if asked[pair] and not link[pair]]:
        said.append(
            "Predictive in the linear model, but not confirmed once curved effects are allowed "
            f"for: {first_few(unconfirmed)}."
        )
    said.append(
        "This is linear, predictive evidence. An unmeasured common driver can produce it, and a "
        "band that is not listed may still carry a weak link."
    )
    return said


def _asked(dataset: xr.Dataset) -> Array:
    """Which pairs had to pass the nonlinear test. A stored result may lack that variable."""
    return dataset.get("p_nonlinear", dataset["total"] * np.nan).notnull().values


def _link(dataset: xr.Dataset, pair: tuple[int, int]) -> str:
    names, shown = dataset["band"].values, dataset["link"].values[pair]
    where = (
        f"in {', '.join(names[shown])}" if not shown.all() or len(names) == 1 else "in every band"
    )
    frequency, spectrum = dataset["frequency"], dataset["granger"].values[pair]
    text = f"{arrow(dataset, pair)} shows {where}."
    if spectrum.max() < 1.25 * spectrum.min():
        return f"{text} It is much the same at all frequencies."
    if not (inside := _inside(dataset)[shown].any(axis=0)).any():
        return text
    peak = float(frequency[inside][spectrum[inside].argmax()])
    period = f" (a period of {1 / peak:.3g} steps)" if peak and "rate" not in dataset.attrs else ""
    return (
        f"{text} There it is strongest at {peak:.3g} {frequency.attrs['units']}{period}, with a "
        f"log ratio of {spectrum[inside].max():.2g}."
    )


def _inside(dataset: xr.Dataset) -> Array:
    """Band by frequency: whether the one holds the other."""
    low, high, frequency = (dataset[name].values for name in ("low", "high", "frequency"))
    return (low[:, None] <= frequency) & (frequency <= high[:, None])


def table(dataset: xr.Dataset) -> pd.DataFrame:
    """A row for each band of each link, and for each that mixing could explain."""
    shown, frequency = dataset["link"].values | dataset["mixed"].values, dataset["frequency"].values
    cells = [(*pair, band) for pair in ranked(dataset) for band in np.flatnonzero(shown[pair])]
    source, target, band = at = tuple(np.array(cells, int).reshape(-1, 3).T)
    peaks = np.full(shown.shape, np.nan)
    for place, inside in enumerate(_inside(dataset)):
        if inside.any():
            peaks[..., place] = frequency[inside][dataset["granger"].values[..., inside].argmax(-1)]
    found = pd.DataFrame(
        {
            "source": dataset["source"].values[source],
            "target": dataset["target"].values[target],
            "band": dataset["band"].values[band],
            "granger": dataset["band_granger"].values[at],
            "peak": peaks[at],
            "contrast": dataset["band_contrast"].values[at],
            "p_adjusted": dataset["p_adjusted"].values[at],
            "link": dataset["link"].values[at],
        }
    )
    found.attrs["caption"] = (
        f"Frequencies are in {dataset['frequency'].attrs['units']}. Granger is the band's average "
        "log ratio. Contrast is the net flow less that with time reversed; mixing leaves it at 0."
    )
    return found


def methods(dataset: xr.Dataset) -> str:
    about = dataset.attrs
    removed, conditions = json.loads(about["removed"]), json.loads(about["conditions"])
    chosen = (
        f"chosen from up to {about['max_order']} by the corrected Akaike criterion, or as the last "
        "lag with a clear coefficient"
        if "max_order" in about
        else "as given"
    )
    guarded = {None: "Where two series' errors were correlated, a", 1: "Every"}.get(
        about.get("mixing")
    )
    said = [
        f"Granger causality by frequency (Geweke 1984) was computed with whichway "
        f"{about['whichway_version']}, conditional on all other series"
        + f" and on {', '.join(conditions)}" * bool(conditions)
        + ".",
        f"The following were first taken out of each series: {'; '.join(removed)}." * bool(removed),
        f"One vector autoregression of order {about['order']} ({chosen}) was fitted to "
        f"{about['rows']:,} rows"
        + f" in {about['trials']:,} trials"
        * bool(about["trials"] > 1)
        + ", and the models without each source were derived from it in state-space form (Barnett "
        "and Seth 2015).",
        "Each band's average was tested against its weighted chi-square distribution (Gutknecht "
        "and Barnett 2023), by the larger p under the plain and a heteroscedasticity-consistent "
        "covariance.",
        f"{guarded} link also had to pass a one-sided test of the time-reversed contrast (Winkler "
        "et al. 2016)." * bool(guarded),
        f"The p-values of all links and bands were corrected by {_CORRECTIONS[about['control']]}, "
        f"at a {_RATES[about['control']]} of {about['alpha']:g}.",
        "Where a RESET test (Ramsey 1969) found the source or the target nonlinear, a link also "
        "had to pass a conditional regression with curves and products, corrected for those links."
        * bool(_asked(dataset).any()),
    ]
    return " ".join(filter(None, said))
