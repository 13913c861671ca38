"""Compare the KSG estimates on the linear process with their exact values.

The histogram estimates are left out: with a fixed number of bins they converge to something else.
"""

import json
import math

from whichway.figures.exact import closed_form
from whichway.figures.summaries import Cubes
from whichway.studies.paper.verification.comparison import MEAN, Comparison

# Allowances in nats, (bias, standard deviation of one run), at T = 10⁴, k = 4 and 20 lags.
_ERROR = {"te_ksg": (0.01, 0.01), "ctir": (0.002, 0.002)}
_STANDARD_ERRORS = 4


def compare(cubes: Cubes) -> Comparison:
    result = Comparison("closed_form", "Closed forms")
    if "linear" not in cubes:
        result.skip("the closed forms", ["the study has no linear experiment"])
        return result
    cube = cubes["linear"]
    runs = cube.sizes["run"]
    for T in cube["T"].values.tolist():
        for method, (bias, sd) in _ERROR.items():
            exact = closed_form(cube, method, T, cube.coupling.values)
            if exact is None:
                result.skip(
                    f"{method} at T = {T}", ["not run with options that have a closed form"]
                )
                continue
            scale = _error_scale(T, json.loads(cube.attrs["options"])[str(T)][method])
            each = cube.value.sel(T=T, method_name=method, drop=True)
            # Single runs catch one wrong value, and their mean catches a small common shift.
            parts = [(each, 1)]
            if runs > 1:
                parts.append((each.mean("run", skipna=False).expand_dims(run=[MEAN]), runs))
            for ours, count in parts:
                rows = ours.to_dataset(name="ours").assign(reference=exact).to_dataframe()
                rows = rows.reset_index().rename(columns={"direction": "quantity"})
                tolerance = scale * (bias + _STANDARD_ERRORS * sd / math.sqrt(count))
                result.frames.append(
                    rows.assign(experiment="linear", method=method, T=T, tolerance=tolerance)
                )
    return result


def _error_scale(T: int, options: dict) -> float:
    """Widen the allowances for fewer rows, neighbours or lags. They are never narrowed."""
    ratios = (10_000 / T, 4 / options.get("k", 4), 20 / options.get("max_lag", 20))
    return math.sqrt(math.prod(max(1, ratio) for ratio in ratios))
