"""The systems against plain Python, bit for bit: on a chaotic map any slip shows at once."""

import numpy as np
import pytest

from whichway import systems

COUPLING = 35 * 0.01


def plain_linear(T, c, seed):
    random = np.random.RandomState(seed)
    orbit = [(random.normal(0, 0.1), random.normal(0, 0.1))]
    sd = np.sqrt(0.2)
    for _ in range(10_000 + T - 1):
        x, y = orbit[-1]
        orbit.append((0.8 * x + c * y + random.normal(0, sd), 0.4 * y + random.normal(0, sd)))
    return np.array(orbit[-T:]).T


def plain_ulam(T, c, seed):
    ring = np.random.RandomState(seed).normal(0, 0.1, 100)
    before = np.arange(100) - 1
    orbit = []
    for _ in range(100_000 + T):
        orbit.append((ring[1], ring[2]))
        z = c * ring[before] + (1 - c) * ring
        ring = 2 - z * z
    return np.array(orbit[-T:]).T


def plain_henon(T, step, seed):
    orbit = [tuple(np.random.RandomState(seed).normal(0, 0.1, 2).tolist()), (0.0, 0.0)]
    while len(orbit) < 100_000 + T:
        orbit.append(step(*orbit[-2], *orbit[-1]))
    return np.array(orbit[-T:]).T


def test_linear():
    np.testing.assert_array_equal(
        systems.linear(50, COUPLING, 101), plain_linear(50, COUPLING, 101)
    )


def test_ulam():
    np.testing.assert_array_equal(systems.ulam(50, COUPLING, 101), plain_ulam(50, COUPLING, 101))


def test_henon_uni():
    def step(x0, y0, x1, y1):
        driven = (COUPLING * x1 + (1 - COUPLING) * y1) * y1
        return 1.4 - x1 * x1 + 0.3 * x0, 1.4 - driven + 0.3 * y0

    np.testing.assert_array_equal(systems.henon_uni(50, COUPLING, 101), plain_henon(50, step, 101))


def test_henon_bi():
    def step(x0, y0, x1, y1):
        a, b = x1 * x1, y1 * y1
        return 1.4 - a + 0.3 * x0 + 0.05 * (a - b), 1.4 - b + 0.1 * y0 + 0.1 * (b - a)

    orbit = systems.henon_bi(50, 0.1, 0.05, b_y=0.1, seed=101)
    np.testing.assert_array_equal(orbit, plain_henon(50, step, 101))


@pytest.mark.parametrize(
    ("name", "arguments", "first"),
    [
        ("linear", (0.5,), (1.1440730281735896, -0.00992915031709697)),
        ("ulam", (COUPLING,), (-1.9559198144843504, -1.9746869085060892)),
        ("henon_uni", (COUPLING,), (-1.4567906901219994, 1.2639531265590158)),
        ("henon_bi", (0.1, 0.05, 0.3, 0.1), (0.1210092576122383, 0.0924517735079965)),
    ],
)
def test_series_start_as_the_published_ones_do(name, arguments, first):
    x, y = systems.SYSTEMS[name](1, *arguments)
    assert (x.item(), y.item()) == first


@pytest.mark.parametrize("name", systems.SYSTEMS)
@pytest.mark.parametrize(
    ("T", "coupling", "seed", "cause"),
    [
        (0, 0.1, 0, "T"),
        (10.5, 0.1, 0, "T"),
        (10, float("nan"), 0, "coupling"),
        (10, "0.1", 0, "coupling"),
        (10, 0.1, -1, "seed"),
        (10, 0.1, None, "seed"),
    ],
)
def test_bad_arguments_are_named(name, T, coupling, seed, cause):
    couplings = [coupling] * (2 if name == "henon_bi" else 1)
    with pytest.raises(ValueError, match=f"^{cause}"):
        systems.SYSTEMS[name](T, *couplings, seed=seed)


@pytest.mark.parametrize(
    ("name", "couplings"), [("ulam", [3]), ("henon_uni", [30]), ("henon_bi", [3, 3])]
)
def test_a_diverging_orbit_is_an_error(name, couplings):
    with pytest.raises(systems.DivergenceError, match=f"{name} diverges with coupling"):
        systems.SYSTEMS[name](10, *couplings)
