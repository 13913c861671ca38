"""Every index, scored on the same questions. See docs/guides/scorecard.md.

`design` turns the config into experiments, whose cubes `scores` reduces with `intervals` for the
`table`, `figure` and `page`.
"""
