"""Every index, scored on the same questions. See docs/scorecard.md.

`design` turns the config into experiments, and `running` applies one index to a group of them.
`gathering` makes cubes, which `scores` reduces with `intervals` for the `table`, `figure` and
`page`.
"""
