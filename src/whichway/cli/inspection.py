"""`whichway inspect`."""

import json as json_text
from typing import TYPE_CHECKING, Annotated, Any

from whichway.cli import inputs
from whichway.cli.options import listed, option
from whichway.cli.terminal import plain_errors, printable

if TYPE_CHECKING:
    from whichway.recording import Recording


def inspect(
    files: inputs.Files,
    columns: inputs.Columns = None,
    time: inputs.Time = None,
    trial: inputs.Trial = None,
    sheet: inputs.Sheet = None,
    separator: inputs.Separator = None,
    decimal: inputs.Decimal = None,
    header: inputs.Header = None,
    missing: inputs.Missing = None,
    shape: inputs.Shape = None,
    json: Annotated[bool, option("Output", "Print JSON and nothing else.", "--json")] = False,
) -> None:
    """Show how files are read: series, time, trials, gaps and skipped lines. Analyse nothing."""
    given = dict(locals())
    with plain_errors():
        from whichway.recording import as_recording

        frame, arranging = inputs.read(given)
        chosen = listed(columns, frame.columns) if columns else None
        found = _described(as_recording(frame, columns=chosen, **arranging))
        print(
            json_text.dumps(found, indent=2) if json else "\n".join(map(printable, _lines(found)))
        )


def _described(recording: "Recording") -> dict[str, Any]:
    import numpy as np

    from whichway.recording.spacing import spelled

    time, series = recording.time, {}
    for name, values in recording.series.items():
        absent = np.isnan(values)
        known = values[~absent]
        series[str(name)] = {
            "values": len(known),
            "missing": int(absent.sum()),
            "gaps": int((np.diff(absent, prepend=False) & absent).sum()),
            "least": float(known.min()) if len(known) else None,
            "greatest": float(known.max()) if len(known) else None,
        }
    return {
        "rows": int(recording.ends[-1]),
        "start": None if time is None else spelled(time.min()),
        "end": None if time is None else spelled(time.max()),
        "step": recording.step,
        "trials": np.diff(recording.ends, prepend=0).tolist(),
        "series": series,
        "unusable": {str(name): why for name, why in recording.unusable.items()},
        "notes": recording.notes,
    }


def _lines(found: dict[str, Any]) -> list[str]:
    lengths = " to ".join(f"{n:,}" for n in sorted({min(found["trials"]), max(found["trials"])}))
    lines = [
        f"Rows    {found['rows']:,}",
        f"Time    {found['start']} to {found['end']}" if found["start"] else "Time    row order",
        f"Step    {found['step'] or 'unknown'}",
        f"Trials  {len(found['trials']):,} of {lengths} rows",
        "",
    ]
    table = [["Series", "Values", "Missing", "Gaps", "Least", "Greatest"]]
    for name, one in found["series"].items():
        shown = [
            "-" if v is None else f"{v:,}" if isinstance(v, int) else f"{v:.7g}"
            for v in one.values()
        ]
        table.append([printable(name), *shown])
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for name, *cells in table:
        lines.append("  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]))
    notes = [f"{name} cannot be used: {why}." for name, why in found["unusable"].items()]
    notes += found["notes"]
    return lines + ["", "Notes", *(f"  {note}" for note in notes)] * bool(notes)
