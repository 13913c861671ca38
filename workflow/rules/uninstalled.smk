# All that there is without the package: enough for Snakemake's catalog to lint.
from snakemake.logging import logger

logger.warning(
    "This workflow needs the package whichway. "
    "Install it with `uv sync`, or with `conda env create -f environment.yml`."
)
CUBES = {"missing": "whichway is not installed"}
FIGURES_AND_TABLES = VERIFICATION = []
