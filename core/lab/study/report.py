"""The report's files: a CSV for each table, and one page that needs nothing beside it."""

import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any

import jinja2

from core.lab.study.columns import Column
from core.lab.study.design import BASELINE
from core.lab.study.intervals import Estimate
from core.lab.study.moves import Row
from core.lab.study.tables import NOTES, Cell, Table, interval, text
from core.models.speaker.word_filter import is_blocked

_FORMULA_SIGNS = ("=", "+", "-", "@", "\t", "\r")


def csv_text(table: Table) -> str:
    """An estimate takes three columns, and a difference a fourth for its number of pairs."""
    stream = io.StringIO()
    writer = csv.writer(stream)
    writer.writerow(f"{each.key}{end}" for each in table.columns for end in _ends(each))
    for row in table.rows:
        writer.writerow(value for each in zip(row, table.columns, strict=True) for value in _values(*each))
    return stream.getvalue()


def _ends(column: Column) -> Sequence[str]:
    return ("", "_low", "_high", "_n")[: 4 if column.is_paired else 3 if column.form else 1]


def _values(cell: Cell, column: Column) -> Sequence[object]:
    if cell is None:
        return [""] * len(_ends(column))
    if isinstance(cell, Estimate):
        return ["" if each is None else round(each, 4) for each in astuple(cell)]
    # A spreadsheet would run text that opens as a formula does.
    return [f"'{cell}" if str(cell).lstrip(" ").startswith(_FORMULA_SIGNS) else cell]


@dataclass(frozen=True)
class Plot:
    """One column's estimates, a row for each condition, on a scale from 0 to 100."""

    title: str
    marks: dict[str, tuple[float, float, float, str]]
    """By the row's label, where it has one: the value, the interval's ends, and the figures in words."""
    baseline: float | None
    ends: tuple[str, str]


def _plot(table: Table, at: int, column: Column) -> Plot:
    cells = {table.label(row): cell for row in table.rows if isinstance(cell := row[at], Estimate)}
    spans = [
        [each.value if end is None else end for end in (each.value, each.low, each.high)]
        for each in cells.values()
    ]
    least, most = min(map(min, spans)), max(map(max, spans))
    if "%" in column.form:
        least, most = -1.0 if column.is_paired else 0.0, 1.0
    elif column.is_paired:
        least, most = min(least, 0.0), max(most, 0.0)

    def placed(value: float) -> float:
        return round(100 * (value - least) / (most - least), 1) if most > least else 50

    marks = {
        name: (placed(value), placed(low), placed(high), text(cell, column))
        for (value, low, high), (name, cell) in zip(spans, cells.items(), strict=True)
    }
    baseline = placed(0) if column.is_paired else placed(cells[BASELINE].value) if BASELINE in cells else None
    return Plot(column.title, marks, baseline, (column.form.format(least), column.form.format(most)))


def _plots(table: Table) -> list[Plot]:
    """Each condition has its own commonest mood, so those shares are not set side by side."""
    skipped = ("mood_share", "style_written")
    return [
        _plot(table, at, each)
        for at, each in enumerate(table.columns)
        if each.form and each.key not in skipped and any(row[at] for row in table.rows)
    ]


def page(
    tables: Sequence[Table], rows: Sequence[Row], manifest: Mapping[str, Any], warnings: Sequence[str] = ()
) -> str:
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.globals.update(text=text, interval=interval, plots=_plots, is_blocked=is_blocked, zip=zip)
    template = environment.from_string(Path(__file__).with_name("page.html").read_text(encoding="utf-8"))
    return template.render(tables=tables, rows=rows, study=manifest, notes=NOTES, warnings=warnings)
