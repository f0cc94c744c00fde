"""A scene's characters, and how they are created from the director's casting requests."""

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from core.base.errors import BadInput
from core.body.look import Look
from core.body.lookbook import find_look
from core.body.styles import REALISTIC
from core.models.personas.persona import Persona
from core.scene.record.default_looks import Part, choose_looks, look_asked
from core.scene.record.doses import Steering, parse_steering
from core.scene.record.limits import MAX_CAST, MAX_LINE, MAX_NAME, limited
from core.scene.record.traits import Traits
from core.world.world import USUAL_ENERGY

_CASTING = re.compile(r"(?P<name>(?:\\[=:]|[^=:])*)(?:=(?P<look>[^:]*))?(?::(?P<persona>.*))?", re.DOTALL)


@dataclass(frozen=True)
class Character:
    id: str
    """Survives renaming and recasting."""
    name: str
    look: Look
    persona: str | None = None
    dose: float = 0.0
    about: str = ""
    """A line about them, which the speaker reads."""
    second: str | None = None
    """A persona that is pushed along with the first."""
    second_dose: float = 0.0
    secret: str = ""
    """What they want or hide. The speaker reads it only when it writes their own moves."""
    energy: float = USUAL_ENERGY
    """How much they move of their own accord, from 0, nearly still, to 1, broad."""
    former_names: tuple[str, ...] = ()
    """A script's actions, and those of earlier moves, may still call them by these."""

    @property
    def steering(self) -> Steering:
        return Steering(self.persona, self.dose, self.second, self.second_dose)


def with_present_names(text: str, cast: Sequence[Character]) -> str:
    """A name that someone else now has is left as it is."""
    taken = {each.name for each in cast}
    now = {was: each.name for each in cast for was in each.former_names if was not in taken}
    # The longest first, so that "Sam" is not found in "Sam Lee".
    names = "|".join(map(re.escape, sorted({*now, *taken}, key=len, reverse=True)))
    return re.sub(rf"(?<!\w)(?:{names})(?!\w)", lambda found: now.get(found[0], found[0]), text)


@dataclass(frozen=True)
class Casting:
    """A character as the director asks for one. What is None is chosen for them."""

    name: str
    look: str | Path | Look | None = None
    """A look or its name; or the path of a look's file, or of a character's model."""
    persona: str | None = None
    dose: float | None = None
    about: str = ""
    second: str | None = None
    second_dose: float | None = None
    style: str | None = None
    secret: str = ""
    energy: float = USUAL_ENERGY

    @classmethod
    def parse(cls, text: str) -> "Casting":
        """Read `NAME[=LOOK][:PERSONA[@DOSE][+PERSONA[@DOSE]]]`. A backslash keeps `=` or `:` in a name."""
        found = _CASTING.fullmatch(text)
        assert found, "the pattern takes any text"
        name = re.sub(r"\\([=:])", r"\1", found["name"])
        steering = parse_steering(found["persona"] or "")
        return cls(name, (found["look"] or "").strip() or None, **steering._asdict())

    def of(self, known: Character) -> "Casting":
        """For someone who comes back: whatever it leaves open is as they were."""
        return replace(
            self,
            look=self.look or known.look,
            style=self.style or known.look.style,
            about=self.about or known.about,
            secret=self.secret or known.secret,
            energy=known.energy if self.energy == USUAL_ENERGY else self.energy,
            **({} if self.persona else known.steering._asdict()),
        )


def personas_named(castings: Iterable[Casting]) -> list[str]:
    return [name for each in castings for name in Steering(each.persona, second=each.second).names]


def name_key(name: str) -> str:
    """The same for every way to write one name: in any case, and with an accent as a character of its own."""
    return unicodedata.normalize("NFC", name.strip().casefold())


def free_name(name: str, taken: Iterable[str]) -> str:
    name = limited(name, "A name", MAX_NAME)
    if name_key(name) in map(name_key, taken):
        raise BadInput(f"Two characters can't both be called {name!r}.")
    return name


def cast_people(
    castings: Sequence[Casting],
    model: str,
    present: Sequence[Character] = (),
    ids_used: int = 0,
    told: Mapping[str, Traits] | None = None,
    personas: Sequence[Persona] = (),
    situation: str = "",
    at_once: bool = True,
) -> tuple[Character, ...]:
    """The characters who join those `present`. `told` holds what a script says of each, by `name_key`.

    `personas` come before the catalog's. The `situation` guides the looks that are not named. There may
    be any number of people who are not all in the scene `at_once`.
    """
    if at_once and len(present) + len(castings) > MAX_CAST:
        raise BadInput(f"A scene has at most {MAX_CAST} characters, not {len(present) + len(castings)}.")
    parts, asked = [], []
    for each in castings:
        about = limited(each.about, "A line about a character", MAX_LINE, may_be_empty=True)
        name = limited(each.name, "A name", MAX_NAME)
        asked.append(look := look_asked(name, each.look))
        traits = (told or {}).get(name_key(name), Traits())
        parts.append(Part(name, None if look and look.needs_a_part else look, about, traits))
    looks = choose_looks(parts, situation, [each.look for each in present])
    looks = [own.playing(chosen) if own else chosen for own, chosen in zip(asked, looks, strict=True)]
    people: list[Character] = []
    for number, (casting, look) in enumerate(zip(castings, looks, strict=True), start=ids_used + 1):
        name = free_name(casting.name, (each.name for each in (*present, *people)))
        steering = Steering(casting.persona, casting.dose, casting.second, casting.second_dose)
        checked = steering.checked(model, personas)._asdict()
        # With no word on it, a newcomer is drawn as everyone else is.
        styles = {each.look.style for each in present if not each.look.avatar}
        style = casting.style or (styles.pop() if len(styles) == 1 and look.style == REALISTIC else None)
        character = Character(
            f"c{number}", name, find_look(look, style), **checked, energy=energy_of(casting.energy)
        )
        people.append(with_secret(described(character, casting.about), casting.secret))
    return tuple(people)


def with_script_cast(castings: Sequence[Casting], people: Sequence[str]) -> list[Casting]:
    """A script's people, as `castings` refines them, and then whoever else it names."""
    by_name = {name_key(casting.name): casting for casting in castings}
    if len(by_name) < len(castings):
        return list(castings)  # Someone is named twice, which `cast_people` refuses.
    ours = [by_name.pop(name_key(name), Casting(name)) for name in people]
    return [*ours, *by_name.values()]


def described(character: Character, about: str) -> Character:
    return replace(character, about=limited(about, "A line about a character", MAX_LINE, may_be_empty=True))


def with_secret(character: Character, secret: str) -> Character:
    return replace(character, secret=limited(secret, "A secret", MAX_LINE, may_be_empty=True))


def energy_of(given: float | str) -> float:
    """A number from 0 to 1, as given or as typed."""
    try:
        energy = float(given)
    except (TypeError, ValueError):
        energy = math.nan
    if not 0 <= energy <= 1:
        raise BadInput(f"An energy is a number from 0 (nearly still) to 1 (broad), not {str(given)[:40]!r}.")
    return energy + 0.0
