"""Apply one index to the series of one shard."""

from whichway.studies.jobs import job
from whichway.studies.paper.estimates import estimate, write_estimates
from whichway.studies.paper.series import read_series

with job(snakemake.log[0], snakemake.threads):
    shard = snakemake.params.shard
    pairs = read_series(snakemake.input.series, shard.cells, shard.experiment.variants)
    write_estimates(estimate(shard, snakemake.wildcards.method, pairs), snakemake.output.estimates)
