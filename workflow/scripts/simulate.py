"""Simulate the series of one shard."""

from whichway.study.jobs import job
from whichway.study.series import simulate, write_series

with job(snakemake.log[0], snakemake.threads):
    write_series(simulate(snakemake.params.shard), snakemake.output.series)
