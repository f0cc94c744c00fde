"""A persona is a named push. This module converts one to its stored form and to its displayed form."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import chain, repeat
from typing import Any

from core.base.errors import BadInput
from core.models.personas.push import MAX_DOSE, Axis, Direction, Neuron, Push, axis_from_json, check_dose

RAW_DOSE = 0.5
"""Where to start with a neuron or a vector that nobody has measured."""
MAX_NAME = 40
MAX_AXES = 64
STORED_KEYS = ("about", "neurons", "hashes", "dose", "recommended", "mood", "weak", "evidence", "figures")
ADDED, UNKNOWN = "Added by hand, and not yet judged.", "Not in the catalog; its effect is unknown."
_NAME = re.compile(r"\w[\w -]*")


@dataclass(frozen=True)
class Persona:
    name: str
    axes: tuple[Axis, ...]
    """Several are a blend."""
    dose: float = RAW_DOSE
    """The dose that it takes when none is given."""
    recommended: tuple[float, float] | None = None
    """The doses that were found to work. None if nobody has measured them."""
    evidence: str = ""
    hashes: tuple[str, ...] = ()
    """Of each neuron's column in the weights that the persona was found in; empty if unknown."""
    about: str = ""
    mood: str = ""
    """The mood that it was searched for. It is a record: nothing reads it to move a body."""
    weak: bool = False
    """It did not beat its controls."""
    figures: Mapping[str, Any] = field(default_factory=dict, compare=False)
    """The numbers behind `evidence`."""
    random: int = 0
    """Unless 0, this is the persona's control: see `Direction.random`."""

    def push(self, dose: float | None = None) -> Push:
        """A blend's axes share the dose as if at right angles, so a dose is about as long in any persona."""
        strength = self.dose if dose is None else check_dose(dose)
        each = round(strength / math.sqrt(len(self.axes)), 6)
        pairs = zip(self.axes, chain(self.hashes, repeat("")), strict=False)
        return Push(tuple(Direction(axis, each, self.random, column) for axis, column in pairs))

    @property
    def kind(self) -> str:
        if len(self.axes) > 1:
            return "blend"
        return "neuron" if isinstance(self.axes[0], Neuron) else "vector"

    @property
    def made_of(self) -> str:
        return f"blend of {len(self.axes)}" if self.kind == "blend" else str(self.axes[0])

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "about": self.about,
            "kind": self.kind,
            "neurons": list(map(str, self.axes)),
            "dose": self.dose,
            "recommended": self.recommended and list(self.recommended),
            "mood": self.mood or None,
            "weak": self.weak,
            "evidence": self.evidence,
            "figures": dict(self.figures),
        }


def persona_name(name: str) -> str:
    """As a catalog spells it. The signs that `--cast` gives a meaning to are refused."""
    spelt = " ".join(name.lower().split())
    if not _NAME.fullmatch(spelt) or len(spelt) > MAX_NAME:
        raise BadInput(
            f"A persona's name is up to {MAX_NAME} letters, digits, spaces and hyphens, not {name[:60]!r}."
        )
    if spelt == "none" or re.fullmatch(r"l\d+n\d+-?", spelt):
        raise BadInput(f"{name!r} can't be a persona's name: it already means something.")
    return spelt


def persona_to_stored(persona: Persona) -> dict[str, Any]:
    """Its name is the key that it is stored under. What is empty is left out."""
    row = {
        "about": persona.about,
        "neurons": [str(each) if isinstance(each, Neuron) else each.to_json() for each in persona.axes],
        "hashes": list(persona.hashes),
        "dose": persona.dose,
        "recommended": list(persona.recommended or ()),
        "mood": persona.mood,
        "weak": persona.weak,
        "evidence": persona.evidence,
        "figures": dict(persona.figures),
    }
    return {name: value for name, value in row.items() if value or name == "dose"}


def persona_from_stored(name: str, row: Any) -> Persona:
    """Raises `ValueError`, whose message says what is wrong."""
    try:
        if not isinstance(listed := row["neurons"], list) or not 1 <= len(listed) <= MAX_AXES:
            raise ValueError(f"neurons is a list of 1 to {MAX_AXES}")
        axes = tuple(axis_from_json({"neuron": each} if isinstance(each, str) else each) for each in listed)
        return Persona(
            persona_name(name),
            axes,
            check_dose(row.get("dose", RAW_DOSE)),
            _measured_range(row),
            hashes=tuple(map(str, row.get("hashes", ()))),
            weak=bool(row.get("weak")),
            figures=dict(row.get("figures", {})),
            evidence=str(row.get("evidence", "")),
            about=str(row.get("about", "")),
            mood=str(row.get("mood", "")),
        )
    except KeyError as error:
        raise ValueError(f"{name[:60]!r} has no {error.args[0]}") from error
    except (AttributeError, BadInput, OverflowError, TypeError, ValueError) as error:
        raise ValueError(f"in {name[:60]!r}, {str(error).rstrip('.')}") from error


def _measured_range(row: Any) -> tuple[float, float] | None:
    """Stored files may hold a range that an earlier director filled in unmeasured. That one is ignored."""
    if "recommended" not in row:
        return None
    low, high = map(check_dose, row["recommended"])
    dose, figures = row.get("dose", RAW_DOSE), row.get("figures", {})
    never_swept = row.get("evidence") in (ADDED, UNKNOWN) or list(figures) == ["judge"]
    filled_in = (0.2, 1.0), (round(0.4 * dose, 2), min(round(2 * dose, 2), MAX_DOSE))
    return None if never_swept and (low, high) in filled_in else (low, high)
