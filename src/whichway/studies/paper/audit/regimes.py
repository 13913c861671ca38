"""What kind of orbit the two-way Hénon maps settle into, judged from the series themselves."""

import itertools
import json
from enum import IntEnum

import numpy as np
import xarray as xr

from whichway.core.arrays import Pair
from whichway.studies.experiments.series import Cell
from whichway.systems import SYSTEMS
from whichway.systems.orbit import DivergenceError

_LENGTH = 2000
_TOLERANCE = 1e-6


class Regime(IntEnum):
    APERIODIC = 0
    SYNCHRONISED = 1
    PERIODIC = 2
    DIVERGED = 3


def regime(pair: Pair) -> Regime:
    """Periodic if the pair repeats within half its length; else synchronised if x equals y."""
    orbit = np.stack(pair)
    returns = np.abs(orbit - orbit[:, :1]).max(axis=0) < _TOLERANCE
    for period in np.flatnonzero(returns[: len(returns) // 2])[1:]:
        if np.abs(orbit[:, period:] - orbit[:, :-period]).max() < _TOLERANCE:
            return Regime.PERIODIC
    together = np.abs(orbit[0] - orbit[1]).max() < _TOLERANCE
    return Regime.SYNCHRONISED if together else Regime.APERIODIC


def regimes(cube: xr.Dataset) -> xr.DataArray:
    """Simulate the cube's cells again, and return the commonest regime among the runs."""
    system, options = SYSTEMS[cube.attrs["system"]], json.loads(cube.attrs["system_options"])

    def of_cell(cell: Cell) -> Regime:
        try:
            return regime(system(cell.T, *cell.couplings, **options, seed=cell.seed))
        except DivergenceError:
            return Regime.DIVERGED

    axes = {name: cube[name].values for name in ("coupling_xy", "coupling_yx")}
    commonest = []
    for couplings in itertools.product(*axes.values()):
        hundredths = tuple(round(100 * coupling) for coupling in couplings)
        found = [of_cell(Cell(_LENGTH, hundredths, run)) for run in cube.run.values.tolist()]
        commonest.append(np.bincount(found).argmax())
    return xr.DataArray(np.reshape(commonest, [len(axis) for axis in axes.values()]), axes)
