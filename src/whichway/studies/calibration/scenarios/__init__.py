"""Kinds of data whose links are known, by theme. A scenario's name fixes its seeds."""

from whichway.studies.calibration.scenarios import (
    clocks,
    conditions,
    dynamics,
    everyday,
    links,
    noises,
    records,
    trials,
)

SCENARIOS = {
    name: scenario
    for theme in (noises, clocks, records, trials, conditions, links, dynamics, everyday)
    for name, scenario in theme.SCENARIOS.items()
}
