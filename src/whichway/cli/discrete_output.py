"""What `whichway discrete` finds, on the terminal and as JSON, CSV and plots."""

from pathlib import Path

import pandas as pd
from rich import box
from rich.console import Console
from rich.table import Table

from whichway import __version__, discrete
from whichway.cli.discrete_columns import Columns
from whichway.cli.terminal import printable
from whichway.core.atomic import replacing
from whichway.core.saving import json_text, records, write_csv
from whichway.discrete import writeup
from whichway.discrete.grid import tabulate
from whichway.discrete.settings import PerCondition, pasts
from whichway.discrete.shifts import against_shifts

FORMAT_VERSION = 1
# Each column on the terminal, with its heading and format.
_SHOWN = {
    "target_history": ("k", "d"),
    "source_history": ("l", "d"),
    "source_lag": ("d", "d"),
    "bits": ("Bits", ".4f"),
    "null_mean": ("Null\nmean", ".4f"),
    "p": ("p", ".3g"),
    "transitions": ("Transitions", ",d"),
    "joint_histories": ("Joint\nhistories", ",d"),
    "min_support": ("Least\nseen", ",d"),
    "singleton_fraction": ("Seen\nonce", ".0%"),
}
_GRID = "Every declared combination is shown and none is preferred."


class Findings:
    """A table of estimates and, if it has only one row, the details and a paragraph."""

    def __init__(
        self,
        columns: Columns,
        axes: list[list[int]],
        shifts: list[int] | None,
        given: tuple[PerCondition, PerCondition],
        definition: str | None,
        sampling_unit: str | None,
    ) -> None:
        self.columns, states = columns, columns.states
        self.source, self.target, *self.conditions = map(str, columns.names)
        self.shifts, self.estimate, self.test, self.report = shifts, None, None, None
        if max(map(len, axes)) > 1:
            self.table = tabulate(states, axes, shifts, given)
            return
        settings = [axis[0] for axis in axes]
        self.estimate = discrete.TransferEntropy(states, pasts(states, settings, given))
        self.test = against_shifts(self.estimate, shifts) if shifts else None
        result = self.test or self.estimate
        self.table = pd.DataFrame([result.summary()])
        # The step of a time column of bare numbers has no unit.
        step = columns.grid.step if any(map(str.isalpha, columns.grid.step[-1:])) else None
        self.report = result.report(
            source=self.source,
            target=self.target,
            states=definition,
            sampling_unit=sampling_unit or step,
        )

    def save(self, out: Path | None, local: Path | None, plot: Path | None) -> None:
        if plot:
            self._plot(plot)
        if out:
            names = {"source": self.source, "target": self.target}
            table = self.table.copy()
            if self.conditions:
                names["conditions"] = ", ".join(self.conditions)
                table["condition_states"] = ", ".join(map(str, table["condition_states"][0]))
            write_csv(table.assign(**names)[[*names, *table]], out)
        if local and self.estimate:
            frame, grid = self.estimate.local_frame(), self.columns.grid
            samples = self.estimate.transitions.samples
            if grid.time is not None:
                frame.insert(0, "time", grid.time[samples])
            frame.insert(0, "row", grid.rows[samples] + 1)
            write_csv(frame, local)

    def _plot(self, path: Path) -> None:
        from matplotlib.figure import Figure

        panels = 2 if self.test else 1
        figure = Figure(figsize=(8, 0.4 + 3.2 * panels), layout="constrained")
        figure.suptitle(printable(self._title), parse_math=False)
        axes = figure.subplots(panels, squeeze=False)[:, 0]
        if self.estimate is None:
            discrete.plot_sensitivity(self.table, axes[0])
        else:
            discrete.plot_local(self.estimate, axes[0])
        if self.test:
            discrete.plot_null(self.test, axes[1])
        with replacing(path) as partial:
            figure.savefig(partial, format=path.suffix[1:].lower(), dpi=150)

    @property
    def _title(self) -> str:
        given = f", given {', '.join(self.conditions)}" if self.conditions else ""
        return f"{self.source} → {self.target}{given}"

    def as_json(self) -> str:
        names, values = self.columns.names, self.columns.states.values
        content = {
            "source": self.source,
            "target": self.target,
            "conditions": self.conditions,
            "states": {str(name): own.tolist() for name, own in zip(names, values, strict=True)},
            "shifts": self.shifts,
            "table": records(self.table),
            "report": self.report,
            "notes": self.columns.notes,
            "whichway_version": __version__,
            "format_version": FORMAT_VERSION,
        }
        return json_text(content)

    def show(self, written: list[Path]) -> None:
        console = Console(markup=False, emoji=False, highlight=False)

        def say(*lines: str, style: str | None = None) -> None:
            for line in lines:
                console.print(printable(line), style=style, soft_wrap=True)

        if self.columns.notes:
            say(*self.columns.notes, "")
        say(self._title, style="bold")
        console.print(self._terminal_table())
        say("")
        if self.report:
            say(self.report)
        else:
            notes = [f"In some rows, {note}." for note in self.table["note"].unique() if note]
            uncorrected = " The p-values are not corrected for their number." * bool(self.shifts)
            say(*notes, _GRID + uncorrected, writeup.CAVEAT)
        say(*(f"Wrote {path}" for path in written))

    def _terminal_table(self) -> Table:
        shown = {name: style for name, style in _SHOWN.items() if name in self.table}
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, collapse_padding=True, pad_edge=False)
        for heading, _ in shown.values():
            table.add_column(heading, justify="right", overflow="fold")
        for row in self.table.to_dict("records"):
            cells = ((row[name], spec) for name, (_, spec) in shown.items())
            table.add_row(*("" if pd.isna(value) else format(value, spec) for value, spec in cells))
        return table
