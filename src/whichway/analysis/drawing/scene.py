"""What the graph and the matrix both show, and how they name and colour it."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from whichway.analysis import wording
from whichway.analysis.listing import links, shortened

if TYPE_CHECKING:
    from whichway.analysis.result import Analysis

# Okabe and Ito's colours. Each sign also has a shape of its own, for print.
COLOURS = {1: "#0072b2", -1: "#d55e00", 0: "#3b3b3b"}
SIGNS = {1: "raises", -1: "lowers", 0: "no one sign"}
INK, GREY, PALE = "#1c2127", "#7d8791", "#d8dde3"
_LONGEST_NAME = 72


class Edge(NamedTuple):
    """`weight` is 1 for the strongest link, and grows as the root of the strength."""

    source: int
    target: int
    sign: int
    delay: int
    weight: float


class Scene(NamedTuple):
    """Series go by their places in `names`. The strongest link comes first."""

    names: list[str]
    unusable: set[int]
    links: list[Edge]
    same_step: list[tuple[int, int]]
    strongest: float
    delay_unit: str

    @classmethod
    def of(cls, analysis: "Analysis") -> "Scene":
        places = {name: place for place, name in enumerate(analysis.names)}
        rows = links(analysis)
        strengths = np.nan_to_num([row.strength for row in rows])
        strongest = float(strengths.max(initial=0))
        weights = np.sqrt(strengths / strongest) if strongest else np.full(len(rows), 0.4)
        step = wording.duration(1, analysis.recording.step)
        return cls(
            [shortened(name, _LONGEST_NAME) for name in places],
            {place for name, place in places.items() if name not in analysis.adjusted},
            [
                Edge(places[row.source], places[row.target], row.sign, row.delay, weight)
                for row, weight in zip(rows, weights, strict=True)
            ],
            [(places[a], places[b]) for a, b in analysis.same_step],
            strongest,
            f"{step[2:]}s" if step.startswith("1 ") else f"steps of {step}",
        )

    @property
    def signs(self) -> list[int]:
        return [sign for sign in SIGNS if any(link.sign == sign for link in self.links)]

    def remarks(self, size: str, delays: bool) -> list[str]:
        """The legend's words. `size` is what shows strength."""
        said = [f"Numbers: delay in {self.delay_unit}"] * (
            delays and any(link.delay for link in self.links)
        )
        said += [f"{size}: strength, up to {self.strongest:.2g} nats"] * bool(self.strongest)
        said += ["No link was found"] * (not self.links)
        return said + ["Grey names could not be used"] * bool(self.unusable)
