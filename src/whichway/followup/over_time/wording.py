"""The answer of `over_time` in words."""

from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from whichway.analysis import wording
from whichway.core.arrays import Array
from whichway.reading.names import listed

_MOST_SENTENCES, _MOST_STRETCHES = 8, 4


def claimed(dataset: xr.Dataset) -> list[tuple[int, int]]:
    """The places of the links that were found in some window or changed; the changed ones first."""
    changed, windows = dataset.changed.values, dataset.link.values.sum(axis=2)
    ways = [(int(a), int(b)) for a, b in np.argwhere(changed | (windows > 0))]
    return sorted(ways, key=lambda way: (not changed[way], -windows[way]))


def _time(value: Any) -> str:
    if isinstance(value, np.datetime64):
        return np.datetime_as_string(value, "auto").replace("T", " ")
    if isinstance(value, np.timedelta64):
        return f"{value / np.timedelta64(1, 's'):.10g} s"
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def _stretches(dataset: xr.Dataset, link: Array) -> str:
    """The times that the windows with a link cover."""
    edges = np.flatnonzero(np.diff(link, prepend=False, append=False)).reshape(-1, 2)
    starts, ends = dataset.start.values, dataset.end.values
    said = [
        _time(starts[a]) + f" to {_time(ends[b - 1])}" * bool(starts[a] != ends[b - 1])
        for a, b in edges
    ]
    return listed(said, _MOST_STRETCHES)


def _windows(dataset: xr.Dataset) -> str:
    about, count = dataset.attrs, dataset.sizes["time"]
    across = f" across {about['trials']:,} trials" * (about["trials"] > 1)
    length = wording.duration(int(about["window"]), about.get("step", ""))
    return f"{count:,} window{'s' * (count > 1)} of {length}{across}"


def sentences(dataset: xr.Dataset) -> list[str]:
    about, ways = dataset.attrs, claimed(dataset)
    count, changes = int(dataset.link.any("time").sum()), int(dataset.changed.sum())
    rate = "family-wise level" if about["control"] == "familywise" else "false discovery rate"
    said = [
        f"{count or 'No'} direct link{'s' * (count > 1)} found in {_windows(dataset)}, and "
        f"{changes or 'none'} changed, at a {rate} of {about['alpha']:g}. {about['tried']}"
    ]
    for source, target in ways[:_MOST_SENTENCES]:
        own = dataset.isel(source=source, target=target)
        link, p = own.link.values, float(own.p_change_adjusted)
        text = f"{own.source.item()} → {own.target.item()} is found in " + (
            "every window"
            if link.all()
            else f"{link.sum():,} of {len(link):,} windows ({_stretches(dataset, link)})"
            if link.any()
            else "no single window"
        )
        if own.changed:
            when = _time(own.change_time.values[()])
            text += f". It changed ({wording.probability(p)}); one change fits best at {when}."
        elif link.all() or np.isnan(p):
            text += "." if np.isnan(p) else ", with no evidence of a change."
        else:
            text += (
                ". There is no evidence that it changed, so it may be present in the others too."
            )
        said.append(text)
    return said + [f"The table has the other {len(ways) - _MOST_SENTENCES:,}."] * (
        len(ways) > _MOST_SENTENCES
    )


def table(dataset: xr.Dataset) -> pd.DataFrame:
    columns = ["source", "target", "windows", "when", "delay", "p", "changed", "p_change", "near"]
    link, names, rows = dataset.link.values, dataset.source.values.tolist(), []
    for way in claimed(dataset):
        delays = dataset.delay.values[way][link[way]]
        rows.append(
            (
                *(names[place] for place in way),
                int(link[way].sum()),
                _stretches(dataset, link[way]) or None,
                int(np.bincount(delays).argmax() if len(delays) else dataset.effect_delay[way]),
                float(np.nanmin(dataset.p_adjusted.values[way])),
                bool(dataset.changed.values[way]),
                float(dataset.p_change_adjusted.values[way]),
                _time(dataset.change_time.values[way]) if dataset.changed.values[way] else None,
            )
        )
    found = pd.DataFrame(rows, columns=columns)
    found.attrs["caption"] = (
        "Windows is the number with the link, and the delay is in rows. p is the least of any "
        "window. Both p are adjusted for every search. Near is where one change fits best."
    )
    return found


def methods(dataset: xr.Dataset) -> str:
    about = dataset.attrs
    apart = wording.duration(int(about["window_step"]), about.get("step", ""))
    terms = "lines, curves and products" if about["nonlinear"] else "lines"
    control = (
        "Holm's correction held the chance of any false claim"
        if about["control"] == "familywise"
        else "The correction of Benjamini, Krieger and Yekutieli held the share of false claims"
    )
    return (
        f"Links were tested in {_windows(dataset)}, with starts "
        f"{apart} apart, using whichway "
        f"{about['whichway_version']}. Each target's trend, cycles and parents were chosen on the "
        f"whole record, and its regression was refitted in each window. A source's {terms} were "
        "tested there with heteroskedasticity-robust errors and a weighted Bonferroni correction. "
        f"{about['tried']} Changes were tested in blocks that do not overlap, with all other "
        "coefficients free to vary, against one lasting change (Andrews 1993), a passing one, and "
        f"any heterogeneity (Cochran 1954). {control} to {about['alpha']:g}, over all windows, "
        "links and changes. A link is predictive evidence, which an unmeasured driver can produce."
    )
