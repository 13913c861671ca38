"""The paper's cells on one thread, against the authors' program."""

from functools import partial
from pathlib import Path

import numpy as np
import yaml

from benchmarks.timing import YARDSTICK_THEN, best, header, row, threads, yardstick
from whichway.studies.experiments.series import Cell
from whichway.studies.paper.config import experiments

# Their program computes the indices of a group together.
GROUPS = ["te_hist+ete_hist", "te_ksg", "ctir", "egc", "nlgc", "pi", "si1+si2", "ccm"]
# Its CPU seconds for one series pair, where the yardstick read YARDSTICK_THEN.
THEIRS = {
    ("linear", 10**4): [0.021, 0.18, 5.66, 0.10, 0.13, 0.23, 0.92, 0.039],
    ("ulam", 10**3): [0.004, 0.013, 0.107, 0.035, 0.068, 0.020, 0.029, 0.014],
    ("ulam", 10**5): [0.19, 1.85, 15.9, 0.51, 5.99, 2.27, 40.1, 0.22],
    ("henon_uni", 10**3): [0.004, 0.013, 0.106, 0.004, 0.070, 0.021, 0.033, 0.015],
    ("henon_uni", 10**4): [0.019, 0.15, 1.27, 0.080, 0.53, 0.23, 0.86, 0.038],
    ("henon_uni", 10**5): [0.17, 1.73, 14.3, 0.71, 16.5, 2.72, 53.4, 0.32],
    ("henon_identical", 10**4): [0.018, 0.13, 1.13, 0.085, 0.090, 0.23, 1.18, 0.037],
    ("henon_different", 10**4): [0.019, 0.16, 1.36, 0.10, 0.091, 0.45, 1.22, 0.053],
}


def run() -> None:
    config = yaml.safe_load((Path(__file__).parents[1] / "config/config.yaml").read_text())
    study, scale = experiments(config), yardstick() / YARDSTICK_THEN
    print("How many times faster than the authors' program, scaled by the yardstick.\n")
    header("Experiment", "T", *GROUPS)
    for (name, T), theirs in THEIRS.items():
        experiment = study[name]
        # As for the baselines: unsynchronised cells, or 30 random ones of a two-way grid.
        couplings = [(30,), (40,), (55,)]
        if len(experiment.hundredths) == 2:
            couplings = list(map(tuple, np.random.default_rng(0).integers(41, size=(30, 2))))
        ours = np.zeros(len(GROUPS))
        for cell in (Cell(T, hundredths, 0) for hundredths in couplings):
            pair = experiment.system.function(T, *cell.couplings, **experiment.system.options)
            for place, group in enumerate(GROUPS):
                for method in (experiment.methods[index] for index in group.split("+")):
                    with threads(1):
                        call = partial(method.function, *pair, **method.options_for(cell))
                        ours[place] += best(call, 0.02, 2)[0] / len(couplings)
        row(name, T, *(f"{ratio:.0f}" for ratio in np.array(theirs) * scale / ours))
