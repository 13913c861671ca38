from pathlib import Path

import numpy as np
import yaml

from whichway.studies.assembly import assemble
from whichway.studies.paper.config import experiments
from whichway.studies.paper.verification import paper_options

CONFIG = Path(__file__).parents[4] / "config" / "config.yaml"


def test_the_default_study_has_the_papers_options():
    """Otherwise verification would pass over its values with only a note."""
    config = yaml.safe_load(CONFIG.read_text(encoding="utf-8")) | {"runs": 1}
    departures = []
    for experiment in experiments(config).values():
        blanks = [{"seconds": np.zeros(len(shard.cells))} for shard, _ in experiment.jobs()]
        cube = assemble("paper", experiment, blanks)
        for T in experiment.lengths:
            departures += [paper_options.departures(cube, T, m) for m in paper_options.METHODS]
    assert departures == [[]] * 90
