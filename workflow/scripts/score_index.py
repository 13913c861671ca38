"""Apply one index to the scorecard's experiments on one system."""

from whichway.studies.jobs import job
from whichway.studies.scorecard.running import run

with job(snakemake.log[0], snakemake.threads):
    group = snakemake.params.design.groups[snakemake.wildcards.group]
    run(group, snakemake.wildcards.method, snakemake.output.estimates)
