"""Which links hold across recordings, and which differ between groups of them?

`study` reads the recordings, and `alignment` prepares them alike. `models` chooses one model of
each target, which `estimates` fits to each recording. `claims` puts the estimates to the `tests`,
and `result` labels the answer.
"""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import xarray as xr

from whichway.analysis import sampling
from whichway.analysis.clock import Times
from whichway.analysis.wording import tried
from whichway.core import checks
from whichway.core.parallel import one_blas_thread, spread
from whichway.core.progress import Report
from whichway.followup import parts, results
from whichway.followup.compare import result, study
from whichway.followup.compare.alignment import aligned
from whichway.followup.compare.claims import Claims
from whichway.followup.compare.estimates import Estimates, estimates, in_pieces
from whichway.followup.compare.measures import measures
from whichway.followup.compare.models import Laid, model
from whichway.reading.options import Missing

__all__ = ["compare"]

_USUAL_DELAY = 20
MOST_MEASURES = 2 * 10**8


def compare(
    groups: Mapping[Any, Any] | Sequence[Any],
    *,
    paired: bool = False,
    columns: Sequence[Hashable] | None = None,
    time: Hashable | None = None,
    trial: Hashable | None = None,
    condition: Sequence[Hashable] | str = (),
    where: Hashable | None = None,
    shape: str | None = None,
    missing: Missing = None,
    alpha: float = 0.05,
    delay: int | None = None,
    max_delay: int | None = None,
    history: int | None = None,
    trend: int | None = None,
    season: float | None = None,
    logarithm: bool | None = None,
    nonlinear: bool | None = None,
    stride: int | None = None,
    seed: int = 0,
    progress: Report | None = None,
) -> xr.Dataset:
    """Find the direct links that hold across recordings, and those that differ between groups.

    One model of each target is fitted to every recording, and each recording counts as one
    observation. Links are measured without units, so a channel's gain does not matter.

    Parameters
    ----------
    groups
        A mapping from each group's name to a list of its recordings, or to a dict of them by
        subject. A plain list is one group. A recording is any `data` that `analyse` takes, with
        40 rows or more. Their lengths may differ.
    paired
        Whether the groups are conditions with the same subjects: in the same order in lists, or
        under the same keys in dicts.
    columns, time, trial, condition, where, shape, missing
        As in `analyse`, for every recording. `where` is the name of a column.
    alpha
        The chance allowed of any false claim, of a link in a group or of a difference.
    delay, max_delay, history, trend, season, logarithm, nonlinear, stride
        As in `analyse`. If they are None, they are chosen for all recordings together. Delays are
        in rows, and reach 20 at most unless `max_delay` says more.
    seed
        Fixes the permutations.
    progress
        Called with the steps done and their total.

    Returns
    -------
    xarray.Dataset
        Over `source` and `target`: `differs`, `p_difference`, `p_difference_adjusted` and `delay`.
        With `group`: `link`, `p`, `p_adjusted`, `mean_effect` and `mean_strength`. With
        `recording`: the `effect` at `delay`, in standard deviations of the innovations, and the
        `strength`, which is half the sum of squared effects. With `contrast`,
        for each two groups: `difference`, `low`, `high`, their `measure`, and `p_contrast`.

    References
    ----------
    Ibragimov and Müller (2016), Review of Economics and Statistics 98, 83–96, for t tests on
    estimates of unequal variance. Westfall and Young (1993), Resampling-Based Multiple Testing.

    Examples
    --------
    >>> import whichway as ww
    >>> def subject(coupling, seed):
    ...     return dict(zip("xy", ww.systems.linear(300, coupling, seed=seed)))
    >>> rest, task = [subject(0, s) for s in range(8)], [subject(0.6, s) for s in range(8, 16)]
    >>> found = ww.compare({"rest": rest, "task": task}).sel(source="y", target="x")
    >>> found.link.values.tolist(), bool(found.differs)
    ([False, True], True)
    """
    settings = parts.settings(
        alpha=alpha, delay=delay, max_delay=max_delay, history=history, trend=trend, season=season,
        logarithm=logarithm, nonlinear=nonlinear, stride=stride, seed=seed,
    )  # fmt: skip
    arranging: dict[str, Any] = {
        "columns": columns,
        "time": time,
        "trial": trial,
        "condition": condition,
    }
    arranging |= {"where": where, "shape": shape, "missing": missing}
    members = study.members(groups, checks.flag("paired", paired), arranging)
    names, report = study.checked(members, logarithm), progress or (lambda *_: None)
    order = {one.subject: place for place, one in reversed(list(enumerate(members)))}
    places: dict[str, list[int]] = {one.group: [] for one in members}
    for place in sorted(range(len(members)), key=lambda i: order[members[i].subject] * paired):
        places[members[place].group].append(place)

    with one_blas_thread():
        report(0, 3)
        recordings, step, notes = aligned(members, names, settings)
        # The group of the shortest trials must have room for the delays.
        typical = min(
            (_median([recordings[i][-1].times for i in one]) for one in places.values()),
            key=lambda times: (times.typical, times.length),
        )
        usual = sampling.usual_delays(typical)[:_USUAL_DELAY]
        delays = sampling.delays(typical, step, settings) if delay or max_delay else usual
        curved = nonlinear is not False
        kinds = measures(delays, curved)
        if len(members) * len(names) ** 2 * len(kinds) > MOST_MEASURES:
            raise ValueError(
                f"compare takes {MOST_MEASURES:,} recordings times pairs times measures at most, "
                f"and each pair has {len(kinds)}; choose fewer columns or a shorter max_delay"
            )
        reach = max(delays[-1], usual[-1], history or 1)
        laid = [Laid(whole, reach, curved) for whole, *_ in recordings]
        work = typical.length * len(names)
        report(1, 3)
        models = spread(
            lambda target: model(laid, target, typical.length, history),
            range(len(names)),
            rows=work,
        )
        report(2, 3)

        def measure(place: int) -> Estimates:
            pieces = (Laid(one, reach, curved) for one in recordings[place][1:])
            return in_pieces(estimates(laid[place], models, delays), pieces, models, delays)

        found = spread(measure, range(len(laid)), rows=work)
        bends = [any(c.feature for c in one if c.series == i) for i, one in enumerate(models)]
        # A driven series knows of its driver's level too, which is never removed exactly.
        imperfect = np.array(bends) | (np.mean([one[0].levelled for one in recordings]) > 0.25)
        sharing = np.array([one[0].sharing for one in recordings])
        claims = Claims(
            found, kinds, list(places.values()), paired, sharing, imperfect, alpha, seed
        )
    if all(np.isnan(one.links).all() for one in found):
        raise ValueError(f"no recording has enough complete rows for a test. {' '.join(notes)}")
    unit = next((one.recording.step for one in members if one.recording.step), "")
    notes = [
        *study.notes(members, names),
        *notes,
        *result.notes(members, names, found, claims, alpha),
    ]
    return results.stamp(
        result.dataset(members, names, found, kinds, claims, step, alpha), "compare", notes=notes,
        alpha=alpha, paired=paired, nonlinear=curved, step=unit,
        tried=tried(delays, step, unit), too_small=result.too_small(members, claims),
    )  # fmt: skip


def _median(times: list[Times]) -> Times:
    return sorted(times, key=lambda one: one.length)[len(times) // 2]
