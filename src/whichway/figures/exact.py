"""The closed form, where there is one, of what a cube of the linear process estimates."""

import json

import numpy as np
import xarray as xr

from whichway.indices import INDICES
from whichway.indices.abilities import TRANSFER_ENTROPY, abilities
from whichway.systems import gaussian


def closed_form(
    cube: xr.Dataset, method: str, T: int, couplings: np.ndarray
) -> xr.DataArray | None:
    """Return exact values over `coupling` and `direction`, or None if the options have none."""
    options = json.loads(cube.attrs["options"])[str(T)].get(method, {})
    estimand = abilities(INDICES[method]).estimand if method in INDICES else ""
    if estimand == TRANSFER_ENTROPY and options.get("m") == 1:
        values = [gaussian.transfer_entropy(coupling) for coupling in couplings]
    elif estimand == "transinformation rate" and isinstance(options.get("max_lag"), int):
        values = [gaussian.ctir(coupling, options["max_lag"]) for coupling in couplings]
    else:
        return None
    return xr.DataArray(values, coords={"coupling": couplings, "direction": ["xy", "yx"]})
