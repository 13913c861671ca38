"""Estimate one batch of cases by one method."""

import numpy as np

from whichway.core.atomic import replacing
from whichway.studies.accuracy.measure import measure
from whichway.studies.jobs import job

with job(snakemake.log[0], snakemake.threads), replacing(snakemake.output.estimates) as partial:
    recording = tuple(np.load(snakemake.input[0])) if snakemake.input else None
    cases, options = snakemake.params.cases, snakemake.params.options
    measure(snakemake.wildcards.method, cases, options, recording).to_csv(partial, index=False)
