"""From a table's columns of labels or whole numbers to states in time order."""

import unicodedata
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from whichway.core.arrays import Array
from whichway.discrete.states import FIRST_CONDITION, SOURCE, TARGET, States, encode, not_whole
from whichway.reading.options import Missing, missing_codes
from whichway.recording import Grid, shapes, sources
from whichway.recording.codes import numbers_among
from whichway.recording.values import numeric


@dataclass(frozen=True)
class Columns:
    """The states of the columns `names`, their places in time, and sentences on what was found."""

    names: list[Hashable]
    states: States
    grid: Grid
    notes: list[str]


def read_states(
    frame: pd.DataFrame,
    source: Hashable,
    target: Hashable,
    conditions: Sequence[Hashable],
    time: Hashable = None,
    trial: Hashable = None,
    shape: str | None = None,
    missing: Missing = None,
) -> Columns:
    """Order the rows as `analyse` does. An empty cell and a skipped time are missing samples."""
    missing = missing_codes(missing)
    table = sources.table(frame, time, trial, missing)
    table, grid = shapes.arranged(table, shape, time, trial, [source, target, *conditions])
    names = [table.find("source", source), table.find("target", target)]
    if names[SOURCE] == names[TARGET]:
        raise ValueError(f"{names[SOURCE]} cannot be both the source and the target")
    names += table.find_all("condition", conditions)

    notes, series, labels = [*table.notes, *grid.notes], [], []
    for name in names:
        # A rare state stands apart too, so only the codes that the user names are missing.
        column = table.columns[name]
        codes, own = _coded(
            name, column.mask(column.isin(numbers_among(missing))) if missing else column
        )
        placed = grid.place(np.where(codes < 0, np.nan, codes), np.nan)
        notes += _doubts(name, codes, own)
        series.append(np.split(placed, grid.ends[:-1]))
        labels.append(own)
    given = dict(zip(names[FIRST_CONDITION:], series[FIRST_CONDITION:], strict=True))
    states = encode(series[SOURCE], series[TARGET], given or None)
    values = [own[seen] for own, seen in zip(labels, states.values, strict=True)]
    return Columns(names, replace(states, values=values), grid, list(dict.fromkeys(notes)))


def _coded(name: Hashable, column: pd.Series) -> tuple[Array, Array]:
    """Each row's place among the column's states, or −1; and those states in order."""
    if column.isna().all():
        raise ValueError(f"all the values of {name} are missing")
    if column.dtype.kind in "Mmc":
        raise ValueError(f"{name} holds values such as {column.dropna().iloc[0]}, not states")
    if (numbers := numeric(column)) is not None:
        text = np.isnan(numbers) & column.notna().to_numpy()
        for wrong, fault in [
            (text, "among numbers; use only numbers or only labels, and leave gaps empty"),
            (
                not_whole(numbers),
                "that is not whole. Nothing is binned or rounded: code the states",
            ),
        ]:
            if wrong.any():
                row = int(wrong.argmax())
                shown = str(column[row])[:40]
                raise ValueError(f"{name} has a value ({shown!r} in data row {row + 1}) {fault}")
        if column.dtype.kind in "fO":
            codes, states = pd.factorize(numbers, sort=True)
            return codes, np.array([int(state) for state in states])
    codes, states = pd.factorize(column, sort=True)
    return codes, np.asarray(states)


def _doubts(name: Hashable, codes: Array, states: Array) -> list[str]:
    notes = []
    if missing := int((codes < 0).sum()):
        notes.append(f"{name} lacks {missing:,} of {len(codes):,} values.")
    spellings: dict[str, str] = {}
    for label in map(str, states) if states.dtype == object else ():
        bare = unicodedata.normalize("NFKC", label).casefold().rstrip(".")
        if (first := spellings.setdefault(bare, label)) != label:
            notes.append(f"In {name}, {first!r} and {label!r} count as different states.")
            break
    return notes
