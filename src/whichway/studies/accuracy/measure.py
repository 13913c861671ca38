"""Estimate a batch of cases by one method, a direction at a time."""

import importlib
import time
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from whichway.core.arrays import Pair
from whichway.studies.accuracy.cases import Case, Recorded, key
from whichway.studies.accuracy.methods import METHODS


def measure(
    method: str, cases: Iterable[Case], options: Mapping[str, Any], recording: Pair | None = None
) -> pd.DataFrame:
    """Return a row for each case and direction. Cases of Santa Fe B need its `recording`."""
    name, to_nats, own_options = METHODS[method]
    # Imported by name, so that one method's code is not in the digest of the others.
    index = getattr(importlib.import_module(f"whichway.indices.{name}"), name)
    rows = []
    for case in cases:
        for direction in ("xy", "yx"):
            pair, histories = _inputs(case, direction, recording)
            given = {**own_options, **options, **histories, "seed": case.run}
            start = time.process_time()
            try:
                result = index(*pair, direction=direction, **given)
            except Exception as error:
                error.add_note(f"{method} on {case}, direction {direction}")
                raise
            row = {
                "method_name": method,
                "direction": direction,
                "case": key(case),
                "seconds": time.process_time() - start,
                "value": to_nats * getattr(result, direction),
                "note": result.note,
            }
            fit = getattr(result, f"fit_{direction}", None)
            details = ("se", "gap", "reliable", "recipe")
            rows.append(row | {detail: getattr(fit, detail, None) for detail in details})
    return pd.DataFrame(rows).astype({"se": float, "gap": float, "reliable": float})


def _inputs(case: Case, direction: str, recording: Pair | None) -> tuple[Pair, dict[str, int]]:
    if not isinstance(case, Recorded):
        return case.series(), {}
    if recording is None:
        raise ValueError(f"{case} needs the Santa Fe recording")
    histories = {"source_history": case.source_history, "target_history": case.target_history}
    return case.series(recording, direction), histories
