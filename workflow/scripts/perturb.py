"""Apply an experiment's perturbations to the series of one shard."""

from whichway.studies.jobs import job
from whichway.studies.paper.series import perturb, read_series, write_series

with job(snakemake.log[0], snakemake.threads):
    shard = snakemake.params.shard
    clean = read_series(snakemake.input.series, shard.cells)
    write_series(perturb(shard, clean), snakemake.output.series)
