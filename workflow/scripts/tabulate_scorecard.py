"""Score each index on the scorecard's cubes."""

from whichway.cubes import open_cubes
from whichway.studies.jobs import job
from whichway.studies.scorecard.scores import scores
from whichway.studies.scorecard.table import scorecard
from whichway.studies.tables import save, write_csv

with job(snakemake):
    found = scores(snakemake.params.settings, open_cubes(snakemake.input))
    write_csv(snakemake.output.scores, found)
    save(scorecard(found), snakemake.output.tables)
