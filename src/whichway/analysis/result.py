"""What an analysis returns."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from whichway.core.arrays import Array
from whichway.recording import Recording

Name: TypeAlias = Hashable
Kind: TypeAlias = Literal["one way", "both ways", "no evidence", "cannot tell"]

CAVEAT = (
    "This is predictive evidence: a link means that the source's past improves the prediction of "
    "the target. An unmeasured common driver can produce it, and so can a path through a "
    "third series."
)


@dataclass(frozen=True)
class Scan:
    """One index for one direction, over all delays.

    If it could not be run, `note` says why, the arrays are empty and the numbers are NaN or 0.

    Attributes
    ----------
    delays, values
        The index at each delay that was tried. An index that has no delay has the one entry 0.
    delay, value
        Those with the strongest evidence or, for a linear link, the first at which the source acts.
    null
        The index on surrogates of the source. It serves for every delay.
    p
        Corrected for the search over delays.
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
        Every `(source, target)` that the evidence supports.
    table
        One row for each direction of each pair and each index.
    verdicts, scans
        One for each pair, and one for each row of `table`.
    choices
        For each column, a sentence on how it was adjusted and modelled.
    notes
        What was found in the data as a whole, such as gaps and columns left out.
    adjusted
        The columns less trend, season and level shifts, at every `stride`-th row of `recording`.
    ends
        Where each trial of `adjusted` ends.
    methods
        A paragraph for a paper.
    """

    links: list[tuple[Name, Name]]
    table: pd.DataFrame
    verdicts: list[Verdict]
    scans: list[Scan]
    choices: dict[Name, str]
    notes: list[str]
    recording: Recording
    adjusted: dict[Name, Array]
    ends: Array
    stride: int
    alpha: float
    methods: str
    caveat: str = CAVEAT

    def __repr__(self) -> str:
        return "\n".join([*(verdict.text for verdict in self.verdicts), *self.notes, self.caveat])
