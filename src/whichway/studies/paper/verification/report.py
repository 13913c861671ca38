"""Count the comparisons, reach a verdict, and write it as JSON and Markdown."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from whichway.core.atomic import write_text
from whichway.studies.paper.verification.causes import CAUSES, TABLE_CAUSES
from whichway.studies.paper.verification.comparison import PLACE, Comparison, agrees, difference
from whichway.studies.tables import ABSENT, markdown_grid

# What verification.json holds; docs/guides/verification.md describes its keys.
Verification = dict[str, Any]

REQUIRED_SHARE = 0.99
_LISTED_IN_JSON = 1000
_LISTED_IN_MARKDOWN = 20


def build_report(comparisons: Iterable[Comparison]) -> Verification:
    sections = {comparison.name: _section(comparison) for comparison in comparisons}
    failures = []
    for section in sections.values():
        if count := section["unexplained_count"]:
            failures.append(f"{section['title']}: disagreements with no stated cause: {count}.")
        groups = {f"{row['method']} in {row['experiment']}": [row] for row in section["counts"]}
        for name, rows in (
            {"the whole": section["counts"]} if section["pooled"] else groups
        ).items():
            agree, outside = (sum(row[key] for row in rows) for key in ("agree_outside", "outside"))
            if agree < REQUIRED_SHARE * outside:
                failures.append(
                    f"{section['title']}: {name} agrees in {agree} of {outside} values outside "
                    f"the exceptions, under the required {REQUIRED_SHARE:.0%}."
                )
    compared = sum(row["compared"] for section in sections.values() for row in section["counts"])
    return {
        "passed": compared > 0 and not failures,
        "compared": compared,
        "failures": failures,
        "sections": sections,
    }


def write_report(report: Verification, markdown_path: str | Path, json_path: str | Path) -> None:
    write_text(markdown_path, _markdown(report))
    write_text(json_path, json.dumps(report, indent=1, allow_nan=False) + "\n")


def verdict(report: Verification) -> str:
    """The outcome in a word or two. With nothing compared, it has neither passed nor failed."""
    return "passed" if report["passed"] else "failed" if report["failures"] else "compared nothing"


def conclude(json_path: str | Path, path: str | Path) -> None:
    """Raise if the report failed, and else write its verdict. A pass leaves a file `.ok` too."""
    report = json.loads(Path(json_path).read_text(encoding="utf-8"))
    passed = Path(path).with_suffix(".ok")
    passed.unlink(missing_ok=True)
    if report["failures"]:
        see = f"Verification failed; see {Path(json_path).with_suffix('.md')}"
        raise SystemExit("\n".join([see, *report["failures"]]))
    write_text(path, f"Verification {verdict(report)}.\n")
    if report["passed"]:
        passed.touch()


def _section(comparison: Comparison) -> dict[str, Any]:
    section = {"title": comparison.title, "pooled": comparison.pooled, "notes": comparison.notes}
    if all(frame.empty for frame in comparison.frames):
        return section | {"counts": [], "causes": [], "unexplained_count": 0, "unexplained": []}
    rows = pd.concat(comparison.frames, ignore_index=True)
    outside = ~rows.get("excepted", pd.Series(False, rows.index))
    rows = rows.assign(
        cause=rows.get("cause"),
        difference=difference(rows),
        agree=agrees(rows),
        outside=outside,
        agree_outside=agrees(rows) & outside,
        difference_outside=difference(rows).where(outside),
    )
    rows["unexplained"] = ~rows.agree & rows.cause.isna()
    counts = rows.groupby(["experiment", "method"], sort=False).agg(
        compared=("agree", "size"),
        **{name: (name, "sum") for name in ("agree", "outside", "agree_outside", "unexplained")},
        median_difference=("difference_outside", "median"),
        largest_difference=("difference_outside", "max"),
    )
    counts["share"] = counts.agree_outside / counts.outside
    causes = rows.groupby(["cause", "experiment", "method"]).agg(
        count=("agree", "size"), largest_difference=("difference", "max")
    )
    causes = causes.reset_index()
    causes["description"] = [(CAUSES | TABLE_CAUSES)[name].description for name in causes.cause]
    columns = ["experiment", "method", *PLACE, "ours", "reference", "tolerance"]
    unexplained = rows[rows.unexplained].filter(columns)
    if comparison.printed_to:
        section["as_printed"] = int((rows.difference <= comparison.printed_to).sum())
        section["wider_tolerance"] = int((rows.tolerance > comparison.printed_to).sum())
    return section | {
        "counts": _records(counts.reset_index()),
        "causes": _records(causes),
        "unexplained_count": len(unexplained),
        "unexplained": _records(unexplained.head(_LISTED_IN_JSON)),
    }


def _records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """Return plain rows, with null for whatever is not finite."""
    return json.loads(frame.to_json(orient="records", double_precision=15))


def _markdown(report: Verification) -> str:
    if report["failures"]:
        outcome = "**Failed.**\n\n" + "\n".join(f"- {line}" for line in report["failures"])
    elif report["compared"]:
        outcome = (
            f"**Passed.** Of {report['compared']:,} values compared, each agrees or has a stated "
            f"cause. At least {REQUIRED_SHARE:.0%} of those outside the exceptions agree, for each "
            "index in each experiment and for Table 3 as a whole."
        )
    else:
        outcome = "**Nothing was compared.** The notes below say why."
    method = (
        "`docs/guides/verification.md` gives the tolerances. Differences are those outside the "
        "exceptions. A mean over runs counts as one value. The published linear, Ulam and Table 3 "
        "values of CCM have their directions swapped, and are turned round before comparison."
    )
    blocks = ["# Verification", outcome, method]
    for section in report["sections"].values():
        blocks += [f"## {section['title']}", *_section_blocks(section)]
    return "\n\n".join(block.rstrip() for block in blocks if block) + "\n"


def _section_blocks(section: dict[str, Any]) -> list[str]:
    blocks = []
    if "as_printed" in section:
        total, agree = (sum(row[key] for row in section["counts"]) for key in ("compared", "agree"))
        blocks.append(
            f"Of {total} entries, **{section['as_printed']} agree to the printed digit**, and "
            f"{agree} within their tolerance, which for {section['wider_tolerance']} is wider."
        )
    if count := section["unexplained_count"]:
        listed = section["unexplained"][:_LISTED_IN_MARKDOWN]
        blocks.append(f"Disagreements with **no stated cause** ({len(listed)} of {count}):")
        header = ["Experiment", "Index", "Cell", "Ours", "Reference", "Tolerance"]
        blocks.append(markdown_grid(header, map(_unexplained_row, listed), names=3))
    if section["counts"]:
        header = ["Experiment", "Index", "Agree", "Outside exceptions", "Share"]
        header += ["Median difference", "Largest"]
        blocks.append(markdown_grid(header, map(_count_row, section["counts"]), names=2))
    if section["causes"]:
        header = ["Cause of disagreement", "Experiment", "Index", "Values", "Largest"]
        blocks.append(markdown_grid(header, map(_cause_row, section["causes"]), names=3))
    return [*blocks, "\n".join(f"- {note}" for note in section["notes"])]


def _count_row(row: dict[str, Any]) -> list[str]:
    return [
        row["experiment"],
        row["method"],
        f"{row['agree']} of {row['compared']}",
        f"{row['agree_outside']} of {row['outside']}",
        _number(row["share"], ".2%"),
        _number(row["median_difference"]),
        _number(row["largest_difference"]),
    ]


def _cause_row(row: dict[str, Any]) -> list[str]:
    names = [row["description"], row["experiment"], row["method"]]
    return [*names, str(row["count"]), _number(row["largest_difference"])]


def _unexplained_row(row: dict[str, Any]) -> list[str]:
    cell = ", ".join(f"{name}={row[name]}" for name in PLACE if row.get(name) is not None)
    values = [_number(row[name], ".12g") for name in ("ours", "reference")]
    return [row["experiment"], row["method"], cell, *values, _number(row["tolerance"])]


def _number(value: float | None, form: str = ".2g") -> str:
    return ABSENT if value is None else format(value, form)
