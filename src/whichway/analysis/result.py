"""What an analysis returns."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from whichway.analysis.effects import Effect
from whichway.core.arrays import Array
from whichway.recording import Recording

Name: TypeAlias = Hashable
Kind: TypeAlias = Literal[
    "one way", "both ways", "moving together", "indirect", "no evidence", "cannot tell"
]

CAVEAT = (
    "This is predictive evidence: a link means that the source's past improves the prediction of "
    "the target. An unmeasured common driver can produce it, and so can a path through a series "
    "that was not allowed for."
)
# With more pairs than this, printing gives only the verdicts that found a link.
_FEW_PAIRS = 3


@dataclass(frozen=True)
class Scan:
    """One index for one direction, over all delays.

    If it could not be run, `note` says why, the arrays are empty and the numbers are NaN or 0.

    Attributes
    ----------
    delays, values
        The index at each delay that was tried. An index that has no delay has the one entry 0.
    delay, value
        Those with the strongest evidence. For a link, `granger` gives the first delay at which the
        source acts, and the value of all its terms.
    null
        The index on surrogates of the source. It serves for every delay. `granger` needs none, and
        has quantiles of its null distribution here.
    p
        Corrected for the search over delays and terms.
    p_adjusted
        Corrected also for the searches over indices and pairs.
    decides
        Whether this index counts towards the verdict. If not, `note` says why.
    """

    source: Name
    target: Name
    method: str
    decides: bool = False
    note: str = ""
    unit: str = ""
    n: int = 0
    source_history: int = 0
    target_history: int = 0
    theiler: int = 0
    delay: int = 0
    value: float = np.nan
    p: float = np.nan
    p_adjusted: float = np.nan
    delays: Array = field(default_factory=lambda: np.empty(0, int), repr=False)
    values: Array = field(default_factory=lambda: np.empty(0), repr=False)
    null: Array = field(default_factory=lambda: np.empty(0), repr=False)


@dataclass(frozen=True)
class Verdict:
    """The conclusion for one pair of columns, as a `kind` and as a sentence."""

    pair: tuple[Name, Name]
    kind: Kind
    links: list[tuple[Name, Name]]
    text: str


@dataclass(frozen=True, repr=False)
class Analysis:
    """The result of `whichway.analyse`. Printing it gives the verdicts.

    Attributes
    ----------
    links
        Every `(source, target)` that the evidence supports, across steps.
    same_step
        The pairs that move together within one step.
    network
        One row for each directed pair, with its delay, sign, effect and p-value.
    table
        One row for each directed pair and each index.
    verdicts, scans
        One for each pair, and one for each row of `table`.
    effects
        For each link, the shape of the target's response. Its `delay` counts kept rows.
    choices
        For each column, a sentence on how it was modelled.
    notes
        What was found in the data as a whole, such as gaps and columns left out.
    adjusted, clock
        The columns less what the clock explains, in standard deviations, and what it explains, in
        their own units. Both have every `stride`-th row of each trial of `recording`.
    ends
        Where each trial of `adjusted` ends.
    tried
        A sentence on the delays that were tried.
    methods
        A paragraph for a paper.
    """

    links: list[tuple[Name, Name]]
    same_step: list[tuple[Name, Name]]
    network: pd.DataFrame
    table: pd.DataFrame
    verdicts: list[Verdict]
    scans: list[Scan]
    effects: dict[tuple[Name, Name], Effect]
    choices: dict[Name, str]
    notes: list[str]
    recording: Recording
    adjusted: dict[Name, Array]
    clock: dict[Name, Array]
    ends: Array
    stride: int
    alpha: float
    control: str
    pairwise: bool
    tried: str
    methods: str
    caveat: str = CAVEAT

    def __repr__(self) -> str:
        lines = [verdict.text for verdict in self.verdicts]
        if len(lines) > _FEW_PAIRS:
            lines = [one.text.removesuffix(f" {self.tried}") for one in self.verdicts if one.links]
            kinds = Counter(one.kind for one in self.verdicts if not one.links)
            counts = ", ".join(f"{kind} {count:,}" for kind, count in kinds.items())
            lines += [f"Pairs with no link: {counts}."] * bool(kinds) + [self.tried]
        return "\n".join([*lines, *self.notes, self.caveat])
