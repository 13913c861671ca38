"""Fail if the verification report says so."""

import json
import sys
from pathlib import Path

report = json.loads(Path(snakemake.input.json).read_text())
failures = "\n".join(report["failures"])
Path(snakemake.log[0]).write_text(failures)
if not report["passed"]:
    sys.exit(f"Verification failed; see {snakemake.input.markdown}\n{failures}")
