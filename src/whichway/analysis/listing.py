"""A network as a short table and a few sentences, for printing, the terminal and the page."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from whichway.analysis import wording

if TYPE_CHECKING:
    from whichway.analysis.conclusions import Row
    from whichway.analysis.result import Analysis, Verdict

MOST_PRINTED, _MOST_NAMED = 20, 5
_UNSIGNED = {"curved": "turns", "interaction": "varies", "distribution": "spread"}
_EXPLAINED = {
    "turns": "a curve that rises and falls",
    "varies": "it depends on another value",
    "spread": "the target's spread or shape changes",
}


class Listing(NamedTuple):
    """Text in cells. The first `names` columns are words, and the rest are numbers."""

    caption: str
    headings: list[str]
    rows: list[list[str]]
    names: int = 2


def shortened(name: object, most: int) -> str:
    """A name on one line. A long one loses its middle, since names often differ at their ends."""
    text = "".join(one if one.isprintable() else " " for one in str(name))
    return text if len(text) <= most else f"{text[: most // 2]}…{text[1 - most // 2 :]}"


def probability(p: float) -> str:
    if np.isnan(p):
        return "-"
    return f"{p:.2g}" if p >= 1e-4 else "<0.0001"


def links(analysis: "Analysis") -> list["Row"]:
    """The links' rows, strongest first."""
    found = analysis.network[analysis.network["link"]]
    return list(found.sort_values("strength", ascending=False, kind="stable").itertuples())


def together(analysis: "Analysis") -> list["Row"]:
    """A row for each same-step pair, closest first."""
    pairs, network = set(analysis.same_step), analysis.network
    rows = network[network["same_step"]].itertuples()
    once = (row for row in rows if (row.source, row.target) in pairs)
    return sorted(once, key=lambda row: -abs(row.partial_correlation))


def indirect(analysis: "Analysis") -> list[str]:
    """The path of each pair that is linked only through others, shortest first."""
    pairs = {frozenset(one.pair) for one in analysis.verdicts if one.kind == "indirect"}
    paths: dict[frozenset, str] = {}
    for row in analysis.network[analysis.network["via"] != ""].itertuples():
        if (pair := frozenset((row.source, row.target))) in pairs:
            paths.setdefault(pair, row.via)
    return sorted(paths.values(), key=lambda path: path.count("→") + path.count("←"))


def tested(analysis: "Analysis") -> list["Verdict"]:
    """The verdicts on pairs of usable series. One of the notes covers all the others."""
    return [one for one in analysis.verdicts if all(name in analysis.adjusted for name in one.pair)]


def only_pair(analysis: "Analysis") -> "Verdict | None":
    return tested(analysis)[0] if len(analysis.adjusted) == 2 else None


def table(analysis: "Analysis", most: int) -> Listing:
    """The strongest links."""
    rows = links(analysis)[:most]
    units = {row.effect_unit for row in rows if row.sign}
    cells = [
        {
            "Source": str(row.source),
            "Target": str(row.target),
            "Delay": wording.delay(row.delay, analysis.recording.step) if row.delay else "-",
            "Effect": f"{row.effect:+.3g}" if row.sign else _UNSIGNED.get(row.form, "-"),
            "95% interval": f"{row.low:.3g} to {row.high:.3g}" if row.sign else "",
            **({"Unit": row.effect_unit} if len(units) > 1 else {}),
            "Strength": "-" if np.isnan(row.strength) else f"{row.strength:.3f}",
            "p": probability(row.p_adjusted),
        }
        for row in rows
    ]
    said = [f"The {most} strongest of {len(analysis.links):,} links."] * (
        len(analysis.links) > most
    )
    if len(units) == 1:
        (unit,) = (one if one.startswith("per") else f"in {one}" for one in units)
        said.append(f"Effect is the target's change {unit} of the source.")
    used = {one["Effect"] for one in cells}
    said += [f"'{word}': {meaning}." for word, meaning in _EXPLAINED.items() if word in used]
    said.append("Strength is in nats; p is adjusted for every search.")
    if noted := [f"{row.source} → {row.target}: {row.note}" for row in rows if row.note]:
        said.append(f"{first_few(noted)}.")
    headings = list(cells[0]) if cells else []
    return Listing(" ".join(said), headings, [list(one.values()) for one in cells])


def headline(analysis: "Analysis") -> str:
    """The verdict on one pair, or else how many links were found and which delays were tried."""
    if verdict := only_pair(analysis):
        return verdict.text
    if len(analysis.adjusted) < 2:
        return "Cannot tell: fewer than two series can be used."
    if all(one.kind == "cannot tell" for one in tested(analysis)):
        return "Cannot tell for any pair."
    count, kind = len(analysis.links), "pairwise" if analysis.pairwise else "direct"
    rate = "family-wise level" if analysis.control == "familywise" else "false discovery rate"
    return (
        f"{f'{count:,}' if count else 'No'} {kind} link{'s' * (count > 1)} found among "
        f"{len(analysis.adjusted)} series, at a {rate} of {analysis.alpha:g}. {analysis.tried}"
    )


def findings(analysis: "Analysis") -> list[str]:
    """The headline, and a sentence on each kind of pair that the table of links leaves out."""
    said = [headline(analysis)]
    if only_pair(analysis):
        return said
    if rows := together(analysis):
        pairs = [f"{row.source} and {row.target} ({row.partial_correlation:.2f})" for row in rows]
        said.append(f"Moving together within one step (partial correlation): {first_few(pairs)}.")
    if paths := indirect(analysis):
        said.append(f"Linked only through other series: {first_few(paths)}.")
    return said + remainder(analysis)


def remainder(analysis: "Analysis") -> list[str]:
    """Sentences on the pairs that are neither linked, nor same-step, nor indirect."""
    verdicts, same_step = tested(analysis), set(analysis.same_step)
    moving = [one.pair for one in verdicts if one.kind == "moving together"]
    level = [f"{a} and {b}" for a, b in moving if (a, b) not in same_step]
    said = [f"Moving together, with neither found to lead: {first_few(level)}."] * bool(level)
    counts = Counter(one.kind for one in verdicts)
    if count := counts["cannot tell"]:
        first = next(one for one in verdicts if one.kind == "cannot tell")
        text = first.text.removesuffix(f" {analysis.tried}")
        said.append(f"Cannot tell for {count:,} pairs, such as {text}" if count > 1 else text)
    if count := counts["no evidence"]:
        said.append(f"No evidence of a link in {count:,} of the {len(verdicts):,} pairs.")
    return said


def first_few(items: Sequence[str]) -> str:
    more = len(items) - _MOST_NAMED
    return "; ".join(items[:_MOST_NAMED]) + f"; and {more:,} more" * (more > 0)
