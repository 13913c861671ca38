"""The names and captions that the figures and the table share."""

from whichway.core import labels

METHODS = {"tende": "TENDE", "te_ksg": "KSG", "gaussian": "Gaussian"}
SYSTEMS = {"linear": "Linear", "threshold": "Threshold"}
# For each system, the direction of its link and then the reverse.
WAYS = {"linear": ("yx", "xy"), "threshold": ("xy", "yx")}
SANTA_FE_WAYS = {"xy": "Breathing → heart", "yx": "Heart → breathing"}
PUBLISHED = "TENDE as published"
CAPTIONS = {
    "coupling": "Transfer entropy against coupling",
    "length": "Transfer entropy against the length of the series",
    "redundant": "One linked channel among channels of noise",
    "stacking": "Independent copies, as they are and after a random rotation of the channels",
    "santa_fe": "Santa Fe B, beside the same series with the source shifted in time",
    "accuracy": "Estimates of transfer entropy beside the truth and the published values",
}


def direction(system: str, way: str) -> str:
    return f"{labels.DIRECTIONS[way]} ({'link' if way == WAYS[system][0] else 'reverse'})"
