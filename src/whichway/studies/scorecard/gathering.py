"""From the estimates of every index to the scorecard's cubes."""

from collections.abc import Iterable
from pathlib import Path

import xarray as xr

from whichway.cubes import write_cube
from whichway.studies.paper.cubes import assemble
from whichway.studies.paper.estimates import read_estimates
from whichway.studies.scorecard.design import Design


def gather(
    study: str, design: Design, estimates: Iterable[str | Path], folder: str | Path
) -> dict[str, dict[str, xr.Dataset]]:
    """Write the cubes into `folder`, and return them by group and question.

    `estimates` are the folders that `running.run` filled, group by group and method by method.
    """
    Path(folder).mkdir(parents=True, exist_ok=True)
    folders, cubes = map(Path, estimates), {}
    for name, group in design.groups.items():
        own = {method: next(folders) for method in design.methods}
        cubes[name] = {
            question: assemble(
                study,
                experiment,
                {method: [read_estimates(one / f"{question}.npz")] for method, one in own.items()},
            )
            for question, experiment in group.items()
        }
        for cube in cubes[name].values():
            write_cube(cube, Path(folder) / f"{cube.attrs['experiment']}.nc")
    return cubes
