"""Apply an experiment's perturbations to the series of one shard."""

from whichway.studies.experiments.series import perturb, read_series, simulations, write_series
from whichway.studies.jobs import job

with job(snakemake):
    shard = snakemake.params.shard
    clean = read_series(snakemake.input.series, simulations(shard))
    write_series(perturb(shard, clean), snakemake.output.series)
