"""Draw the scorecard, and write its page."""

from whichway.scorecard.figure import write_figure
from whichway.scorecard.page import write_page
from whichway.scorecard.table import read_scores
from whichway.study.jobs import job

with job(snakemake.log[0], snakemake.threads):
    scores, output = read_scores(snakemake.input.scores), snakemake.output
    write_figure(scores, [output.pdf, output.png])
    write_page(scores, snakemake.params.study, output.png, output.page)
