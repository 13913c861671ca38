"""Analyse the runs of one scenario."""

from whichway.atomic import replacing
from whichway.calibration.study import claims
from whichway.study.jobs import job

with job(snakemake.log[0], snakemake.threads), replacing(snakemake.output.claims) as partial:
    claims(snakemake.wildcards.scenario, snakemake.params.runs).to_csv(partial, index=False)
