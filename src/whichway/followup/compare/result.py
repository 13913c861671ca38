"""The answer of `compare` as a labelled Dataset."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import numpy as np
import xarray as xr

from whichway.core.arrays import Array
from whichway.followup import parts, results
from whichway.followup.compare.claims import Claims, interval
from whichway.followup.compare.estimates import Estimates
from whichway.followup.compare.measures import Measure
from whichway.followup.compare.study import Member
from whichway.inference.pvalues import SMALLEST_P
from whichway.reading.names import listed

_MEANINGS = {
    "link": "whether the link is claimed to hold in the group",
    "p": "p of no link in the group, over all measures",
    "p_adjusted": "p corrected for all links and groups too",
    "differs": "whether the link is claimed to differ between any two groups",
    "p_difference": "p of no difference, over all measures and contrasts",
    "p_difference_adjusted": "p of no difference, corrected for all links too",
    "delay": "the delay of effect, in rows",
    "effect": "coefficient at delay, in standard deviations of the two series' innovations",
    "strength": "half the sum of squared effects; with no link, as often negative as not",
    "mean_effect": "the group's mean of effect",
    "mean_strength": "the group's mean of strength",
    "measure": "the measure in which two groups differ most clearly",
    "difference": "the first group's mean of measure less the second's",
    "low": "lower end of the difference's 95% interval",
    "high": "upper end of the difference's 95% interval",
    "p_contrast": "p of no difference between the two groups, corrected for everything",
    "n": "rows of the target",
}


def _groups(members: Sequence[Member]) -> list[str]:
    return list(dict.fromkeys(one.group for one in members))


def dataset(
    members: Sequence[Member], names: Sequence[Hashable], found: Sequence[Estimates],
    kinds: Sequence[Measure], claims: Claims, stride: int, alpha: float,
) -> xr.Dataset:  # fmt: skip
    groups, count = _groups(members), len(names)
    links = np.arange(count**2)
    values = np.array([one.effects for one in found]).reshape(len(found), count**2, -1)
    lines = [place for place, one in enumerate(kinds) if one.name == "effect"]
    line = np.nansum(values[..., lines] ** 2, axis=0).argmax(axis=1)
    effect, strength = np.sinh(values[:, links, line]), values[:, links, claims.strength]
    delay = np.array([one.delay * stride for one in kinds])[line]

    def over(last: str, rows: Any) -> tuple[tuple[str, ...], Array]:
        return ("source", "target", last), np.reshape(rows, (-1, count, count)).transpose(1, 2, 0)

    def pairs(flat: Array) -> tuple[tuple[str, ...], Array]:
        return ("source", "target"), flat.reshape(count, count)

    def means(rows: Array) -> list[Array]:
        own = (rows[[one.group == group for one in members]] for group in groups)
        counted = ((np.nansum(one, axis=0), np.isfinite(one).sum(axis=0)) for one in own)
        return [total / np.where(known, known, np.nan) for total, known in counted]

    p, adjusted = (
        np.fmin.reduce(one, axis=0, initial=np.nan)
        for one in (claims.p_difference * len(claims.contrasts), claims.p_difference_adjusted)
    )
    variables = {
        "link": over("group", claims.p_adjusted <= alpha),
        "p": over("group", claims.p.clip(SMALLEST_P)),
        "p_adjusted": over("group", claims.p_adjusted),
        "mean_effect": over("group", means(effect)),
        "mean_strength": over("group", means(strength)),
        "differs": pairs(adjusted <= alpha),
        "p_difference": pairs(p.clip(SMALLEST_P, 1)),
        "p_difference_adjusted": pairs(adjusted),
        "delay": pairs(delay * np.isfinite(effect).any(axis=0)),
        "effect": over("recording", effect),
        "strength": over("recording", strength),
        "n": (("target", "recording"), np.transpose([one.rows for one in found])),
    }
    coords: dict[str, Any] = {
        "source": results.labels(names),
        "target": results.labels(names),
        "group": groups,
        "recording": [one.name for one in members],
        "membership": ("recording", [one.group for one in members]),
        "subject": ("recording", [str(one.subject) for one in members]),
    }
    if claims.contrasts:
        best = list(zip(claims.differences, claims.best_difference, strict=True))
        ends = np.array([[end[links, at] for end in interval(one)] for one, at in best])
        words = np.array([_named(one, stride) for one in kinds])[claims.best_difference]
        variables |= {
            "measure": over("contrast", np.where(np.isnan(claims.p_difference), "", words)),
            "difference": over("contrast", [one.estimate[links, at] for one, at in best]),
            "low": over("contrast", ends[:, 0]),
            "high": over("contrast", ends[:, 1]),
            "p_contrast": over("contrast", claims.p_difference_adjusted),
        }
        coords["contrast"] = [f"{groups[a]} − {groups[b]}" for a, b in claims.contrasts]
        for place, name in enumerate(("first", "second")):
            coords[name] = "contrast", [groups[pair[place]] for pair in claims.contrasts]
    labelled = xr.Dataset(variables, coords)
    for name in variables:
        labelled[name].attrs["long_name"] = _MEANINGS[name]
    return labelled


def _named(measure: Measure, stride: int) -> str:
    single = measure.name.startswith("effect") or measure.delay == 1
    return f"{measure.name} {'at' if single else 'up to'} delay {measure.delay * stride}"


def too_small(members: Sequence[Member], claims: Claims) -> dict[str, list[str]]:
    """The groups, and the pairs of groups, in which no permutation test could reject."""
    groups = _groups(members)
    return {
        "groups": [one for one, small in zip(groups, claims.small_groups, strict=True) if small],
        "contrasts": [
            f"{groups[a]} and {groups[b]}"
            for (a, b), small in zip(claims.contrasts, claims.small_contrasts, strict=True)
            if small
        ],
    }


def notes(
    members: Sequence[Member], names: Sequence[Hashable], found: Sequence[Estimates],
    claims: Claims, alpha: float,
) -> Iterator[str]:  # fmt: skip
    short = []
    for member, one in zip(members, found, strict=True):
        present = np.array([name in member.recording.series for name in names])
        if present.sum() > 1 and np.isnan(one.links[:, present]).all(axis=(0, 2)).any():
            short.append(member.name)
    if short:
        yield f"Too few complete rows for the model of some target: {listed(short)}."
    lost = np.flatnonzero(claims.discounted.any(axis=0) & ~(claims.p_adjusted <= alpha).any(axis=0))
    if len(lost):
        ways = (divmod(link, len(names)) for link in lost.tolist())
        yield parts.DISCOUNTED.format(listed(f"{names[a]} → {names[b]}" for a, b in ways))
