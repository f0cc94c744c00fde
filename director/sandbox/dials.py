"""The sandbox's settings: one immutable `Setup`, and the table of dials that change it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from core.body.look import SIZE_RANGES, Look, Worn
from core.body.styles import REALISTIC, STYLES
from core.body.wardrobe import DRESSES, HAIRSTYLES, PLAIN, SLOTS, Outfit, wearing
from core.scene.operations.sandbox import Tryout
from grammars.vocabulary import EXPRESSIONS
from render.light import BACKGROUNDS, LIGHTS

NONE = "none"
SIZE_STEP, STRENGTH_STEP = 0.05, 0.1
CLOTH = (
    *("#eee9df", "#c7a273", "#d9a441", "#ea7a2a", "#c62f2f", "#b9808e", "#7d5590", "#2d3f6e", "#6685a8"),
    *("#2f7f86", "#5d8a4e", "#56654a", "#6b5238", "#77797d", "#33363f"),
)
HAIR = ("#1d1613", "#4a2e22", "#7a4326", "#a8502a", "#c39455", "#e0c68c", "#b9b7b3", "#eeece6")
SKIN = ("#f0cdb6", "#e0b69e", "#dba888", "#c48a68", "#b4876a", "#96694f", "#7c5440", "#5a3c2e")
EYES = ("#2e1c14", "#4a3222", "#565a30", "#4f6f5a", "#4f7590", "#6a8496")
FACES: Mapping[str, Mapping[str, Any]] = {
    "bare": {},
    "stubble": {"beard": 0.4},
    "moustache": {"moustache": True},
    "beard": {"beard": 1.0},
    "lipstick": {"lip_colour": "#b8403f"},
    "skull": {"skull": True},
}
_BARE = {"beard": 0.0, "moustache": False, "lip_colour": None, "skull": False}


@dataclass(frozen=True)
class Setup:
    tryout: Tryout
    light: str = "studio"
    background: str = "stage"
    figure_style: str = "cinema"
    """What the view goes back to from the body."""

    @property
    def look(self) -> Look:
        return self.tryout.look

    def trying(self, **changes: Any) -> "Setup":
        return replace(self, tryout=replace(self.tryout, **changes))

    def looking(self, **changes: Any) -> "Setup":
        return self.trying(look=self.look.but(**changes))


@dataclass(frozen=True)
class Dial:
    """One of some values. A slider's are numbers, and it stops at its ends."""

    label: str
    values: Sequence[Any]
    get: Callable[[Setup], Any]
    put: Callable[[Setup, Any], Setup]
    colour: "Dial | None" = None
    """Its `get` gives None while there is nothing to colour."""
    close_up: bool = False
    """What it changes is best seen on the face."""

    @property
    def is_slider(self) -> bool:
        return isinstance(self.values[0], float)

    def place(self, setup: Setup) -> int:
        """Of the value, or of the nearest; −1 for a colour of the user's own."""
        value = self.get(setup)
        if self.is_slider:
            return min(range(len(self.values)), key=lambda at: abs(self.values[at] - value))
        return self.values.index(value) if value in self.values else -1

    def stepped(self, setup: Setup, by: int) -> Setup:
        at, count = self.place(setup) + by, len(self.values)
        return self.put(setup, self.values[min(max(at, 0), count - 1) if self.is_slider else at % count])


def dials(looks: Mapping[str, Look], is_avatar: bool = False) -> Mapping[str, Sequence[Dial]]:
    """By heading. A user's own character stays as it was modelled, so it has none that would change it."""
    hair_colour = Dial(
        "", HAIR, lambda s: s.look.hair.colour, lambda s, v: s.looking(hair=s.look.hair.but(colour=v))
    )
    table = {
        "Who": [
            Dial(
                "character",
                list(looks),
                lambda s: s.look.name,
                lambda s, v: s.trying(look=looks[v].but(style=s.look.style)),
            ),
            Dial(
                "view",
                ("body", "figure"),
                lambda s: "body" if s.look.style == REALISTIC else "figure",
                _viewed,
            ),
            Dial("style", list(STYLES), lambda s: s.look.style, _styled),
            Dial("skin", SKIN, lambda s: s.look.skin, lambda s, v: s.looking(skin=v)),
            Dial(
                "face",
                list(FACES),
                _face,
                _faced,
                Dial("", EYES, lambda s: s.look.eyes, lambda s, v: s.looking(eyes=v)),
            ),
            Dial(
                "hair",
                HAIRSTYLES,
                lambda s: s.look.hair.kind,
                lambda s, v: s.looking(hair=s.look.hair.but(kind=v)),
                hair_colour,
            ),
        ],
        "Clothes": [_slot(slot) for slot in SLOTS],
        "Sizes": [_size(name) for name in SIZE_RANGES],
        "Acting": [
            Dial("expression", (NONE, *EXPRESSIONS), lambda s: s.tryout.expression or NONE, _expressed),
            Dial(
                "strength",
                _steps(0, 1, STRENGTH_STEP),
                lambda s: s.tryout.strength,
                lambda s, v: s.trying(strength=v),
            ),
            _switch("blinking", "blinking"),
            _switch("speech", "speaking"),
        ],
        "Picture": [
            Dial("light", list(LIGHTS), lambda s: s.light, lambda s, v: replace(s, light=v)),
            Dial(
                "background", list(BACKGROUNDS), lambda s: s.background, lambda s, v: replace(s, background=v)
            ),
        ],
    }
    if is_avatar:
        table = {"Who": table["Who"][:1], "Acting": table["Acting"], "Picture": table["Picture"]}
    return table | {"Acting": [replace(each, close_up=True) for each in table["Acting"]]}


def _viewed(setup: Setup, view: str) -> Setup:
    return setup.looking(style=REALISTIC if view == "body" else setup.figure_style)


def _styled(setup: Setup, style: str) -> Setup:
    return replace(
        setup.looking(style=style), figure_style=setup.figure_style if style == REALISTIC else style
    )


def _expressed(setup: Setup, expression: str) -> Setup:
    return setup.trying(expression=None if expression == NONE else expression)


def _face(setup: Setup) -> str:
    face = setup.look.face
    signs = {"skull": face.skull, "beard": face.beard > 0.5, "moustache": face.moustache}
    signs |= {"stubble": face.beard > 0, "lipstick": face.lip_colour is not None}
    return next((name for name, shows in signs.items() if shows), "bare")


def _faced(setup: Setup, name: str) -> Setup:
    return setup.looking(face=setup.look.face.but(**{**_BARE, **FACES[name]}))


def _slot(slot: str) -> Dial:
    def worn(setup: Setup) -> Worn | None:
        outfit = Outfit.of(setup.look)
        return None if slot == "legs" and outfit.top.kind in DRESSES else getattr(outfit, slot)

    def wear(setup: Setup, kind: str) -> Setup:
        was = worn(setup) or Worn(kind=kind, colour=CLOTH[3 * list(SLOTS).index(slot) % len(CLOTH)])
        look = wearing(setup.look, slot, None if kind == NONE else was.but(kind=kind))
        if slot == "legs" and (top := Outfit.of(look).top).kind in DRESSES:
            look = wearing(look, "top", top.but(kind="blouse"))  # A dress would hide the change.
        return setup.trying(look=look)

    def dye(setup: Setup, colour: str) -> Setup:
        was = worn(setup)
        return setup.trying(look=wearing(setup.look, slot, was and was.but(colour=colour)))

    kinds = SLOTS[slot] if slot in PLAIN else (NONE, *SLOTS[slot])
    colour = Dial("", CLOTH, lambda setup: getattr(worn(setup), "colour", None), dye)
    return Dial(slot, kinds, lambda setup: getattr(worn(setup), "kind", NONE), wear, colour)


def _size(name: str) -> Dial:
    def resize(setup: Setup, size: float) -> Setup:
        return setup.looking(sizes=setup.look.sizes.but(**{name: size}))

    return Dial(
        name, _steps(*SIZE_RANGES[name], SIZE_STEP), lambda setup: getattr(setup.look.sizes, name), resize
    )


def _switch(label: str, field: str) -> Dial:
    def put(setup: Setup, value: str) -> Setup:
        return setup.trying(**{field: value == "on"})

    return Dial(label, ("on", "off"), lambda setup: "on" if getattr(setup.tryout, field) else "off", put)


def _steps(low: float, high: float, step: float) -> list[float]:
    return [round(low + step * count, 2) + 0.0 for count in range(round((high - low) / step) + 1)]
