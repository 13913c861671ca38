"""Apply one index to the scorecard's experiments on one system."""

from whichway.scorecard.running import run
from whichway.study.jobs import job

with job(snakemake.log[0], snakemake.threads):
    group = snakemake.params.design.groups[snakemake.wildcards.group]
    run(group, snakemake.wildcards.method, snakemake.output.estimates)
