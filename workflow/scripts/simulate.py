"""Simulate the series of one shard."""

from whichway.studies.experiments.series import simulate, write_series
from whichway.studies.jobs import job

with job(snakemake):
    write_series(simulate(snakemake.params.shard), snakemake.output.series)
