"""How near TENDE, KSG and the Gaussian estimate come to known transfer entropies.

`plan` lists the cases, `measure` estimates them, `cubes` arranges the estimates, and `figures` and
`table` show them. The workflow's target `tende` runs these steps.
"""
