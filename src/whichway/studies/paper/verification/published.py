"""Read the authors' per-run values from a folder or a URL, checking each file's SHA-256."""

import hashlib
import io
from pathlib import Path

import numpy as np
import pandas as pd

from whichway.studies.downloads import download, is_url
from whichway.studies.paper.verification.paper_options import CCM_UNSWAPPED, METHODS

# From simulation-data/ in github.com/tedinburgh/causality-review, commit 4c04a0a.
AUTHORS_FILES = {
    "lp_values.csv": "740718d62b0fef1ac3eb5a60b54e68c9a78190c7f8726a700c8b44eaa73c7b7b",
    "ul_values.csv": "3e61233af0c374b0e570bf9e4dd1579cc77000d7468ac236eeb96595183f7a65",
    "hu_values.csv": "38a2e64d2e111c7eb5385a45e4b32bcfdc467f998a1bcd7e98076241309b2116",
}
# Cells of the other experiments, recomputed with the authors' program. They are optional.
SAMPLE_FILES = {
    "henon_bi_sample.csv": "bbdf420335ec85974852e962a3991b1857877f2715f32491a480ae79a3944beb",
    "ulam_perturbed_sample.csv": "9f9786a4404da3483d5c08acc5d7eb590362e5684629eb11b1003e65aea598d1",
}
# The experiment in each of the authors' files, and what its columns run over besides the methods.
_LAYOUTS = {
    "lp_values.csv": ("linear", [10_000], ["xy", "yx"]),
    "ul_values.csv": ("ulam", [1_000, 100_000], ["xy", "yx"]),
    "hu_values.csv": ("henon_uni", [1_000, 10_000, 100_000], ["net"]),
}
_SAMPLE_CONSTANTS: dict[str, dict[str, int | str]] = {
    "henon_bi_sample.csv": {"T": 10_000},
    "ulam_perturbed_sample.csv": {"T": 1_000, "experiment": "ulam_perturbed"},
}


def load_published(location: str | Path) -> dict[str, pd.DataFrame]:
    """Return one row for each published value, by experiment, with CCM the right way round."""
    found: dict[str, pd.DataFrame] = {}
    for name, expected in (AUTHORS_FILES | SAMPLE_FILES).items():
        data = _read(str(location), name, expected)
        if data is None:
            if name in AUTHORS_FILES:
                raise FileNotFoundError(f"published={location} has no {name}")
            continue
        rows = _authors_rows(name, data) if name in AUTHORS_FILES else _sample_rows(name, data)
        rows["sampled"] = name in SAMPLE_FILES
        found |= {str(experiment): part for experiment, part in rows.groupby("experiment")}
    return found


def _read(location: str, name: str, sha256: str) -> bytes | None:
    """A file's checked content, or None if it is not there."""
    url, path = f"{location.rstrip('/')}/{name}", Path(location).expanduser() / name
    try:
        data = download(url) if is_url(location) else path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    if (found := hashlib.sha256(data).hexdigest()) != sha256:
        raise ValueError(f"{name} in {location} has the wrong SHA-256: {found}, not {sha256}")
    return data


def _authors_rows(name: str, data: bytes) -> pd.DataFrame:
    experiment, lengths, quantities = _LAYOUTS[name]
    index = pd.MultiIndex.from_product(
        [range(10), np.arange(101) / 100, lengths, METHODS, quantities],
        names=["run", "coupling", "T", "method", "quantity"],
    )
    values = np.genfromtxt(io.BytesIO(data), delimiter=",").ravel()
    rows = pd.DataFrame({"experiment": experiment, "reference": values}, index).reset_index()
    # The linear and Ulam files have CCM's directions swapped. The Hénon net index is right.
    unswapped = (rows["T"] == CCM_UNSWAPPED["T"]) & (rows.coupling == CCM_UNSWAPPED["coupling"])
    ccm = (rows.method == "ccm") & ~unswapped
    rows.loc[ccm, "quantity"] = rows.quantity[ccm].replace({"xy": "yx", "yx": "xy"})
    return rows


def _sample_rows(name: str, data: bytes) -> pd.DataFrame:
    wide = pd.read_csv(io.BytesIO(data))
    wide = wide.assign(**_SAMPLE_CONSTANTS[name])
    return wide.melt(
        wide.columns.drop(["xy", "yx"]).tolist(), var_name="quantity", value_name="reference"
    )
