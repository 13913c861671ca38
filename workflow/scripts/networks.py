"""Write the table and the figure of the network benchmark."""

from whichway.cubes import open_cubes
from whichway.studies.jobs import job
from whichway.studies.networks.figure import write_figure
from whichway.studies.networks.table import network_table
from whichway.studies.tables import save

with job(snakemake):
    table = network_table(open_cubes(snakemake.input))
    save(table, snakemake.output.tables)
    write_figure(table.tidy, snakemake.output.figures)
