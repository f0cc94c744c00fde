"""What people wear of a set's props, and how that changes their looks.

A worn prop rides inside its wearer's hips as a pocketed one does, but upside down. Its track so tells who
wears it on each frame, however a move is cut or retimed. What is seen is a garment of the wearer's look.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

import numpy as np

from core.body.look import Look, Worn
from core.body.rotations import about_x, from_quaternion, length
from core.body.wardrobe import SLOT_OF, Outfit, wearing
from core.world.clip import Clip
from core.world.performance import Performance
from core.world.pockets import INSIDE_M, pocket_of
from core.world.props import can, prop_of
from core.world.things import KINDS, Set, Thing, key

UPSIDE_DOWN = about_x(np.pi)
GARMENTS: Mapping[str, str] = {
    "coat": "over",
    "hat": "headwear",
    "glasses": "glasses",
    "scarf": "scarf",
    "apron": "apron",
    "shoes": "feet",
    "gloves": "gloves",
}
"""The kinds of prop that are clothes, and the slot of a look that each fills."""
WRAP, CHAIN = "wrap", "chain"
"""How any other prop is worn: round the shoulders, or round the neck and out of sight."""
WRAPS = frozenset(("blanket", "quilt", "duvet", "rug", "throw", "sheet", "shawl", "towel", "cloak", "cape"))
LONGEST_CHAIN_M = 0.35
CUTS: Mapping[str, str] = {
    **dict.fromkeys(("blazer", "anorak", "hoodie", "fleece", "tuxedo", "windbreaker"), "jacket"),
    **dict.fromkeys(("sweater", "jumper"), "cardigan"),
    **dict.fromkeys(("boot", "wellies", "wellingtons"), "boots"),
}
"""The garment that a word of a prop's name means, where the word is not itself a garment's name."""
SOCKS = Worn(kind="socks", colour="#d8d2c4")


def worn_as(thing: Thing) -> str | None:
    """One of `GARMENTS`, `WRAP` or `CHAIN`. None if it can't be worn."""
    if thing.role != "held" or prop_of(thing).hands == 2:
        return None
    if {thing.kind, thing.name.split("_")[-1]} & WRAPS:
        return WRAP
    if thing.kind in GARMENTS:
        return thing.kind
    is_consumed = any(can(thing, use) for use in ("drink", "eat", "smoke"))
    return None if is_consumed or max(thing.size) > LONGEST_CHAIN_M else CHAIN


def own_garment(look: Look, kind: str | None) -> Worn | None:
    """What a look has of one of the `GARMENTS`."""
    slot = GARMENTS.get(kind or "")
    return getattr(Outfit.of(look), slot) if slot and not look.avatar else None


def shed_with(look: Look, thing: Thing) -> set[str]:
    """The kinds that a look loses when a prop comes off. A jacket or a cardigan stays, if it was under it."""
    own = own_garment(look, kind := worn_as(thing))
    return {thing.kind} if own and (kind != "coat" or own.kind == "coat") else set()


def matched(stage: Set, look: Look, names: Collection[str]) -> Set:
    """With these props in the colours of the look's own garments, unless they were given a colour."""

    def match(thing: Thing) -> Thing:
        own = own_garment(look, worn_as(thing)) if thing.name in map(key, names) else None
        return (
            replace(thing, colour=own.colour) if own and thing.colour == KINDS[thing.kind].colour else thing
        )

    return replace(stage, things=tuple(map(match, stage.things))) if names else stage


def dressed(look: Look, worn: Iterable[Thing], shed: Collection[str]) -> Look:
    """In these props, and without its own garments of the `shed` kinds. An avatar's clothes never change."""
    if look.avatar:
        return look
    changes = {GARMENTS[kind]: SOCKS if kind == "shoes" else None for kind in shed}
    for thing in worn:
        if garment := _garment(look, thing, shed):
            changes[SLOT_OF[garment.kind]] = garment
    for slot, garment in changes.items():
        look = look if getattr(Outfit.of(look), slot) == garment else wearing(look, slot, garment)
    return look


def _garment(look: Look, thing: Thing, shed: Collection[str]) -> Worn | None:
    """It has the cut of the garment that it stands for, or else the cut that its name tells."""
    words, kind = thing.name.split("_"), worn_as(thing) or ""
    if kind == WRAP:
        return Worn(kind="scarf" if "towel" in words else "cloak", colour=thing.colour)
    if kind not in GARMENTS:
        return None
    if kind in shed and (own := own_garment(look, kind)):
        return own.but(colour=thing.colour)
    cuts = (CUTS.get(word, word) for word in words)
    return Worn(
        kind=next((cut for cut in cuts if SLOT_OF.get(cut) == GARMENTS[kind]), kind), colour=thing.colour
    )


def is_worn(performance: Performance, name: str, who: str) -> np.ndarray:
    """[F] of bool."""
    if (track := performance.things.get(name)) is None:
        return np.zeros(performance.frames, dtype=bool)
    posed = performance.clips[who].posed
    is_inside = length(track[:, :3] - pocket_of(posed)) < INSIDE_M
    return is_inside & ((from_quaternion(track[:, 3:])[..., 2] * posed.turn("root")[..., 2]).sum(axis=-1) < 0)


def looks_of(performance: Performance, who: str) -> list[Look]:
    """Someone's look on each frame."""
    look, start, end = performance.clips[who].body.look, performance.start, performance.end
    if who not in start.people:
        return [look] * performance.frames
    things = [each for each in start.set.things if each.name in performance.things and worn_as(each)]
    worn = np.array([is_worn(performance, each.name, who) for each in things], dtype=bool)
    worn = worn.reshape(-1, performance.frames).T
    was, now = start.people[who].shed, end.people.get(who, start.people[who]).shed
    # A garment of their own goes when the prop that was over it comes off.
    is_off = np.logical_or.accumulate(worn) & ~worn
    states, numbers = np.unique(np.c_[worn, is_off, np.zeros(len(worn), bool)], axis=0, return_inverse=True)
    looks = [
        dressed(
            look,
            [each for each, flag in zip(things, state, strict=False) if flag],
            {*was, *(each.kind for each, flag in zip(things, state[len(things) :], strict=False) if flag)}
            & {*was, *now},
        )
        for state in states
    ]
    return [looks[number] for number in numbers.ravel()]


def in_look(clip: Clip, look: Look) -> Clip:
    """The same body in other clothes."""
    return clip if look == clip.body.look else replace(clip, body=replace(clip.body, look=look))
