"""A run of study format 1 stored style numbers for the body. This measures it again from its scene."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from core.base.errors import DirectorError
from core.lab.study.measures import UNMEASURED, body_measures, is_repeat
from core.lab.study.moves import Row
from core.production import Production


def remeasured(rows: Sequence[Row], scene: Path, writes_styles: bool) -> list[Row]:
    """The rows with today's measures. Those of the body are empty if the scene no longer has the move."""
    found: dict[tuple[int, int, str], Row] = {}
    with suppress(DirectorError), Production.open(scene, read_only=True) as production:
        # Takes are never changed or deleted, and the run's own are the oldest.
        for take in production.takes():
            key = take.turn, take.place.slot, take.move.line
            is_wanted = take.status != "rejected" and take.turn <= rows[-1]["turn"] and key not in found
            if is_wanted and (performance := production.performance(take)):
                found[key] = body_measures(performance)
    # Both characters move in every turn. Their names may have been changed since.
    return [
        {
            **{name: value for name, value in row.items() if name != "arm_swing"},
            **found.get((row["turn"], at % 2, row["line"]), UNMEASURED),
            "style_written": row["style_written"] if writes_styles else None,
            "repeats": is_repeat(row["line"], [each["line"] for each in rows[:at]]),
        }
        for at, row in enumerate(rows)
    ]
