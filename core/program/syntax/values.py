"""Validates single values. Each check records its problem and continues, so all are reported at once."""

import json
import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from core.base.errors import unknown
from core.program.problems import BadProgram, Problem
from core.program.syntax.json_form import Path, spell

MAX_PROBLEMS = 200
"""Past this the file is hardly a program, and finding the nearest names would take long."""
_FLAGS = {
    "true": True,
    "yes": True,
    "on": True,
    "1": True,
    "false": False,
    "no": False,
    "off": False,
    "0": False,
}
_SIDE_WORDS = {"left": "L", "right": "R"}


def shown(value: Any) -> str:
    """A value as a message quotes it: short, and free of control characters."""
    if isinstance(value, float) and not math.isfinite(value):
        return "NaN" if math.isnan(value) else "infinity"
    text = repr(value) if isinstance(value, str) else json.dumps(value, default=repr, skipkeys=True)
    return text if len(text) <= 40 else text[:39] + "…"


def canonical(name: str, valid: Collection[str]) -> str | None:
    """`name` as the vocabulary spells it, whatever its letter case."""
    if name in valid:
        return name
    folded = name.strip().lower()
    folded = _SIDE_WORDS[folded].lower() if folded in _SIDE_WORDS and "L" in valid else folded
    return next((each for each in valid if each.lower() == folded), None)


class Values:
    """Collects problems. A method that finds one gives None, or nothing to iterate over."""

    def __init__(self) -> None:
        self.problems: list[Problem] = []

    def refuse(self, path: Path, message: str) -> None:
        where = "".join(each if each.isprintable() else "?" for each in spell(path))
        self.problems.append(Problem(where or "program", message))
        if len(self.problems) >= MAX_PROBLEMS:
            raise BadProgram([*self.problems, Problem("program", f"stopped after {MAX_PROBLEMS} errors")])

    def _expected(self, path: Path, what: str, value: Any) -> None:
        label = next((each for each in reversed(path) if isinstance(each, str)), "a program")
        label = f"each entry of {label}" if what == "an object" and path and path[-1] != label else label
        self.refuse(path, f"{label} must be {what}, not {shown(value)}")

    def name(self, value: Any, path: Path, kind: str, valid: Collection[str]) -> str | None:
        found = canonical(value, valid) if isinstance(value, str) else None
        if found is None:
            self.refuse(path, unknown(kind, value if isinstance(value, str) else shown(value), valid))
        return found

    def fields(
        self, value: Any, path: Path, kind: str, valid: Collection[str], required: Sequence[str] = ()
    ) -> dict[str, Any]:
        """An object's known fields under their proper names. A null counts as left out."""
        if not isinstance(value, Mapping):
            self._expected(path, "an object", value)
            return {}
        found: dict[str, Any] = {}
        for written, each in value.items():
            name = self.name(written, (*path, str(written)), kind, valid)
            if name in found:
                self.refuse((*path, written), f"{name} is given twice")
            elif name is not None and each is not None:
                found[name] = each
        for name in required:
            if name not in found:
                self.refuse(path, f"{name} is missing")
        return found

    def items(self, value: Any, path: Path, most: int) -> Iterator[tuple[Path, Any]]:
        if not isinstance(value, list | tuple):
            self._expected(path, "a list", value)
            return
        if len(value) > most:
            self.refuse((*path, most), f"more {path[-1]} than the limit of {most}")
        for index, each in enumerate(value[:most]):
            yield (*path, index), each

    def number(self, value: Any, path: Path, low: float, high: float) -> float | None:
        if isinstance(value, bool) or not isinstance(value, int | float) or not low <= value <= high:
            self._expected(path, f"a number from {low:g} to {high:g}", value)
            return None
        return float(value)

    def integer(self, value: Any, path: Path, low: float, high: float) -> int | None:
        is_number = isinstance(value, int | float) and not isinstance(value, bool)
        if not is_number or not low <= value <= high or value != int(value):
            self._expected(path, f"a whole number from {int(low)} to {int(high)}", value)
            return None
        return int(value)

    def vector(self, value: Any, path: Path, limits: Sequence[float]) -> tuple[float, ...] | None:
        """As many numbers as `limits`, each within ± its limit."""
        if not isinstance(value, list | tuple) or len(value) != len(limits):
            self._expected(path, f"{len(limits)} numbers ({','.join('xyz'[: len(limits)])})", value)
            return None
        numbers = [self.number(value[n], (*path, n), -limit, limit) for n, limit in enumerate(limits)]
        return tuple(each or 0.0 for each in numbers)

    def flag(self, value: Any, path: Path) -> bool | None:
        found = _FLAGS.get(str(value).lower())
        if found is None:
            self._expected(path, "true or false", value)
        return found

    def text(self, value: Any, path: Path) -> str | None:
        if not isinstance(value, str) or any("\ud800" <= each <= "\udfff" for each in value):
            self._expected(path, "text", value)
            return None
        return value
