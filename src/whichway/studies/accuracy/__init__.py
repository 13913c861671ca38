"""How near TENDE, KSG and the Gaussian estimate come to known transfer entropies.

`design` lists the `cases` of each `sweep`, and `figures` and `table` show their cubes.
"""
