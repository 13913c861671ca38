"""Gather the recordings' analyses into one cube, compare their groups, and write the report."""

from whichway.studies.batch import summary
from whichway.studies.batch.files import Entry
from whichway.studies.batch.job import load
from whichway.studies.jobs import job

with job(snakemake):
    design, found = snakemake.params.design, [*map(load, snakemake.input.analysed)]
    files = [Entry(*one) for one in design["files"]]
    cube = summary.cube(files, found, design["paired"], design["options"])
    summary.write(cube, snakemake.output, snakemake.params.study)
