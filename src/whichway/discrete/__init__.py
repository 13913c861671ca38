"""Transfer entropy between series of discrete states, in bits. See docs/guides/discrete.md."""

from whichway.discrete.estimate import TransferEntropy, transfer_entropy
from whichway.discrete.grid import sensitivity
from whichway.discrete.plots import plot_local, plot_null, plot_sensitivity
from whichway.discrete.shifts import ShiftTest, shift_test
from whichway.discrete.transitions import Support

__all__ = [
    "ShiftTest",
    "Support",
    "TransferEntropy",
    "plot_local",
    "plot_null",
    "plot_sensitivity",
    "sensitivity",
    "shift_test",
    "transfer_entropy",
]
