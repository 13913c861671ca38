"""Agreement with a package that has the same conventions."""

import numpy as np
import pytest

import whichway as ww

peer = pytest.importorskip("eyetrajectoriespy", reason="needs the peers dependency group")

SHIFTS = range(5, 100, 5)
SUPPORT = {
    "transitions": "n_effective",
    "target_histories": "n_target_histories",
    "joint_histories": "n_joint_histories",
    "min_support": "min_joint_history_count",
    "max_support": "max_joint_history_count",
    "singleton_fraction": "singleton_joint_history_fraction",
}
STATES = {"source_states": "n_source_states", "target_states": "n_target_states"}


def case(seed):
    random = np.random.default_rng(seed)
    x, z, noise = random.integers(-1, 1 + seed % 4, size=(3, 300))
    return random, x, np.where(random.random(300) < 0.15, np.roll(x, 2), noise), z


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("kind", ["", "conditional_"])
def test_estimate_diagnostics_and_p(seed, kind):
    random, x, y, z = case(seed)
    names = ["target_history", "source_history", "source_lag"]
    names += ["condition_history", "condition_lag"] if kind else []
    options = {name: int(random.integers(1, 4)) for name in names}
    options |= {"shifts": SHIFTS} | ({"condition": z} if kind else {})
    ours = ww.discrete.shift_test(x, y, **options)
    theirs = getattr(peer, f"{kind}transfer_entropy_circular_shift_test")(x, y, **options)
    bits = f"{kind}transfer_entropy_bits"
    for mine, other in [
        (ours.bits, getattr(theirs.observed, bits)),
        (ours.observed.local, getattr(theirs.observed, f"local_{bits}")),
        (ours.observed.local_frame()["t"], theirs.observed.time_indices),
        (ours.null, getattr(theirs, f"surrogate_{bits}")),
        (ours.null_mean, theirs.surrogate_mean_bits),
        (ours.centred, getattr(theirs, f"surrogate_centered_{bits}")),
        (ours.p, theirs.upper_tail_p_value),
        (ours.resolution, theirs.p_value_resolution),
    ]:
        np.testing.assert_allclose(mine, other, rtol=0, atol=1e-12)
    for mine, other in (SUPPORT | STATES).items():
        assert getattr(ours.observed.support, mine) == getattr(theirs.observed, other)


def test_the_grid():
    _, x, y, _ = case(1)
    grid = {"target_histories": [1, 2], "source_histories": [1, 2], "source_lags": [1, 2, 3]}
    ours = ww.discrete.sensitivity(x, y, **grid, shifts=SHIFTS)
    theirs = peer.transfer_entropy_parameter_sensitivity(x, y, **grid, shifts=SHIFTS).table
    columns = SUPPORT | {"bits": "transfer_entropy_bits", "p": "upper_tail_p_value"}
    np.testing.assert_allclose(ours[[*columns]], theirs[[*columns.values()]], rtol=0, atol=1e-12)
