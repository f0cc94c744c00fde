"""The personas and doses that steer a character: parsed from the director's text, and turned into a push."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from core.base.errors import BadInput
from core.models.personas.lookup import find_persona, push_for
from core.models.personas.persona import Persona
from core.models.personas.push import DOSE_RANGE, NEURON, Push, check_dose, parse_dose

_PART = re.compile(rf"\s*(?:{NEURON.pattern})?(?:@\s*\+(?=[\d.])|[^+])*", re.IGNORECASE)
"""Up to a plus sign that is not a neuron's own, or a dose's."""


class Steering(NamedTuple):
    """A dose of None is the persona's usual one."""

    persona: str | None = None
    dose: float | None = None
    second: str | None = None
    second_dose: float | None = None

    @property
    def carried(self) -> list[tuple[str, float | None]]:
        pairs = (self.persona, self.dose), (self.second, self.second_dose)
        return [(name, dose) for name, dose in pairs if name and name.strip().lower() not in ("", "none")]

    @property
    def names(self) -> list[str]:
        return [name for name, _ in self.carried]

    def text(self, form: str = "{} {:.2f}") -> str:
        """upbeat 0.40 + poetic 0.30"""
        return " + ".join(form.format(*each) for each in self.carried)

    def checked(self, model: str, kept: Sequence[Persona] = ()) -> "Steering":
        """With each persona's own spelling and a dose, and with a lone second one moved up."""
        found = [(find_persona(model, name, kept), dose) for name, dose in self.carried]
        if len(found) == 2 and found[0][0].name == found[1][0].name:
            raise BadInput(f"A character can't carry {found[0][0].name} twice. Raise its dose instead.")
        pairs = [(each.name, each.dose if dose is None else check_dose(dose)) for each, dose in found]
        first, second, *_ = *pairs, (None, 0.0), (None, 0.0)
        return Steering(*first, *second)

    def push(self, model: str, kept: Sequence[Persona] = ()) -> Push:
        """Two personas add up."""
        pushes = (push_for(model, name, dose, kept) for name, dose in self.carried)
        return Push(tuple(direction for push in pushes for direction in push.directions))


def parse_steering(text: str) -> Steering:
    """Read `PERSONA[@DOSE][+PERSONA[@DOSE]]`."""
    parts, at = [], 0
    while at <= len(text) and (found := _PART.match(text, at)):
        parts.append(found[0])
        at = found.end() + 1
    if len(parts) > 2:
        raise BadInput(f"A character carries at most two personas, and {text[:60]!r} names more.")
    if len(parts) == 2 and not all(each.strip() for each in parts):
        raise BadInput(f"{text[:60]!r} has a + with no persona beside it.")
    return Steering(*_dosed(parts[0]), *_dosed("".join(parts[1:])))


def _dosed(text: str) -> tuple[str | None, float | None]:
    persona, at, dose = (part.strip() for part in text.partition("@"))
    if at and not persona:
        raise BadInput(f"{text[:60]!r} gives a dose and no persona. Write PERSONA@DOSE.")
    try:
        return persona or None, parse_dose(dose) if at else None
    except ValueError:
        raise BadInput(f"A dose is a number {DOSE_RANGE}, not {dose[:60]!r}.") from None
