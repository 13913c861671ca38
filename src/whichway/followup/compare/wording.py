"""The answer of `compare` in words. A batch adds `left_out` and each recording's `own_link`."""

import json

import numpy as np
import pandas as pd
import xarray as xr

from whichway.analysis.wording import probability
from whichway.reading.names import listed

_MOST_SENTENCES = 8


def claimed(dataset: xr.Dataset) -> list[tuple[int, int]]:
    """The places of the links that differ and then of those that hold, the clearest first."""
    differs, p = dataset.differs.values, dataset.p_difference.values
    strength = np.nan_to_num(dataset.mean_strength.values).max(axis=2)
    ways = [(int(a), int(b)) for a, b in np.argwhere(differs | dataset.link.values.any(axis=2))]
    return sorted(ways, key=lambda way: (p[way] if differs[way] else 2, -strength[way]))


def _sizes(dataset: xr.Dataset) -> str:
    used = dataset.membership.values[dataset.n.values.any(axis=0)]
    if dataset.sizes["group"] == 1:
        return f"{len(used):,} recordings"
    sizes = [f"{(used == group).sum():,} of {group}" for group in dataset.group.values]
    return f"{len(used):,} {'paired ' * bool(dataset.attrs['paired'])}recordings ({listed(sizes)})"


def sentences(dataset: xr.Dataset) -> list[str]:
    about, ways, groups = dataset.attrs, claimed(dataset), dataset.group.values
    count, differing = int(dataset.link.any("group").sum()), int(dataset.differs.sum())
    small, several = json.loads(about["too_small"]), len(groups) > 1
    holding = f"{count or 'No'} direct link{'s hold' if count > 1 else ' holds'}"
    holding = "Cannot tell which links hold" if len(small["groups"]) == len(groups) else holding
    differ = f"{differing or 'none'} differ{'s' * (differing < 2)} between groups"
    comparable = len(small["contrasts"]) != dataset.sizes.get("contrast")
    if not comparable:
        differ = "the groups are too small to compare"
    said = [
        f"{holding} in {_sizes(dataset)}{f', and {differ}' * several}, at a family-wise level of "
        f"{about['alpha']:g}. {about['tried']}"
    ]
    fewest = int(np.ceil(1 - np.log2(about["alpha"])))
    if small["groups"]:
        said.append(
            f"Too few recordings for any link to be claimed in {listed(small['groups'])}: at this "
            f"level a permutation test needs {fewest}."
        )
    if small["contrasts"]:
        said.append(
            f"Too few recordings for any difference to be claimed between "
            f"{listed(small['contrasts'])}: no permutation test could reach this level."
        )
    if left_out := json.loads(about.get("left_out", "{}")):
        reasons = " ".join(f"{name}: {why.rstrip('.')}." for name, why in left_out.items())
        said.append(f"Left out ({len(left_out):,}). {reasons}")
    for source, target in ways[:_MOST_SENTENCES]:
        own = dataset.isel(source=source, target=target)
        link = own.link.values
        where = "every group" if link.all() else listed(groups[link])
        text = f"{own.source.item()} → {own.target.item()}"
        if not several:
            text += f" holds ({probability(float(own.p_adjusted[0]))})."
        elif own.differs:
            clearest = own.isel(contrast=int(np.nanargmin(own.p_contrast.values)))
            higher, lower = [clearest[end].item() for end in ("first", "second")][
                :: 1 if clearest.difference > 0 else -1
            ]
            text += (
                f" differs ({probability(float(own.p_difference_adjusted))}): its "
                f"{clearest.measure.item()} is {abs(float(clearest.difference)):.2g} higher in "
                f"{higher} than in {lower}.{f' It holds in {where}.' * bool(link.any())}"
            )
        else:
            text += f" holds in {where}{', with no evidence of a difference' * comparable}."
        said.append(text)
    return said + [f"The table has the other {len(ways) - _MOST_SENTENCES:,}."] * (
        len(ways) > _MOST_SENTENCES
    )


def table(dataset: xr.Dataset) -> pd.DataFrame:
    names, groups = dataset.source.values.tolist(), dataset.group.values.tolist()
    ways, several = claimed(dataset), len(groups) > 1
    cells = tuple(
        np.array([(*way, g) for way in ways for g in range(len(groups))], int).reshape(-1, 3).T
    )
    columns = {
        "source": [names[place] for place in cells[0]],
        "target": [names[place] for place in cells[1]],
        "group": [groups[place] for place in cells[2]],
        "delay": dataset.delay.values[cells[:2]],
        "effect": dataset.mean_effect.values[cells],
        "strength": dataset.mean_strength.values[cells],
        "holds": dataset.link.values[cells],
        "p": dataset.p_adjusted.values[cells],
        "differs": dataset.differs.values[cells[:2]],
        "p_difference": dataset.p_difference_adjusted.values[cells[:2]],
    }
    caption = (
        "Effect is the coefficient at the delay (in rows), in standard deviations of the "
        "innovations, and strength is half the sum of squared effects. Both are means over "
        "recordings. p is adjusted for every search."
    )
    if "own_link" in dataset:
        members = dataset.membership.values[:, None] == np.array(groups)
        columns["alone"] = (1 * dataset.own_link.values @ members)[cells]
        caption += " Alone counts the recordings in whose own analysis the link was found."
    found = pd.DataFrame(columns).drop(
        columns=[] if several else ["group", "differs", "p_difference"]
    )
    found.attrs["caption"] = caption
    return found


def methods(dataset: xr.Dataset) -> str:
    about = dataset.attrs
    curves = " and their curves" * bool(about["nonlinear"])
    between = "paired t tests" if about["paired"] else "Welch's tests"
    between = f", and groups compared by {between}" * (dataset.sizes["group"] > 1)
    return (
        f"Links were compared across {_sizes(dataset)} using whichway {about['whichway_version']}. "
        "One regression for each target was chosen on the pooled evidence and fitted to each "
        "recording, with trends and cycles as conditions. A link was tested by partial "
        f"correlations with the source's innovations{curves}, and measured by its standardised "
        "coefficients. Both were corrected by the half-panel jackknife (Dhaene and Jochmans 2015), "
        f"and their squares were summed from split halves. {about['tried']} With the recording as "
        "the unit, means were tested by "
        f"Student's test{between} (Ibragimov and Müller 2010, 2016), with Holm's correction. A "
        "claim had also to pass the permutation test of the largest statistic (Westfall and Young "
        f"1993). The chance of any false claim was held to {about['alpha']:g}. A link is "
        "predictive evidence, which an unmeasured driver can produce."
    )
