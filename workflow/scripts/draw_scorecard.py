"""Draw the scorecard, and write its page."""

from whichway.studies.jobs import job
from whichway.studies.scorecard.figure import write_figure
from whichway.studies.scorecard.page import write_page
from whichway.studies.scorecard.table import read_scores

with job(snakemake):
    scores, output = read_scores(snakemake.input.scores), snakemake.output
    write_figure(scores, [output.pdf, output.png])
    write_page(scores, snakemake.params.study, output.png, output.page)
