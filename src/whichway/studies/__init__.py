"""One engine, and the studies on it. The workflow schedules them; none knows of Snakemake.

A study is made of sweeps (`sweep`). `plan` names their files by `digests`, `estimates` fills one,
and `assembly` gathers those of a sweep into its cube.
"""
