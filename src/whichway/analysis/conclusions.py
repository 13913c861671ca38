"""From the evidence to a row for each directed pair, a scan for each method, and verdicts."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from whichway.analysis import rivals, wording
from whichway.analysis.effects import Effect
from whichway.analysis.methods import LinkTest
from whichway.analysis.network import Assessment, Way
from whichway.analysis.paths import Routes
from whichway.analysis.preparation import Prepared
from whichway.analysis.result import Kind, Name, Scan, Verdict
from whichway.inference.permutation import TOO_SHORT, UNDIRECTED

FORBIDDEN, REQUIRED = "it was ruled out beforehand", "it was required beforehand"
_ALIKE = "it predicts, but cannot be told from "


class Row(NamedTuple):
    """One directed pair. `Analysis.network` describes the columns."""

    source: Name
    target: Name
    link: bool = False
    delay: int = 0
    sign: int = 0
    effect: float = np.nan
    low: float = np.nan
    high: float = np.nan
    p: float = np.nan
    p_adjusted: float = np.nan
    strength: float = np.nan
    form: str = ""
    effect_unit: str = ""
    same_step: bool = False
    partial_correlation: float = np.nan
    p_same_step: float = np.nan
    via: str = ""
    note: str = ""


@dataclass
class Conclusions:
    """`names` are all the series, of which `obstacles` could not be tested, for the reasons given.

    `step` is the time from one row of the data to the next.
    """

    data: Prepared
    network: Assessment
    methods: Mapping[str, LinkTest]
    names: list[Name]
    obstacles: Mapping[Name, str]
    required: set[Way]
    step: str

    @cached_property
    def _places(self) -> dict[Name, int]:
        return {name: place for place, name in enumerate(self.data.names)}

    def _way(self, source: Name, target: Name) -> Way:
        return self._places.get(source, -1), self._places.get(target, -1)

    @cached_property
    def _shown(self) -> set[Way]:
        return {way for way, p in self.network.p_adjusted.items() if p <= self.data.settings.alpha}

    @cached_property
    def _links(self) -> set[Way]:
        return self._shown | (self.required & set(self.network.p))

    @cached_property
    def _paths(self) -> Routes:
        return Routes(sorted(self._shown))

    @cached_property
    def tried(self) -> str:
        return wording.tried(self.data.delays, self.data.step, self.step)

    def _obstacle(self, a: Name, b: Name) -> str:
        return "; ".join(self.obstacles[name] for name in (a, b) if name in self.obstacles)

    @cached_property
    def effects(self) -> dict[tuple[Name, Name], Effect]:
        return {
            (self.data.names[source], self.data.names[target]): effect
            for source, target in sorted(self._links)
            if (effect := self.network.findings[source, target].effects.get(source))
        }

    @cached_property
    def rows(self) -> dict[tuple[Name, Name], Row]:
        ways = (way for pair in combinations(self.names, 2) for way in (pair, pair[::-1]))
        return {way: self._row(*way) for way in ways}

    def _row(self, source: Name, target: Name) -> Row:
        if why := self._obstacle(source, target):
            return Row(source, target, note=why)
        network, data, way = self.network, self.data, self._way(source, target)
        r, p = network.same_step.get((min(way), max(way)), (np.nan, np.nan))
        found: dict[str, Any] = {"same_step": p <= data.settings.alpha, "p_same_step": p}
        found["partial_correlation"] = r
        if way not in network.p:
            notes = (one.note for one in network.evidence.get(way, {}).values())
            return Row(source, target, **found, note=max(notes, key=len, default=FORBIDDEN))
        found |= {"p": network.p[way], "p_adjusted": network.p_adjusted[way]}
        ran = [
            one
            for name, one in network.evidence[way].items()
            if self.methods[name].decides and one.p <= 1
        ]
        in_nats = [one for one in ran if one.unit in rivals.NATS]
        if way not in self._links:
            found["note"] = next((one.note for one in ran if one.note in rivals.RIVALS), "")
            if twins := self._twins(way):
                found["note"] = _ALIKE + twins
                return Row(source, target, **found)
            return Row(source, target, **found, via=self._via(way))
        if in_nats:
            found["strength"] = max(rivals.strength(min(in_nats, key=lambda one: one.p)), 0)
        if effect := self.effects.get((source, target)):
            found |= {"delay": effect.delay * data.step, "sign": effect.sign, "form": effect.form}
            found |= {"effect": effect.slope, "low": effect.low, "high": effect.high}
            if effect.sign:
                found["effect_unit"] = wording.effect_unit(*(data.logarithm[i] for i in way))
        return Row(source, target, True, **found, note=REQUIRED * (way in self.required))

    def _twins(self, way: Way) -> str:
        """The sources that predict the target as well as this one, if none of them is a link."""
        (source, target), stand_ins = way, self.network.findings[way].stand_ins
        if any(one.note in rivals.RIVALS for one in self.network.evidence[way].values()):
            return ""
        others = stand_ins.get(source) or {
            chosen for chosen, theirs in stand_ins.items() if source in theirs
        }
        if any((other, target) in self._links for other in others):
            return ""
        return " or ".join(str(self.data.names[other]) for other in sorted(others))

    def _via(self, way: Way) -> str:
        """The path that accounts for a source that would pass as a link if it were tested alone."""
        settings, alone = self.data.settings, self.network.findings[way].alone[way[0]]
        if settings.pairwise or alone * len(self.network.p) > settings.alpha:
            return ""
        if (paths := self._paths.between(*way)) is None:
            return ""
        back, on = ([str(self.data.names[i]) for i in path] for path in paths)
        return " → ".join([" ← ".join(back[::-1]), *on[1:]])

    @cached_property
    def scans(self) -> dict[tuple[Name, Name], list[Scan]]:
        """By pair: for each method, both directions."""
        return {
            pair: [self._scan(*way, name) for name in self.methods for way in (pair, pair[::-1])]
            for pair in combinations(self.names, 2)
        }

    def _scan(self, source: Name, target: Name, name: str) -> Scan:
        way, row, step = self._way(source, target), self.rows[source, target], self.data.step
        one, method = self.network.evidence.get(way, {}).get(name), self.methods[name]
        if one is None or np.isnan(one.p):
            return Scan(
                source,
                target,
                name,
                note=one.note if one else row.note,
                regression=method.index is None,
            )
        # An index that does not decide is corrected as if it did, without weighing on the others.
        scaled = (
            one.p / method.share * row.p_adjusted / row.p
            if method.decides
            else one.p * len(self.rows)
        )
        options = dict(one.options) | (method.index.fixed if method.index else {})
        own = options.get(
            "source_history", options.get("m", self.data.settings.source_history or 1)
        )
        history = self.network.findings[way].history
        return Scan(
            source, target, name, method.decides, one.note, one.unit, one.n,
            source_history=own,
            target_history=history if method.decides else options.get("m", 0),
            theiler=options.get("theiler", 0),
            delay=row.delay if row.delay and method.index is None else one.delay * step,
            value=float(one.value),
            p=float(one.p),
            p_adjusted=float(min(scaled, 1)),
            delays=one.delays * step,
            values=one.values,
            null=one.null,
            regression=method.index is None,
        )  # fmt: skip

    @cached_property
    def verdicts(self) -> list[Verdict]:
        return [self._verdict(a, b) for a, b in combinations(self.names, 2)]

    def _verdict(self, a: Name, b: Name) -> Verdict:
        def verdict(kind: Kind, text: str) -> Verdict:
            return Verdict((a, b), kind, links, f"{text} {self.tried}" if tested else text)

        def cannot_tell(why: str) -> Verdict:
            return verdict("cannot tell", f"{a} and {b}: cannot tell, because {why}.")

        rows, scans = [self.rows[a, b], self.rows[b, a]], self.scans[a, b]
        links = [(row.source, row.target) for row in rows if row.link]
        tested = any(scan.decides for scan in scans)
        short = any(scan.note == TOO_SHORT for scan in scans)
        together = wording.together(rows[0]) if rows[0].same_step else ""
        if why := self._obstacle(a, b):
            return cannot_tell(why)
        if links:
            text = wording.linked(rows, self.step) + f" They also {together}." * bool(together)
            text += f" This rests on the linear test alone: the data are {TOO_SHORT}." * short
            return verdict("both ways" if len(links) == 2 else "one way", text)
        for row in rows:
            if row.note.startswith(_ALIKE):
                twins = row.note.removeprefix(_ALIKE)
                return cannot_tell(
                    f"{row.target} is driven by {row.source} or by {twins}, which are too alike"
                )
        if together or any(row.note == rivals.SYMMETRIC for row in rows if self._views(rows)):
            return verdict(
                "moving together",
                f"{a} and {b} {together or 'move together'}, and neither was found to lead.",
            )
        if via := rows[0].via or rows[1].via:
            return verdict(
                "indirect", f"{a} and {b}: no direct link, but they are linked through {via}."
            )
        if short and tested:
            return cannot_tell(f"the data are {TOO_SHORT}, and no linear link was found")
        if any(
            scan.note == UNDIRECTED and scan.p_adjusted <= self.data.settings.alpha
            for scan in scans
        ):
            return cannot_tell("they are coupled, but no index that can tell direction finds one")
        for row in rows:
            if np.isnan(row.p) and (row.note != FORBIDDEN or not tested):
                why = (
                    "too few complete rows"
                    if "too few complete rows" in [s.note for s in scans]
                    else row.note
                )
                return cannot_tell(f"{row.source} → {row.target} could not be tested ({why})")
        return verdict("no evidence", f"{a} and {b}: no evidence of a link either way.")

    def _views(self, rows: list[Row]) -> bool:
        """Whether the pair would have had a link but for its symmetry."""
        for row in rows:
            way = self._way(row.source, row.target)
            raw = (
                [by_source[way[0]].p for by_source in self.network.findings[way].evidence.values()]
                if way in self.network.p
                else []
            )
            if np.nanmin([1, *raw]) * len(self.network.p) <= self.data.settings.alpha:
                return True
        return False
