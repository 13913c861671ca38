"""Each link's value in every recording, by group."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from whichway.analysis.drawing.scene import COLOURS, GREY, INK, PALE
from whichway.analysis.listing import shortened
from whichway.analysis.wording import probability
from whichway.followup.compare.wording import claimed

_MOST_PANELS, _FEWEST_PANELS, _WIDTH = 12, 2, 8.4
_LINK, _DIFFERS = COLOURS[1], COLOURS[-1]
_GOLDEN = (5**0.5 - 1) / 2


def draw(dataset: xr.Dataset) -> Figure:
    """A panel for each link that is claimed, or for the two that come nearest."""
    ways = claimed(dataset)
    least = np.nan_to_num(np.fmin.reduce(dataset.p.values, axis=2), nan=2)
    pairs = np.argwhere(np.isfinite(dataset.effect.values).any(axis=2)).tolist()
    nearest = sorted(map(tuple, pairs), key=least.__getitem__)
    shown = list(dict.fromkeys([*ways, *nearest]))[
        : np.clip(len(ways), _FEWEST_PANELS, _MOST_PANELS)
    ]
    width = 1.3 + 0.55 * max(dataset.sizes["group"], 2)
    rows = -(-len(shown) // max(round(_WIDTH / width), 1))
    columns = -(-len(shown) // rows)
    figure = Figure((max(width * columns, 5), 0.4 + 2.3 * rows), layout="constrained")
    panels = figure.subplots(rows, columns, squeeze=False).ravel()
    for axes, (source, target) in zip(panels, shown, strict=False):
        _panel(axes, dataset.isel(source=source, target=target))
    for axes in panels[len(shown) :]:
        axes.remove()
    keys = [
        Line2D(
            [], [], color=_LINK, marker="o", ms=4, ls="", label="recording, where the link holds"
        ),
        Line2D([], [], color=GREY, marker="o", ms=4, ls="", mfc="none", label="elsewhere"),
        Line2D([], [], color=INK, label="mean"),
    ]
    figure.legend(handles=keys, loc="outside lower center", ncols=3, frameon=False, fontsize=8)
    if len(ways) > len(shown):
        figure.suptitle(f"{len(shown)} of {len(ways):,} links", size=9)
    return figure


def _by_strength(link: xr.Dataset) -> bool:
    """Whether the link shows in its strength, and not in an effect of one sign."""
    if link.differs:
        measure = link.measure.values[np.nanargmin(link.p_contrast.values)]
        if measure == f"effect at delay {int(link.delay)}":
            return False
    strength, effect = link.mean_strength.values, link.mean_effect.values
    # Half an effect's square is about its strength.
    return bool(link.link.any() and np.nansum(effect**2) < np.nansum(strength))


def _panel(axes: Axes, link: xr.Dataset) -> None:
    name = "strength" if _by_strength(link) else "effect"
    values, groups = link[name].values, link.group.values.tolist()
    places = np.array([groups.index(one) for one in link.membership.values])
    subjects = np.unique(link.subject.values, return_inverse=True)[1]
    x = places + 0.36 * (subjects * _GOLDEN % 1 - 0.5)
    axes.axhline(0, color=GREY, lw=0.6)
    for subject in range(subjects.max() + 1) if link.attrs["paired"] else ():
        axes.plot(x[subjects == subject], values[subjects == subject], color=PALE, lw=0.6)
    for place, holds in enumerate(link.link.values):
        own, colour = places == place, _LINK if holds else GREY
        axes.plot(x[own], values[own], "o", color=colour, mfc=colour if holds else "none", ms=3.5)
        axes.hlines(link[f"mean_{name}"].values[place], place - 0.3, place + 0.3, INK, zorder=3)
    title = " → ".join(shortened(link[end].item(), 12) for end in ("source", "target"))
    if link.differs:
        title += f"\ndiffers, {probability(float(link.p_difference_adjusted))}"
    axes.set_title(title, size=9, color=_DIFFERS if link.differs else INK)
    label = "Strength" if name == "strength" else f"Effect at delay {int(link.delay)}"
    axes.set_ylabel(label, size=8)
    slanted = {"rotation": 30, "ha": "right"} if max(map(len, groups)) > 9 else {}
    axes.set_xticks(range(len(groups)), [shortened(one, 18) for one in groups], **slanted)  # type: ignore[arg-type]
    axes.set_xlim(-0.6, len(groups) - 0.4)
    axes.tick_params(labelsize=8)
    axes.spines[["top", "right"]].set_visible(False)
