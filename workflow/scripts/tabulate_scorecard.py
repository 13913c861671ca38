"""Gather the scorecard's estimates into cubes, and score each index."""

from whichway.studies.jobs import job
from whichway.studies.scorecard.gathering import gather
from whichway.studies.scorecard.scores import scores
from whichway.studies.scorecard.table import scorecard, write_scores
from whichway.studies.tables import save

with job(snakemake.log[0], snakemake.threads):
    design, output = snakemake.params.design, snakemake.output
    cubes = gather(snakemake.params.study, design, snakemake.input.estimates, output.cubes)
    found = scores(design, cubes)
    write_scores(found, output.scores)
    save(scorecard(found), output.tables)
