"""Write the verification report, whatever its verdict."""

from whichway.cubes import open_cubes
from whichway.studies.jobs import job
from whichway.studies.paper.verification import verify
from whichway.studies.paper.verification.report import write_report

with job(snakemake):
    report = verify(open_cubes(snakemake.input.cubes), snakemake.params.published)
    write_report(report, snakemake.output.markdown, snakemake.output.json)
