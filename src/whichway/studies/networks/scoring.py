"""One method on one network."""

import math
import zlib

from whichway.plugins import PluginFailure
from whichway.plugins.wrappers import NetworkPlugin
from whichway.studies.sweep import Outcome, timed
from whichway.systems.networks import NETWORKS, Links

SCORES = ("precision", "recall", "f1", "any_false")


def scores(found: Links, true: Links) -> dict[str, float]:
    """Precision is NaN if nothing is found. Recall and F1 are if there is nothing to find."""
    right = len(found & true)
    return {
        "precision": right / len(found) if found else math.nan,
        "recall": right / len(true) if true else math.nan,
        "f1": 2 * right / (len(found) + len(true)) if true else math.nan,
        "any_false": float(right < len(found)),
    }


def scored(system: str, size: int, T: int, run: int, method: NetworkPlugin) -> Outcome:
    """The scores and CPU seconds of `method`, or NaN and a note if it raises."""
    series, true = NETWORKS[system](T, size, seed=zlib.crc32(f"{system} {run}".encode()))
    # This imports the method, which must not count towards its time.
    method.check({})
    try:
        found, seconds = timed(method, series)
    except PluginFailure as failure:
        return dict.fromkeys((*SCORES, "seconds"), math.nan) | {"note": str(failure)}
    return {**scores(found, true), "seconds": seconds, "note": ""}
