from types import SimpleNamespace

import numpy as np
import pytest

from whichway import perturbations, systems
from whichway.studies.experiments.experiment import Experiment, Method
from whichway.studies.sweep import Step


def last_values(x, y, *, offset=0):
    """An index that shows which series and options it was given."""
    note = "a gap" if np.isnan(x[-1]) else ""
    return SimpleNamespace(xy=x[-1] + offset, yx=y[-1], unit="metres", note=note)


@pytest.fixture
def experiment():
    return Experiment(
        name="small",
        system=Step(systems.henon_bi, {"b_y": 0.1}),
        lengths=[20, 30],
        hundredths={"coupling_xy": [0, 35], "coupling_yx": [2, 5, 7]},
        runs=[0, 4],
        perturbations={
            "scale_x": Step(perturbations.scale_x, {}),
            "noise_y": Step(perturbations.noise_y, {"seed": 7}),
        },
        perturbation_seed_step=0,
        methods={"last": Method(last_values, {20: {}, 30: {"offset": 100}})},
        shard_points=10**6,
    )
