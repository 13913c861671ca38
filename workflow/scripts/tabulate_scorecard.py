"""Score each index on the scorecard's cubes."""

from whichway.cubes import open_cubes
from whichway.studies.jobs import job
from whichway.studies.scorecard.scores import scores
from whichway.studies.scorecard.table import scorecard, write_scores
from whichway.studies.tables import save

with job(snakemake.log[0], snakemake.threads):
    found = scores(snakemake.params.settings, open_cubes(snakemake.input))
    write_scores(found, snakemake.output.scores)
    save(scorecard(found), snakemake.output.tables)
