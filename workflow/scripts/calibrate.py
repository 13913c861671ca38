"""Analyse the runs of one scenario."""

from whichway.core.atomic import replacing
from whichway.studies.calibration.study import claims
from whichway.studies.jobs import job

with job(snakemake.log[0], snakemake.threads), replacing(snakemake.output.claims) as partial:
    found = claims(snakemake.wildcards.scenario, snakemake.params.runs, snakemake.params.methods)
    found.to_csv(partial, index=False)
