"""Fail if the verification report has a failure."""

from whichway.studies.jobs import job
from whichway.studies.paper.verification.report import conclude

with job(snakemake):
    conclude(snakemake.input.json, snakemake.output.verdict)
