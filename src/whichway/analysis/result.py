"""What an analysis returns."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, TypeAlias

import numpy as np
import pandas as pd

from whichway.analysis import convert, listing
from whichway.analysis.effects import Effect
from whichway.core.arrays import Array
from whichway.recording import Recording

if TYPE_CHECKING:
    import networkx as nx
    import xarray as xr
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Name: TypeAlias = Hashable
Kind: TypeAlias = Literal[
    "one way", "both ways", "moving together", "indirect", "no evidence", "cannot tell"
]

CAVEAT = (
    "This is predictive evidence: a link means that the source's past improves the prediction of "
    "the target. An unmeasured common driver can produce it, and so can a path through a series "
    "that was not allowed for."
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
    regression
        Whether this is the regression test, and not an index against surrogates.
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
    regression: bool = False


@dataclass(frozen=True)
class Verdict:
    """The conclusion for one pair of columns, as a `kind` and as a sentence."""

    pair: tuple[Name, Name]
    kind: Kind
    links: list[tuple[Name, Name]]
    text: str


@dataclass(frozen=True, repr=False)
class Analysis:
    """The result of `whichway.analyse`. Printing it gives the links.

    Attributes
    ----------
    links
        Every `(source, target)` that the evidence supports, across steps.
    same_step
        The pairs that move together within one step.
    network
        One row for each directed pair, with these columns beside `source` and `target`:

        link, p, p_adjusted
            Whether it is claimed; its p over all delays, terms and methods; and that corrected for
            all pairs.
        delay
            The first at which the source clearly acts, in rows.
        form
            "linear", "curved", "interaction" (it depends on another value), or "distribution" (it
            moves the spread or the shape).
        sign
            +1 or −1 if the link is monotone, and otherwise 0.
        effect, low, high, effect_unit
            The target's change for one unit of the source at that delay, with all else held, and a
            95% interval. For a monotone curve it is the average slope. With logarithms it is % per
            %.
        strength
            The information that the source adds, in nats. For a Gaussian link it is the transfer
            entropy.
        same_step, partial_correlation, p_same_step
            The pair's dependence within one step, with its corrected p.
        via, note
            The path of an indirect pair; why a pair was not tested, or was discounted.
    table
        One row for each directed pair and each index, with the numbers of its `Scan`, and
        `null_mean`, `null_sd`, `link` and `verdict`.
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
    logged
        The series whose logarithms were analysed.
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
    logged: list[Name]
    ends: Array
    stride: int
    alpha: float
    control: str
    pairwise: bool
    tried: str
    methods: str
    caveat: str = CAVEAT

    @property
    def names(self) -> list[Name]:
        """Every series, with those that could not be used."""
        return [*self.recording.series, *self.recording.unusable]

    def plot(
        self, ax: "Axes | None" = None, *, kind: Literal["auto", "graph", "matrix"] = "auto"
    ) -> "Figure":
        """Draw the links, and return the figure.

        Parameters
        ----------
        ax
            Axes to fit the drawing into. By default, a new figure takes the size that it needs.
        kind
            "auto" is a graph for up to 20 series and 50 lines, and a matrix beyond that.
        """
        from matplotlib import pyplot

        from whichway.analysis import drawing

        return drawing.draw(self, ax, kind, pyplot.figure)

    def to_networkx(self) -> "nx.DiGraph":
        """Every series as a node, and each link as an edge with its row of `network`.

        Same-step pairs have no direction, so they are not edges. `graph["same_step"]` lists them
        as `(a, b, attributes)`, which `add_edges_from` takes.
        """
        return convert.to_networkx(self)

    def to_xarray(self) -> "xr.Dataset":
        """Each column of `network` as a variable over `source` and `target`."""
        return convert.to_xarray(self)

    def __repr__(self) -> str:
        lines = []
        if self.links and not listing.only_pair(self):
            table = listing.table(self, listing.MOST_PRINTED)
            lines = [pd.DataFrame(table.rows, columns=table.headings).to_string(index=False)]
            lines.append(table.caption)
        return "\n".join([*lines, *listing.findings(self), *self.notes, self.caveat])
