"""Groups of recordings whose links are known, and what `compare` claims of them."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from whichway.core.arrays import Array
from whichway.studies.calibration.followups.parts import (
    events,
    evoked,
    forced,
    mixed,
    named,
    pair,
    remembering,
    season,
)
from whichway.studies.calibration.scenarios import SCENARIOS as SINGLE
from whichway.studies.calibration.scenarios.parts import with_gaps
from whichway.studies.sweep import Outcome

Make = Callable[[Generator, int], Array]
SHORT, LONG = 150, 900


class Groups(NamedTuple):
    """Two groups. `make` gives a recording of a length, and `second` one of the second group.

    `links` hold in both groups, unless x → y `differs`. If they are `paired`, each subject has a
    link of its own, and `make` is not used.
    """

    description: str
    make: Make
    links: tuple[str, ...] = ()
    second: Make | None = None
    differs: bool = False
    sizes: tuple[int, int] = (15, 15)
    lengths: tuple[int, int] = (SHORT, LONG)
    paired: bool = False


def _coupled(mean: float, sd: float = 0.0, **options: Any) -> Make:
    return lambda random, n: pair(random, n, random.normal(mean, sd), **options)


def _seasonal(coupling: float, size: float) -> Make:
    return lambda random, n: pair(random, n, coupling) + season(random, n, 12, size)


def _in_trials(coupling: float, gains: float = 0.0) -> Make:
    return lambda random, n: (
        pair(random, (n // 30, 60), coupling) + evoked(random, n // 30, 60, gains)
    )


def _one_stimulus(random: Generator, n: int) -> Array:
    film = np.random.default_rng(0).normal(size=LONG + 2)
    return pair(random, n) + random.normal(1, 0.3) * np.array([film[2 : n + 2], film[:n]])


def _varied(size: float) -> Make:
    def make(random: Generator, n: int) -> Array:
        return pair(random, n, random.choice([-size, size]), delay=int(random.integers(1, 6)))

    return make


def _weak_driver(random: Generator, n: int) -> Array:
    z, x = pair(random, n, 0.8)
    return np.array([x, remembering(0.12 * np.roll(z, 3) + random.normal(size=n), 0.3 + 0 * z), z])


def _chain(coupling: float) -> Make:
    def make(random: Generator, n: int) -> Array:
        x, y = pair(random, n, coupling)
        return np.array(
            [x, y, remembering(0.5 * np.roll(y, 1) + random.normal(size=n), 0.3 + 0 * y)]
        )

    return make


def _skewed(random: Generator, n: int) -> Array:
    return pair(random, n, min(random.lognormal(-2, 1), 1.5))


def _resonant(coupling: float) -> Make:
    def ringing(inputs: Array, period: float) -> Array:
        root = np.full(len(inputs), 0.97 * np.exp(2j * np.pi / period))
        return remembering(remembering(inputs + 0j, root), root.conj()).real

    def make(random: Generator, n: int) -> Array:
        noise = random.normal(size=(2, n + 200))
        x = ringing(noise[0], 30)
        return np.array([x, ringing(noise[1] + coupling * np.roll(x, 1), 20)])[:, 200:]

    return make


def _one_shock(random: Generator, n: int) -> Array:
    noise = np.array([[1, 0], [0.8, 0.6]]) @ random.normal(size=(2, n + 200))
    return remembering(noise, np.broadcast_to([[0.98], [0.9]], noise.shape).copy())[:, 200:]


def _own_trend(random: Generator, n: int) -> Array:
    trend = np.polynomial.Legendre(random.normal(0, 3, 4))(np.linspace(-1, 1, n))
    return pair(random, n) + np.array([[1], [0.7]]) * trend


def _own_cycle(random: Generator, n: int) -> Array:
    return pair(random, n, memory=0.8) + season(random, n, random.uniform(8, 50), 3)


def _rare(chance: float, passed: float = 0.0) -> Make:
    return partial(events, chance=chance, passed=passed)


def _showers(random: Generator, n: int) -> Array:
    return events(random, n, 0.025 * np.exp(season(random, n, 30, 0.7))) * random.gamma(
        1, 1, (2, n)
    )


_XY, _EQUAL = ("xy",), (300, 300)
SCENARIOS = {
    "independent": Groups("AR(0.5) pairs", pair),
    "independent_many": Groups(
        "The same, 60 and 60, of 60 and 300 rows", pair, sizes=(60, 60), lengths=(60, 300)
    ),
    "slow": Groups("AR(0.98) pairs", _coupled(0, memory=0.98)),
    "walks": Groups("Random walks", _coupled(0, memory=1.0)),
    "tails": Groups("Heavy tails", _coupled(0, tails=2)),
    "memories": Groups(
        "Memory 0.9 against 0.1", _coupled(0, memory=0.9), (), _coupled(0, memory=0.1)
    ),
    "season": Groups("A season", _seasonal(0, 2)),
    "faint_season": Groups("A season too faint for the short recordings", _seasonal(0, 0.4)),
    "own_trend": Groups("A cubic trend of each recording's own", _own_trend, lengths=(SHORT, 300)),
    "own_cycle": Groups("A cycle of each recording's own", _own_cycle, lengths=(SHORT, 300)),
    "evoked": Groups("Trials with an evoked response", _in_trials(0)),
    "evoked_gains": Groups("The same, of varying size", _in_trials(0, 0.5)),
    "stimulus": Groups("One stimulus for all recordings", _one_stimulus),
    "mixture": Groups("Mixtures of two signals", mixed),
    "same": Groups("The same link in all", _coupled(0.5), _XY),
    "same_many": Groups(
        "The same, 60 and 60, of 60 and 300 rows",
        _coupled(0.5),
        _XY,
        sizes=(60, 60),
        lengths=(60, 300),
    ),
    "same_slow": Groups("The same link, AR(0.95)", _coupled(0.3, memory=0.95), _XY),
    "same_memories": Groups(
        "The same link, memory 0.8 against 0.2",
        _coupled(0.4, memory=0.8),
        _XY,
        _coupled(0.4, memory=0.2),
        lengths=_EQUAL,
    ),
    "same_season": Groups("The same link, a season", _seasonal(0.5, 2), _XY),
    "same_evoked": Groups("The same link, an evoked response", _in_trials(0.4, 0.5), _XY),
    "same_square": Groups("The same square", _coupled(0.4, through=np.square), _XY),
    "same_gaps": Groups(
        "The same link, 20% gaps in one group",
        _coupled(0.5),
        _XY,
        lambda random, n: with_gaps(random, pair(random, n, 0.5)),
    ),
    "same_gains": Groups(
        "The same link, other units in one group",
        _coupled(0.5),
        _XY,
        lambda random, n: pair(random, n, 0.5) * np.array([[30], [0.1]]),
    ),
    "same_small": Groups(
        "The same link, 6 short and 30 long", _coupled(0.4, 0.05), _XY, sizes=(6, 30)
    ),
    "same_skewed": Groups("Skewed sizes of link, 8 and 30", _skewed, _XY, sizes=(8, 30)),
    "same_varied": Groups("Links of either sign, at delays 1 to 5", _varied(0.5), _XY),
    "same_paired": Groups("Paired, each subject with its own link", pair, _XY, paired=True),
    "weak_driver": Groups("A common driver, weak on one side", _weak_driver, ("zx", "zy")),
    "stronger": Groups(
        "0.2 against 0.4", _coupled(0.2, 0.08), _XY, _coupled(0.4, 0.08), True, (20, 20), _EQUAL
    ),
    "unequal": Groups(
        "0.5 in the short against 0.25", _coupled(0.5, 0.08), _XY, _coupled(0.25, 0.08), True
    ),
    "varied": Groups(
        "None against either sign and any delay", pair, _XY, _varied(0.4), True, lengths=_EQUAL
    ),
    "square": Groups(
        "None against a square", pair, _XY, _coupled(0.2, through=np.square), True, lengths=_EQUAL
    ),
    "chain": Groups(
        "The first link of a chain: none against 0.8",
        _chain(0),
        ("xy", "yz"),
        _chain(0.8),
        True,
        lengths=_EQUAL,
    ),
    "slow_stronger": Groups(
        "0.15 against 0.3, AR(0.95)",
        _coupled(0.15, memory=0.95),
        _XY,
        _coupled(0.3, memory=0.95),
        True,
    ),
    "few": Groups(
        "None against 0.5, in 6 and 6", pair, _XY, _coupled(0.5, 0.05), True, (6, 6), _EQUAL
    ),
    "one_shock": Groups("AR(0.98) and AR(0.9), with correlated innovations", _one_shock),
    "events": Groups("Events in 2% of steps", _rare(0.02)),
    "events_rates": Groups("Events in 0.7% against 4%", _rare(0.007), (), _rare(0.04)),
    "showers": Groups("Rare events of any size, with a season", _showers),
    "same_events": Groups("The same link between rare events", _rare(0.02, 0.5), _XY),
    "forced": Groups("Chaotic populations in one season", partial(forced, coupling=0)),
    "same_forced": Groups("The same, with a link", partial(forced, coupling=0.4), _XY),
}
_SLOW: dict[str, tuple[str, Callable[[float], Make]]] = {
    "ar90": ("AR(0.9)", lambda coupling: _coupled(coupling, memory=0.9, delay=2)),
    "ar98": ("AR(0.98)", lambda coupling: _coupled(coupling, memory=0.98)),
    "walk": ("Random walks", lambda coupling: _coupled(coupling, memory=1.0)),
    "resonance": ("AR(2) resonances", lambda coupling: _resonant(coupling / 4)),
}
SCENARIOS |= {
    f"{name}_{state}_{second}": Groups(
        f"{words}, {state}, of {SHORT} and {second} rows",
        maker(coupling),
        _XY if coupling else (),
        lengths=(SHORT, second),
    )
    for name, (words, maker) in _SLOW.items()
    for state, coupling in (("apart", 0), ("linked", 0.2))
    for second in (SHORT, LONG)
}


def claims(scenario: str, random: Generator) -> Outcome:
    """Whether any link or difference was claimed falsely, and whether the truth was found.

    A scenario of `analyse` gives two groups of ten, of which the first keeps half of its rows.
    """
    from whichway.followup.compare import compare  # Slow to import.

    if scenario in SCENARIOS:
        _, make, links, second, differs, sizes, lengths, paired = SCENARIOS[scenario]
        groups: dict[Any, list] = {
            name: [named(maker(random, length)) for _ in range(size)]
            for name, maker, size, length in zip(
                "ab", (make, second or make), sizes, lengths, strict=True
            )
        }
        if paired:
            own = random.normal(0.4, 0.2, sizes[0])
            groups = {n: [named(pair(random, n, one)) for one in own] for n in lengths}
        found = compare(groups, paired=paired)
    else:
        plain, differs = SINGLE[scenario.removeprefix("analyse_")], False
        links = tuple(way for way in ("xy", "yx") if getattr(plain, way))
        drawn = [plain.arguments(random) for _ in range(20)]
        tables = [one.pop("data") for one in drawn]
        halves = [{k: v[: max(len(v) // 2, 50)] for k, v in one.items()} for one in tables[:10]]
        found = compare({"a": halves, "b": tables[10:]}, **drawn[0])
    names = found.source.values.tolist()
    false, different = found.link.values.copy(), found.differs.values.copy()
    ways = [tuple(map(names.index, way)) for way in links]
    right = all(false[way].any() for way in ways) if ways else np.nan
    for way in ways:
        false[way] = False
    if differs:
        right, different[0, 1] = different[0, 1], False
    return {"false_link": false.any(), "false_difference": different.any(), "found": right}
