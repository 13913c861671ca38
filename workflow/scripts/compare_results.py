"""Write the verification report, whatever its verdict."""

from whichway.cubes import open_cube
from whichway.study.jobs import job
from whichway.verification import verify, write_report

with job(snakemake.log[0], snakemake.threads):
    cubes = {cube.attrs["experiment"]: cube for cube in map(open_cube, snakemake.input.cubes)}
    report = verify(cubes, snakemake.params.published)
    write_report(report, snakemake.output.markdown, snakemake.output.json)
