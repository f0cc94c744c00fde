"""Makes a deed and its things suit each other: a stand-in takes the shape that its use needs."""

from dataclasses import replace

from core.scene.breakdown.mentions import PLACES, STORES
from core.scene.breakdown.sheet import BLOCK, MARK, Deed, Prop
from core.world.hatches import DOORS, DRAWERS
from core.world.props import uses_of
from core.world.things import KINDS
from core.world.worn import GARMENTS

_NEEDS = {"eat": "apple", "drink": "glass", "read": "letter", "write": "letter", "phone": "phone"}
"""The kind that a shapeless thing becomes for each."""
_BEARS = {"sit_on": "stool", "perch": "stool", "lie_on": "bed", "lean_on": "round_table"}
"""The same for furniture."""
_TOUCHES = ("write", "work_on", "wipe", "scrub", "tap", "bang", "touch_thing")
_AT_A_BOARD = {"write": "work_on", "read": "look_toward"}
_WEARS = ("wear", "dress")
_OTHERWISE = {
    "eat": ("drink", "hold_up"),
    "drink": ("eat", "hold_up"),
    "read": ("toy",),
    "write": ("work_on",),
    "play": ("work_on",),
    "smoke": ("hold_up",),
}
"""What is done in place of each, with a prop that has no such use: a yogurt comes in a cup."""
_OPENS = ("door", "window", *STORES, *DOORS, *DRAWERS)


def kind_for(prop: Prop, deed: Deed) -> str:
    """Its own, unless it is a stand-in that the deed can't be done with."""
    if not prop.is_a_stand_in and prop.kind != MARK:
        return prop.kind
    if prop.name != deed.thing:
        is_a_hook = deed.act == "hang" and prop.kind in (BLOCK, MARK) and not prop.start
        return "coat_stand" if is_a_hook else prop.kind
    if deed.act in _WEARS and is_held(prop.kind) and prop.kind not in GARMENTS:
        return "scarf"
    if (deed.act, prop.kind) == ("write", "book"):
        return "letter"
    if prop.kind == MARK and prop.name not in PLACES:
        return _BEARS.get(deed.act, "post" if deed.act in _TOUCHES else MARK)
    if prop.kind == BLOCK:
        return "box" if deed.act == "open" else _NEEDS.get(deed.act, BLOCK)
    return prop.kind


def suited(deed: Deed, prop: Prop, place: Prop | None) -> Deed:
    """The nearest act that can be done with its thing, and at its place."""
    if deed.act == "hang" and place and place.kind in KINDS and KINDS[place.kind].role == "surface":
        return replace(deed, act="put_on")
    if deed.act in _AT_A_BOARD and not is_held(prop.kind):
        return replace(deed, act=_AT_A_BOARD[deed.act])
    if deed.act == "knock" and prop.kind not in ("door", "window"):
        return replace(deed, act="tap" if is_held(prop.kind) else "bang")
    if deed.act in ("push_chair", "pull_chair") and prop.kind != MARK and not _is_a_seat(prop.kind):
        return replace(deed, act="slide" if is_held(prop.kind) else "touch_thing")
    if deed.act in ("open", "close") and prop.kind not in (*_OPENS, "letter", MARK):
        return replace(deed, act="work_on")
    if deed.act in _OTHERWISE and is_held(prop.kind) and prop.kind != BLOCK and not _has_use(prop, deed.act):
        fitting = (each for each in _OTHERWISE[deed.act] if each not in _OTHERWISE or _has_use(prop, each))
        return replace(deed, act=next(fitting))
    return deed


def is_held(kind: str) -> bool:
    return kind == BLOCK or (kind != MARK and KINDS[kind].role == "held")


def _is_a_seat(kind: str) -> bool:
    return kind != BLOCK and KINDS[kind].role == "seat"


def fits_a_pocket(prop: Prop) -> bool:
    return "pocket" in uses_of(prop.kind)


def _has_use(prop: Prop, act: str) -> bool:
    return {"write": "write_on"}.get(act, act) in uses_of(prop.kind)
