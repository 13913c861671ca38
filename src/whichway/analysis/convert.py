"""An analysis's network as other libraries hold one. They are imported only when asked for."""

from typing import TYPE_CHECKING, Any

import numpy as np

from whichway import __version__

if TYPE_CHECKING:
    import networkx as nx
    import xarray as xr

    from whichway.analysis.result import Analysis

# What a series has with itself, by the kind of a column. Any other kind is text.
_DIAGONAL = {"b": False, "i": 0, "f": np.nan}
# Not "units": xarray would read a delay in "days" as a duration, and a row need not be one.
_MEANINGS = {
    "delay": "delay, in rows of the data",
    "sign": "+1 raises, -1 lowers, 0 not monotone or no link",
    "effect": "slope, in effect_unit",
    "low": "lower end of the effect's 95% interval",
    "high": "upper end of the effect's 95% interval",
    "strength": "strength, in nats",
}


def to_networkx(analysis: "Analysis") -> "nx.DiGraph":
    import networkx as nx

    network = analysis.network
    graph = nx.DiGraph(**_about(analysis))
    graph.add_nodes_from((name, {"usable": name in analysis.adjusted}) for name in analysis.names)
    for row in network[network["link"]].drop(columns=["link", "via"]).to_dict("records"):
        graph.add_edge(row.pop("source"), row.pop("target"), **row)
    together = {(row.source, row.target): row for row in network[network["same_step"]].itertuples()}
    graph.graph["same_step"] = [
        (
            *pair,
            {key: getattr(together[pair], key) for key in ("partial_correlation", "p_same_step")},
        )
        for pair in analysis.same_step
    ]
    return graph


def to_xarray(analysis: "Analysis") -> "xr.Dataset":
    import xarray as xr

    names, network = analysis.names, analysis.network
    places = {name: place for place, name in enumerate(names)}
    cells = tuple([places[name] for name in network[end]] for end in ("source", "target"))
    variables = {}
    for name, column in network.drop(columns=["source", "target"]).items():
        kind = column.dtype.kind
        values = np.full(
            (len(names),) * 2, _DIAGONAL.get(kind, ""), None if kind in _DIAGONAL else object
        )
        values[cells] = column.to_numpy()
        meaning = {"long_name": _MEANINGS[name]} if name in _MEANINGS else {}
        variables[name] = (("source", "target"), values, meaning)
    # NetCDF holds labels that are all whole numbers or all text, and no Boolean attributes.
    numbered = all(isinstance(name, int | np.integer) for name in names)
    labels = names if numbered else [str(name) for name in names]
    about = _about(analysis) | {"pairwise": int(analysis.pairwise)}
    return xr.Dataset(variables, {"source": labels, "target": labels}, about)


def _about(analysis: "Analysis") -> dict[str, Any]:
    return {
        "alpha": analysis.alpha,
        "control": analysis.control,
        "pairwise": analysis.pairwise,
        "step": analysis.recording.step,
        "tried": analysis.tried,
        "whichway_version": __version__,
    }
