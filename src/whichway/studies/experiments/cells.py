"""One simulated pair of an experiment."""

from typing import NamedTuple

_COUPLING_UNIT = 0.01
_SEED_STEP = 101


class Cell(NamedTuple):
    """One simulation, and any perturbation of it. Couplings are counted in hundredths."""

    T: int
    hundredths: tuple[int, ...]
    run: int
    perturbation: str = ""

    @property
    def couplings(self) -> tuple[float, ...]:
        # Not j / 100: that is sometimes another float, and the maps are chaotic.
        return tuple(j * _COUPLING_UNIT for j in self.hundredths)

    @property
    def seed(self) -> int:
        return _SEED_STEP * self.run

    def __str__(self) -> str:
        couplings = ", ".join(f"{coupling:.2f}" for coupling in self.couplings)
        return f"T = {self.T}, coupling {couplings}, run {self.run} {self.perturbation}".strip()
