"""A study, from its config to estimates: experiments, their cells, shards of cells, and files.

The workflow schedules these steps; nothing here knows of Snakemake.
"""
