"""Dresses a set with the furniture and props that a scene names, and gives people what they start with."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import takewhile

from core.base.errors import BadInput
from core.program.planning.floor import Spot, bearing
from core.scene.breakdown.acts import acts_of
from core.scene.breakdown.furnishing import (
    BETWEEN_PROPS_M,
    free_spot,
    is_on,
    spot_by,
    spot_on,
    with_chair_at,
    with_furniture,
)
from core.scene.breakdown.opening import SEATED, positions_of, seats_at
from core.scene.breakdown.shapes import shape_for
from core.scene.breakdown.sheet import BLOCK, MARK, Deed, Prop, SceneSheet
from core.scene.breakdown.suiting import fits_a_pocket, is_held
from core.scene.staging.placing import Position
from core.world.containers import OPEN_FRONTED, hollow
from core.world.hatches import DRAWERS
from core.world.props import can, prop_of
from core.world.seats import places_on
from core.world.set_files import MAX_NAME, MAX_THINGS, ThingForm, with_mark, with_thing
from core.world.things import KINDS, Set, Thing, key
from core.world.time_of_day import at_time
from core.world.worn import GARMENTS, worn_as

_ALIKE = {
    "table": ("round_table", "desk"),
    "desk": ("table",),
    "counter": ("cabinet",),
    "dresser": ("cabinet",),
    "chair": ("armchair", "stool"),
    "lamp": ("table_lamp", "lantern"),
    "shelf": ("bottle_shelf",),
    "cupboard": ("filing_cabinet", "wardrobe"),
}
"""Kinds that a set may have, and that will do for one that it lacks."""
_UNLIKE_EACH_OTHER = ("filing_cabinet", "picture", "post", "round_table", "coat_stand", "wardrobe")
_ON_A_SURFACE = ("computer",)
_AT_THE_BACK = ("wall", "corner")
_ON_THE_FLOOR = ("guitar", "broom", "umbrella")
_BEGINS_IN_HAND = acts_of("lets_go") | {
    "pocket",
    "throw_to",
    "hold",
    "smoke",
    "clutch",
    "aim_at",
    "aim_toward",
    "hold_toward",
}
_MOVES = acts_of("travels") | {*SEATED, "stand"}
_UNDER_WAY = (
    "iron",
    "type",
    "stir",
    "chop",
    "peel",
    "wipe",
    "scrub",
    "wash",
    "work_on",
    "sort",
    "count",
    "wrap",
    "toy",
)
FULLEST = 0.25
"""The share of a surface that props may cover, so that there is room to put more down."""
_BLOCK = {"kind": "wall", "hold": True, "size": (0.07, 0.07, 0.11), "colour": "#8d8a84"}
WITHIN_REACH_M, FURTHEST_SURFACE_M = 1.1, 4.0
HIGHEST_M = 1.7
MARK_M = 1.8
"""A place that we have no thing for is so far from the middle."""


@dataclass(frozen=True)
class Dressed:
    set: Set
    positions: Mapping[str, Position]
    """By name."""
    called: Mapping[str, str]
    """The set's own name for each thing of the script."""
    lacking: tuple[str, ...]
    """The things that there was no room for."""


def dressed(sheet: SceneSheet, stage: Set) -> Dressed:
    dresser = _Dresser(
        sheet, replace(at_time(stage, sheet.location.time), weather=sheet.location.weather or stage.weather)
    )
    dresser.furnish()
    dresser.lay_out()
    lacking = tuple(each.name for each in sheet.props if each.name not in dresser.called)
    return Dressed(dresser.stage, dresser.positions, dresser.called, lacking)


class _Dresser:
    def __init__(self, sheet: SceneSheet, stage: Set) -> None:
        self._sheet, self.stage = sheet, stage
        self.called: dict[str, str] = {}
        self.positions: dict[str, Position] = {}

    def furnish(self) -> None:
        for prop in (each for each in self._sheet.props if not is_held(each.kind)):
            # A radiator is not the office's filing cabinet, though one stands in for the other.
            is_its_own = (
                prop.is_a_stand_in and prop.kind in _UNLIKE_EACH_OTHER and not self.stage.thing(prop.name)
            )
            if name := (is_its_own and self._added(prop)) or self._existing(prop) or self._added(prop):
                self.called[prop.name] = name
        sitting = [each for each in self._sheet.deeds if each.act in (*SEATED, "stand", "feet_up")]
        at_a_table = (self.stage.thing(self.called.get(each.thing or "", "")) for each in sitting)
        if table := next((each for each in at_a_table if each and each.role == "surface"), None):
            sitters = {each.who for each in sitting if each.act != "sit_on" or "chair" in (each.thing or "")}
            for _ in range(len(sitters) - len(seats_at(self.stage, table))):
                self.stage = with_chair_at(self.stage, self._unused("chair"), table) or self.stage
        places = sum(len(places_on(each)) for each in self.stage.of("seat"))
        for _ in range(len({each.who for each in sitting}) - places):
            self._added(Prop("chair", "chair"))

    def lay_out(self) -> None:
        self.positions = positions_of(self._sheet, self.stage, self.called)
        props = [each for each in self._sheet.props if is_held(each.kind)]
        for prop in props:
            own = self.stage.thing(prop.name)
            if own and own.role == "held" and (own.mesh or prop.kind == BLOCK or prop.kind in _ON_THE_FLOOR):
                self.called[prop.name] = own.name
            elif own and own.role == "held":
                self._remove(own)
        for prop in sorted(props, key=lambda each: each.start == "inside"):
            if prop.name not in self.called and len(self.stage.things) < MAX_THINGS and not self._stow(prop):
                self._lay(prop)
            if prop.name in self.called and prop.owner in self.positions:
                self._hand_over(prop, prop.owner or "")

    def _existing(self, prop: Prop) -> str | None:
        if prop.name in self.stage.marks:
            return prop.name
        things = [each for each in self.stage.things if each.role != "held"]
        found = [each for each in things if each.name == prop.name]
        if prop.name == "drawer":
            named = {each.name for each in self._sheet.props}
            found += sorted(
                (each for each in things if each.kind in DRAWERS), key=lambda each: each.kind not in named
            )
        for kind in (prop.kind, *_ALIKE.get(prop.kind, ())):
            alike = [each for each in things if each.kind == kind]
            found += sorted(alike, key=lambda each: not each.name.endswith(f"_{prop.name}"))
        found += [each for each in things if each.name.endswith(f"_{prop.name}")]
        return found[0].name if found else None

    def _added(self, prop: Prop) -> str | None:
        name = self._unused(prop.name)
        needed = {*self.called.values(), *filter(None, map(self._existing, self._sheet.props))}
        if len(self.stage.things) >= MAX_THINGS:
            return None
        if prop.kind in _ON_A_SURFACE and not self.stage.of("surface"):
            self._added(Prop("desk", "desk"))
        if prop.kind in _ON_A_SURFACE and (surfaces := self.stage.of("surface")):
            form = ThingForm(kind=prop.kind, name=name, at=[*surfaces[0].position[:2]], on=surfaces[0].name)
            self.stage = with_thing(self.stage, form)
        elif prop.kind not in (MARK, *_ON_A_SURFACE) and (
            stage := with_furniture(self.stage, name, prop.kind, needed)
        ):
            self.stage = stage
        elif prop.kind == MARK or not any(
            each.thing == prop.name and each.act in SEATED for each in self._sheet.deeds
        ):
            taken = [(x, y) for x, y, *_ in self.stage.marks.values()]
            side = MARK_M if len(taken) % 2 else -MARK_M
            back = self.stage.room[1] / 2 if self.stage.room and prop.name in _AT_THE_BACK else 0.6
            self.stage = with_mark(self.stage, name, free_spot(self.stage, (side, back), taken))
        else:
            return None
        return name

    def _stow(self, prop: Prop) -> bool:
        """Inside the thing that it is first taken out of, if it can be."""
        container = self.stage.thing(self.called.get(prop.on or "", ""))
        if prop.start != "inside" or not container or self._is_too_high(container):
            return False
        form = ThingForm.model_validate(
            {
                **_looks_of(prop),
                "name": self._unused(prop.name),
                "inside": container.name,
                "at": container.position[:2],
            }
        )
        try:
            self.stage = with_thing(self.stage, form)
        except BadInput:
            return False
        self.called[prop.name] = self.stage.things[-1].name
        return True

    def _is_too_high(self, thing: Thing) -> bool:
        """Of a shelf on a wall. What the script has on it goes on the surface below."""
        return thing.kind in OPEN_FRONTED and thing.position[2] + hollow(self.stage, thing)[2] > HIGHEST_M

    def _lay(self, prop: Prop) -> None:
        """On the furniture that the script names, or else as near as can be to whoever uses it."""
        near, named = self._spot_of(prop.owner), self.stage.thing(self.called.get(prop.on or "", ""))
        if named and self._is_too_high(named):
            near = named.position[:2]
        elif named and math.dist(near, named.position[:2]) > max(named.size[:2]) / 2 + WITHIN_REACH_M:
            near = spot_by(self.stage, named)
        fields, wide_m = _looks_of(prop), 0.1 if prop.kind == BLOCK else max(KINDS[prop.kind].size[:2])
        surfaces = [named] * bool(named and named.role == "surface") + self._surfaces_by(near)
        carried = {name for each in self.positions.values() for name in each.belongings}
        needed = [
            each
            for each in self.stage.things
            if each.role != "held" or each.name in {*self.called.values()} - carried
        ]
        first = next((each.act for each in self._sheet.deeds if each.thing == prop.name), None)
        for surface in filter(None, surfaces * (prop.kind not in _ON_THE_FLOOR and first != "kick")):
            others = [each for each in needed if is_on(each, surface)]
            covered = wide_m**2 + sum(each.size[0] * each.size[1] for each in others)
            if covered < FULLEST * surface.size[0] * surface.size[1] and (
                spot := spot_on(self.stage, surface, near, others, wide_m)
            ):
                self._clear(surface, spot, wide_m)
                fields["on"] = surface.name
                break
        else:
            spot = free_spot(self.stage, near, [(each.x, each.y) for each in self.positions.values()], 0.8)
        name = self._unused(prop.name)
        form = ThingForm.model_validate({**fields, "name": name, "at": spot, "facing": bearing(spot, near)})
        self.stage, self.called[prop.name] = with_thing(self.stage, form), name

    def _clear(self, surface: Thing, spot: Spot, wide_m: float) -> None:
        """Of the set's own props that would be in the way there."""
        for each in self.stage.of("held"):
            gap = math.dist(spot, each.position[:2]) - (max(each.size[:2]) + wide_m) / 2
            if each.name not in self.called.values() and is_on(each, surface) and gap < 2 * BETWEEN_PROPS_M:
                self._remove(each)

    def _hand_over(self, prop: Prop, who: str) -> None:
        position, thing = self.positions[who], self.stage.thing(self.called[prop.name])
        assert thing
        first = next((each for each in self._sheet.deeds if each.thing == prop.name), None)
        is_handy = (
            position.present
            and math.dist(self._spot_of(who), thing.position[:2]) < WITHIN_REACH_M
            and thing.position[2] > 0
        )
        start = prop.start
        own = next((each for each in self._sheet.deeds if each.who == who and each.role == "acted"), None)
        # Whoever is at work on it as the scene opens is by it, or has it.
        if (
            start == "lying"
            and own
            and own is first
            and own.act in _UNDER_WAY
            and position.present
            and not is_handy
        ):
            if position.anywhere and position.posture == "stand":
                taken = [(each.x, each.y) for each in self.positions.values() if not each.anywhere]
                spot = free_spot(self.stage, thing.position[:2], taken)
                facing = round(bearing(spot, thing.position[:2]))
                self.positions[who] = replace(
                    position, x=spot[0], y=spot[1], facing_deg=facing, anywhere=False
                )
                return
            start = "hand"
        if start == "either":
            is_early = first is not None and first.act in _BEGINS_IN_HAND and position.present
            start = (
                "hand" if is_early else "lying" if is_handy and not self._has_moved(who, first) else "pocket"
            )
        if thing.kind in GARMENTS and start != "worn":
            # Their look may have one of its own, which they are then not in.
            position = self.positions[who] = replace(
                position, shed=tuple(sorted({*position.shed, thing.kind}))
            )
        hands = sum(prop_of(each).hands for each in map(self.stage.thing, position.holding) if each)
        has_a_hand = hands + prop_of(thing).hands <= 2
        if start == "worn" and worn_as(thing):
            self.positions[who] = replace(position, wearing=(*position.wearing, thing.name))
        elif (
            can(thing, "pocket")
            and fits_a_pocket(prop)
            and (start == "pocket" or (start == "hand" and not has_a_hand))
        ):
            self.positions[who] = replace(position, pockets=(*position.pockets, thing.name))
        elif start in ("hand", "pocket", "worn") and has_a_hand:
            self.positions[who] = replace(position, holding=(*position.holding, thing.name))

    def _has_moved(self, who: str, until: Deed | None) -> bool:
        """Whether they have gone elsewhere by then, so that a small thing is better in a pocket."""
        earlier = takewhile(lambda each: each is not until, self._sheet.deeds)
        is_small = until is not None and any(
            each.name == until.thing and fits_a_pocket(each) for each in self._sheet.props
        )
        return is_small and any(
            each.who == who and each.role == "acted" and each.act in _MOVES for each in earlier
        )

    def _spot_of(self, who: str | None) -> Spot:
        position = self.positions.get(who or "")
        return (position.x, position.y) if position else (0.0, 0.0)

    def _surfaces_by(self, spot: Spot) -> list[Thing]:
        """The nearest first."""

        def away(thing: Thing) -> float:
            return math.dist(spot, thing.position[:2]) - max(thing.size[:2]) / 2

        return sorted(
            (each for each in self.stage.of("surface") if away(each) < FURTHEST_SURFACE_M), key=away
        )

    def _remove(self, thing: Thing) -> None:
        self.stage = replace(
            self.stage, things=tuple(each for each in self.stage.things if each is not thing)
        )

    def _unused(self, name: str) -> str:
        taken = {*(each.name for each in self.stage.things), *self.stage.marks, *map(key, self._sheet.cast)}
        names = (
            f"{before}{name[: MAX_NAME - 12]}"
            for before in ("", "other_", "spare_", "extra_", "last_", *(f"{n}_" for n in range(99)))
        )
        return next(each for each in names if key(each) not in taken)


def _looks_of(prop: Prop) -> dict[str, object]:
    if prop.kind == BLOCK:
        return {**_BLOCK}
    shape = shape_for(prop.name, prop.kind)
    return {"kind": shape, **({"colour": "#d9a45a"} if shape == "apple" and prop.is_a_stand_in else {})}
