"""What `whichway analyse` saves: JSON, CSV and NetCDF."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from whichway import __version__
from whichway.core.saving import json_text, records, write_csv, write_netcdf

if TYPE_CHECKING:
    from whichway.analysis import Analysis

FORMAT_VERSION = 1


def as_json(analysis: "Analysis") -> str:
    """The links, the verdicts, the rows of both tables and all that explains them."""
    return json_text(_about(analysis) | {"table": records(analysis.table)})


def write_table(analysis: "Analysis", path: Path) -> None:
    """Save the table in the format of the path's suffix, whole or not at all."""
    table = analysis.table.astype({"source": str, "target": str})
    if path.suffix.lower() == ".csv":
        return write_csv(table, path)
    import xarray as xr

    from whichway.cubes import attributes

    variables = {name: ("row", column.to_numpy()) for name, column in table.items()}
    # NetCDF has no Boolean attributes.
    about = _about(analysis) | {"pairwise": int(analysis.pairwise)}
    write_netcdf(xr.Dataset(variables, attrs=attributes(about)), path)


def write_network(analysis: "Analysis", path: Path) -> None:
    """Save the network as CSV rows, or as NetCDF over source and target."""
    if path.suffix.lower() == ".csv":
        return write_csv(analysis.network, path)
    write_netcdf(analysis.to_xarray(), path)


def _about(analysis: "Analysis") -> dict[str, Any]:
    return {
        "links": analysis.links,
        "same_step": analysis.same_step,
        "network": records(analysis.network),
        "verdicts": [
            {"pair": one.pair, "kind": one.kind, "links": one.links, "text": one.text}
            for one in analysis.verdicts
        ],
        "caveat": analysis.caveat,
        "notes": analysis.notes,
        "choices": {str(name): text for name, text in analysis.choices.items()},
        "methods": analysis.methods,
        "alpha": analysis.alpha,
        "control": analysis.control,
        "pairwise": analysis.pairwise,
        "tried": analysis.tried,
        "step": analysis.recording.step,
        "whichway_version": __version__,
        "format_version": FORMAT_VERSION,
    }
