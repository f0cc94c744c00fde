"""The names of all garments and hairstyles, and the rules for which of them are worn together."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from core.base.errors import BadInput, unknown
from core.body.look import Look, Worn

HAIRSTYLES = (
    *("short", "cropped", "crew_cut", "tousled", "receding", "curls", "afro"),
    *("bob", "long", "ponytail", "pigtails", "bun", "bald"),
)
DRESSES = ("dress", "sailor_dress", "robe")
SKIRTS = ("skirt", "long_skirt")
SLOTS: Mapping[str, tuple[str, ...]] = {
    "top": ("t_shirt", "polo", "shirt", "blouse", "sweater", *DRESSES),
    "over": ("jacket", "cardigan", "coat"),
    "legs": ("trousers", "jeans", "shorts", *SKIRTS),
    "hose": ("tights",),
    "feet": ("shoes", "boots", "socks"),
    "apron": ("apron",),
    "cloak": ("cloak",),
    "scarf": ("scarf",),
    "headwear": ("cap", "hat", "beanie", "beret", "hood"),
    "glasses": ("glasses",),
    "gloves": ("gloves",),
}
SLOT_OF = {kind: slot for slot, kinds in SLOTS.items() for kind in kinds}
PLAIN = {
    "top": Worn(kind="t_shirt", colour="#e8e4da"),
    "legs": Worn(kind="trousers", colour="#4a5060"),
    "feet": Worn(kind="shoes", colour="#3a2e28"),
}
"""What is worn where a look names nothing: nobody is ever undressed."""


@dataclass(frozen=True)
class Outfit:
    """For each slot, the last of its garments that the look lists."""

    top: Worn
    legs: Worn
    feet: Worn
    over: Worn | None = None
    hose: Worn | None = None
    apron: Worn | None = None
    cloak: Worn | None = None
    scarf: Worn | None = None
    headwear: Worn | None = None
    glasses: Worn | None = None
    gloves: Worn | None = None

    @classmethod
    def of(cls, look: Look) -> "Outfit":
        """Raises `BadInput` if the look names a garment or a hairstyle that is unknown."""
        if wrong := unknown_kinds((worn.kind for worn in look.clothes), [look.hair.kind]):
            raise BadInput(f"The look {look.name[:60]!r} can't be dressed: {' '.join(wrong)}")
        return cls(**{**PLAIN, **{SLOT_OF[worn.kind]: worn for worn in look.clothes}})

    @property
    def skirt(self) -> Worn | None:
        """A dress takes the place of whatever is listed for the legs."""
        return self.top if self.top.kind in DRESSES else self.legs if self.legs.kind in SKIRTS else None

    @property
    def coat(self) -> Worn | None:
        return self.over if self.over and self.over.kind == "coat" else None


def wears_skirts(look: Look) -> bool:
    """Whether anything flares out from the hips."""
    return any(worn.kind in (*DRESSES, *SKIRTS, "coat") for worn in look.clothes)


def unknown_kinds(garments: Iterable[str], hairstyles: Iterable[str]) -> list[str]:
    wrong = [unknown("garment", kind, SLOT_OF) for kind in garments if kind not in SLOT_OF]
    return wrong + [unknown("hairstyle", kind, HAIRSTYLES) for kind in hairstyles if kind not in HAIRSTYLES]


def wearing(look: Look, slot: str, worn: Worn | None) -> Look:
    """The look with this in the slot, or with the slot empty."""
    others = (each for each in look.clothes if SLOT_OF.get(each.kind) != slot)
    return look.but(clothes=(*others, *filter(None, [worn])))
