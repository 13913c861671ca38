"""Gather one experiment's estimates into its cube."""

from whichway.cubes import write_cube
from whichway.studies.jobs import job
from whichway.studies.paper.cubes import assemble
from whichway.studies.paper.estimates import read_estimates

with job(snakemake.log[0], snakemake.threads):
    experiment = snakemake.params.experiment
    # The files come method by method, and shard by shard within each.
    parts = map(read_estimates, snakemake.input.estimates)
    estimates = {name: [next(parts) for _ in experiment.shards] for name in experiment.methods}
    write_cube(assemble(snakemake.params.study, experiment, estimates), snakemake.output.cube)
