"""Analyse the runs of one scenario."""

from whichway.atomic import replacing
from whichway.calibration.study import claims
from whichway.study.jobs import job

with job(snakemake.log[0], snakemake.threads), replacing(snakemake.output.claims) as partial:
    found = claims(snakemake.wildcards.scenario, snakemake.params.runs, snakemake.params.methods)
    found.to_csv(partial, index=False)
