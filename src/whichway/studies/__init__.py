"""One engine, and the studies on it. The workflow schedules them; none knows of Snakemake."""
