"""What a study's jobs cost, from their logs."""

import math
from pathlib import Path

import pandas as pd

from whichway.studies.jobs import logged_cost
from whichway.studies.tables import ABSENT, Table


def by_rule(logs: Path) -> Table:
    """Sum up the logs, which are named `<rule>.log` or `<rule>/<job>.log`."""
    records = [
        (log.relative_to(logs).parts[0].removesuffix(".log"), *cost)
        for log in logs.rglob("*.log")
        if (cost := logged_cost(log))
    ]
    jobs = pd.DataFrame(records, columns=["rule", "seconds", "megabytes"])
    tidy = jobs.groupby("rule", as_index=False).agg(
        jobs=("seconds", "size"),
        cpu_s=("seconds", "sum"),
        longest_cpu_s=("seconds", "max"),
        peak_mb=("megabytes", "max"),
    )
    rows = [
        [
            rule,
            str(count),
            f"{total:.1f}",
            f"{longest:.1f}",
            ABSENT if math.isnan(peak) else f"{peak:.0f}",
        ]
        for rule, count, total, longest, peak in tidy.itertuples(index=False)
    ]
    caption = "Every job that has a log in the study's folder, superseded estimates included."
    header = ["Rule", "Jobs", "CPU seconds", "Longest job", "Peak memory (MB)"]
    return Table(caption, tidy, header, rows)
