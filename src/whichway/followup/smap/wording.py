"""An S-map in words."""

import json

import numpy as np
import pandas as pd
import xarray as xr

from whichway import __version__
from whichway.analysis.listing import probability
from whichway.reading.names import listed

_MOST_TARGETS = 8


def sentences(dataset: xr.Dataset) -> list[str]:
    """The headline, a sentence on each target, and what the strengths can and cannot show."""
    fitted = dataset.isel(target=np.flatnonzero(dataset.best_theta.notnull()))
    said = [_headline(fitted)]
    order = (
        np.argsort(fitted.p.values, kind="stable") if "p" in fitted else range(fitted.target.size)
    )
    said += [_target(fitted.isel(target=place)) for place in order[:_MOST_TARGETS]]
    said.append(
        "A strength is a slope of the prediction, and is not tested as a link. A series that is "
        "left out, a season or a shift of level can make it vary or give it a sign."
    )
    return said


def _headline(dataset: xr.Dataset) -> str:
    names = dataset.target.values
    if "nonlinear" not in dataset:
        return f"S-map of {listed(names)}, with no test of nonlinearity."
    found = dataset.nonlinear.values.astype(bool)
    if not found.any():
        return (
            f"There is no evidence that the dynamics of {listed(names)} are nonlinear, so changes "
            "in the strengths may be chance."
        )
    others = f" There is no such evidence for {listed(names[~found])}." * (not found.all())
    return (
        f"The dynamics of {listed(names[found])} depend on the state: they are nonlinear.{others}"
    )


def _target(one: xr.Dataset) -> str:
    theta, name = one.best_theta.item(), one.target.item()
    skill = one.skill.sel(theta=theta).item()
    said = f"{name} is predicted with a skill of {skill:z.2f} at θ = {theta:g}"
    if np.isnan(skill):
        said = f"{name} does not vary in the rows that were predicted"
    elif skill <= 0:
        said = f"{name} cannot be predicted from the state"
    elif theta and 0 in one.theta:
        linear = one.skill.sel(theta=0).item()
        said += f", against {f'{linear:.2f}' if linear > 0 else 'none'} for one linear model"
    if "p_adjusted" in one:
        p = probability(one.p_adjusted.item())
        said += f" (nonlinearity: p {p if p.startswith('<') else f'= {p}'})"
    return said + "."


def table(dataset: xr.Dataset) -> pd.DataFrame:
    """Each source's strength on each target, summed up over time."""
    rows = []
    for place, target in enumerate(dataset.target.values.tolist()):
        one = dataset.isel(target=place)
        for source, values in zip(one.source.values.tolist(), one.coefficient.values, strict=True):
            if len(values := values[~np.isnan(values)]):
                low, median, high = np.quantile(values, [0.05, 0.5, 0.95])
                row = {"source": source, "target": target, "median": median, "low": low}
                row |= {"high": high, "positive": (values > 0).mean()}
                row |= {"theta": one.best_theta.item()}
                rows.append(
                    row | ({"nonlinear": bool(one.nonlinear)} if "nonlinear" in one else {})
                )
    found = pd.DataFrame(rows)
    found.attrs["caption"] = (
        f"A strength is the change in the target {_ahead(dataset)} later for a unit change in the "
        "source. It lies between low and high 90% of the time; positive is the share of the time "
        "above 0. θ and nonlinear belong to the target."
    )
    return found


def _ahead(dataset: xr.Dataset) -> str:
    horizon = dataset.attrs["horizon"]
    return f"{horizon} step{'s' * (horizon != 1)}"


def methods(dataset: xr.Dataset) -> str:
    """A paragraph for a paper."""
    about, lengths = dataset.attrs, json.loads(dataset.attrs["m"])
    if max(lengths.values()) == 1:
        state = f"the latest sample of {listed(lengths, 50)}"
    else:
        each = listed((f"{m} of {name}" for name, m in lengths.items()), 50)
        state = f"the latest samples ({each}; τ = {about['tau']})"
    state += ", as chosen by simplex projection (Sugihara and May 1990)" * about["m_by_simplex"]
    units = "standard deviations" if about["standardise"] else "the series' own units"
    left_out = "its own row" + f" and those within {about['theiler']} steps" * bool(
        about["theiler"]
    )
    thetas = listed((f"{theta:g}" for theta in dataset.theta.values), 100)
    chosen = "chosen by the least squared error from " * (dataset.theta.size > 1)
    said = (
        f"Each target was predicted {_ahead(dataset)} ahead by an S-map (Sugihara 1994), with "
        f"whichway {about.get('whichway_version', __version__)}. The state was {state}, with "
        f"distances in {units}. Each fit left out {left_out}, and θ was {chosen}{thetas}. The "
        "local slopes are the interaction strengths (Deyle et al. 2016)."
    )
    if about["surrogates"]:
        most = about["most_tested_rows"]
        thinned = f", on {most:,} evenly spaced rows" * bool(dataset.n.max() > most)
        said += (
            " Nonlinearity was tested by the largest standardised fall in squared error from θ = 0"
            f"{thinned}, against {about['surrogates']} phase-randomised surrogates (Prichard and "
            "Theiler 1994) and as many amplitude-adjusted ones (Theiler et al. 1992), which "
            "kept any trend or cycle. The larger of the two p-values was taken. "
            "The maximum statistic (Westfall and Young 1993) held the error rate "
            f"over all targets at {about['alpha']:g}."
        )
    return said
