"""Simulate the series of one shard."""

from whichway.studies.jobs import job
from whichway.studies.paper.series import simulate, write_series

with job(snakemake.log[0], snakemake.threads):
    write_series(simulate(snakemake.params.shard), snakemake.output.series)
