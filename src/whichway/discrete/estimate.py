"""The plug-in estimate of transfer entropy (Schreiber 2000), with or without conditions."""

import math
from functools import cached_property
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from whichway.core import checks
from whichway.core.arrays import Array
from whichway.core.embedding import trial_of
from whichway.core.series import SeriesLike
from whichway.discrete import _loops, writeup
from whichway.discrete.settings import SETTINGS, Past, PerCondition, pasts
from whichway.discrete.states import SOURCE, TARGET, Condition, States, encode
from whichway.discrete.transitions import Support, Transitions

if TYPE_CHECKING:
    import pandas as pd

_SHORT = 10_000


class TransferEntropy:
    """An estimate. It keeps its own copy of the data, and counts the details when they are read.

    Attributes
    ----------
    bits
        The mean of the local values; NaN if there is no transition.
    n
        The number of transitions counted.
    target_history, source_history, source_lag
        As declared.
    """

    def __init__(self, states: States, declared: list[Past]) -> None:
        self.transitions = Transitions(states, declared)
        self.bits, self.n = self.transitions.bits(), self.transitions.n
        self.target_history = declared[TARGET].history
        self.source_history, self.source_lag = declared[SOURCE]

    def __repr__(self) -> str:
        shown = ("bits", "n", *SETTINGS, "note")
        return f"TransferEntropy({', '.join(f'{key}={getattr(self, key)!r}' for key in shown)})"

    @property
    def note(self) -> str:
        """Why the estimate is NaN or bound to be 0; otherwise empty."""
        states = self.transitions.states
        if not self.transitions.possible:
            needed, longest = self.transitions.back + 1, states.lengths.max()
            return f"a transition spans {needed:,} samples, and the longest trial has {longest:,}"
        if not self.n:
            return "every transition has a missing sample"
        constant = [states.titles[one] for one in (SOURCE, TARGET) if states.sizes[one] == 1]
        return f"the {constant[0]} is constant" if constant else ""

    @property
    def local(self) -> Array:
        """Each transition's value in bits, in order of time. Some may be negative."""
        return self.transitions.local

    @property
    def support(self) -> Support:
        return self.transitions.support

    def local_frame(self) -> "pd.DataFrame":
        """A row for each transition: `trial`, `t` within it, `bits`, `target` and the histories.

        A history's columns say how far back they lie: `source_2` is the source at t − 2.
        """
        import pandas as pd

        states, samples = self.transitions.states, self.transitions.samples
        trials = trial_of(samples, states.ends)

        def taken(series: int, step: int) -> Array:
            return states.values[series][states.codes[series, samples - step]]

        columns = {
            "trial": trials,
            "t": samples - (states.ends - states.lengths)[trials],
            "bits": self.local,
            "target": taken(TARGET, 0),
        }
        order = [TARGET, SOURCE, *range(TARGET + 1, len(states.codes))]
        for series in order if self.transitions.possible else []:
            title = states.titles[series].replace(" ", "_", 1)
            for step in self.transitions.pasts[series].steps:
                columns[f"{title}_{step}"] = taken(series, step)
        return pd.DataFrame(columns)

    def summary(self) -> dict[str, Any]:
        """The settings, the estimate and its support, as a row of the sensitivity grid."""
        head = (*SETTINGS, "bits")
        support = vars(self.support).copy()
        if not support["condition_states"]:
            del support["condition_states"]
        return {key: getattr(self, key) for key in head} | support | {"note": self.note}

    def report(self, **wording: Unpack[writeup.Wording]) -> str:
        """A paragraph with all that a reader needs to judge the estimate.

        Parameters
        ----------
        **wording
            `source` and `target` name the series. `states` says how the states were defined, and
            `sampling_unit` what one sample is, such as "20 ms". The data cannot tell those two, so
            the paragraph has a gap in square brackets for each that is not given.
        """
        return writeup.paragraph(self, None, **wording)


class _Short(TransferEntropy):
    """Of two short arrays of integers, where numbering the states would take most of the time."""

    def __init__(self, pair: Array, own: int, history: int, lag: int) -> None:
        self._pair, self.bits = pair, _loops.short_information(pair, own, history, lag)
        self.n = pair.shape[1] - max(own, lag + history - 1)
        self.target_history, self.source_history, self.source_lag = own, history, lag

    @cached_property
    def transitions(self) -> Transitions:  # type: ignore[override]
        declared = [Past(self.source_history, self.source_lag), Past(self.target_history, 1)]
        return Transitions(encode(*self._pair), declared)


def _are_short(source: Any, target: Any) -> bool:
    if not (type(source) is type(target) is np.ndarray and source.shape == target.shape):
        return False
    whole = source.dtype.kind in "bi" and target.dtype.kind in "bi"
    return bool(whole and source.ndim == 1 and 0 < len(source) <= _SHORT)


def transfer_entropy(
    source: SeriesLike,
    target: SeriesLike,
    *,
    target_history: int,
    source_history: int,
    source_lag: int,
    condition: Condition = None,
    condition_history: PerCondition = None,
    condition_lag: PerCondition = None,
) -> TransferEntropy:
    """How many bits the source's past adds to the prediction of the target's next state.

    Parameters
    ----------
    source, target
        Integers, booleans or whole-number floats, with NaN or None for a missing sample. A list of
        series is a set of trials, whose transitions are pooled.
    target_history
        k: the target's past is y[t−1] … y[t−k].
    source_history, source_lag
        l and d: the source's past is x[t−d] … x[t−d−l+1].
    condition
        A process whose past is known as well, or a mapping from names to several.
    condition_history, condition_lag
        As for the source, and required with a condition. Each may be a mapping by name.

    Returns
    -------
    TransferEntropy
        The estimate in bits, with its local values and its support.

    References
    ----------
    Schreiber (2000), Physical Review Letters.

    Examples
    --------
    >>> import numpy as np
    >>> import whichway as ww
    >>> x = np.random.default_rng(0).integers(2, size=1000)
    >>> y = np.roll(x, 1)  # y copies x a step later
    >>> pasts = {"target_history": 1, "source_history": 1, "source_lag": 1}
    >>> round(ww.discrete.transfer_entropy(x, y, **pasts).bits, 1)
    1.0
    """
    settings = target_history, source_history, source_lag
    alone = condition is None and condition_history is None and condition_lag is None
    if alone and _are_short(source, target):
        own, history, lag = map(checks.whole, SETTINGS, settings)
        if own + history + lag <= _SHORT:
            found = _Short(np.array((source, target), np.int64), own, history, lag)
            if not math.isnan(found.bits):
                return found
    states = encode(source, target, condition)
    return TransferEntropy(states, pasts(states, settings, (condition_history, condition_lag)))
