"""A hand that works on something: at a point of the set, or on a thing that the other hand holds up."""

import math
from dataclasses import dataclass, replace

import numpy as np

from core.body.rotations import Z, about_z
from core.body.skeleton import CHEST, Array
from core.motion.solve.arms.fingers import hand_shape
from core.motion.solve.arms.grips import in_hand
from core.motion.solve.arms.placing import hand_for, landmark, palm_of, sided
from core.motion.tracks.footwork import OTHER
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.tracks.placings import Placing
from core.motion.verbs.feet.approach import facing
from core.motion.verbs.people.two_person import step_back
from core.motion.verbs.things.hands import Keys, lean_to, reach_ticks, roughly, want_grip, watch
from core.motion.verbs.things.lifting import flowing
from core.world.props import Prop, prop_of, sunk, turned
from core.world.things import Thing

WAY_TICKS, SHORTER_TICKS = 18, 4
"""A hand comes and goes in the first, and reaches a handle so much sooner than it would pick a thing up."""
HELD_UP = np.array([0.04, -0.78, -0.58])
"""The top of a thing that is worked on in the hand, from the throat in arm lengths."""
BAG_MOUTH, BY_THE_HANDLE_M = 0.73, 0.11
TUCKED, TUCKING_TICKS = np.array([0.12, -0.2, -0.42]), 8
"""Where a hand passes by the chest, from the shoulder in arm lengths; and how much longer that takes."""
FURTHEST_M, SPARE_M = 0.4, 0.012


@dataclass(frozen=True)
class Site:
    """Where `side` is to work on a thing."""

    sheet: GoalTracks
    side: str
    thing: Thing
    point: Array
    """In the world; or on the resting body, if the other hand has it in `holding`."""
    ready: float
    holding: Placing | None = None

    @property
    def there(self) -> float:
        """When the hand can be at it."""
        way = WAY_TICKS if self.holding else reach_ticks(self.sheet, self.side, self.point) - SHORTER_TICKS
        way = max(way, WAY_TICKS) + TUCKING_TICKS * self.is_over_a_worktop
        return self.sheet.ticks(self.sheet.frame(self.ready + way))

    @property
    def is_over_a_worktop(self) -> bool:
        """Whether they stand so near furniture that an empty hand must come up by the chest to pass it."""
        sheet = self.sheet
        if self.holding or self.point[2] < 0.7 * sheet.body.height or self.side in sheet.scenery.holding:
            return False
        before = roughly(sheet, sheet.body.joint("root") + sheet.body.scale * np.array([0, -0.36, -0.1]))
        return bool(sheet.scenery.furniture.distances(before).min(initial=1) < 0)

    @property
    def ahead(self) -> Array:
        """The turn from the body's axes to those of the way that the hand reaches."""
        if self.holding:
            return np.eye(3)
        shoulder = "throat" if _has_both(self.sheet) else "shoulder"
        return about_z(
            facing(roughly(self.sheet, landmark(self.sheet.body, shoulder, self.side)), self.point)
        )

    def at(self, offset: Array, hand: Array, pivot: Array, exact: bool = False) -> Placing:
        """The offset and the turn are in the body's axes."""
        if self.holding:
            return Placing(CHEST, self.point + offset, hand, pivot, level=True)
        return Placing(None, self.point + self.ahead @ offset, self.ahead @ hand, pivot, exact=exact)

    def write(self, keys: Keys, shape: str | None = None) -> float:
        """The hand's keys, and what the trunk, the eyes and the other hand do meanwhile. Returns its end."""
        sheet, (first, last) = self.sheet, (keys[0][0], keys[-1][0])
        start, end = self.ready, last + max(WAY_TICKS, 0.8 * (first - self.ready))
        course = keys
        if self.is_over_a_worktop:
            body, end = sheet.body, end + TUCKING_TICKS
            place = landmark(body, "shoulder", self.side) + body.arm * sided(TUCKED, self.side)
            hand = sided(turned("x-105 z-35"), self.side)
            tucked = Placing(CHEST, place, hand, palm_of(body, self.side), level=True)
            course = [(start + 0.55 * (first - start), tucked), *keys, (last + 0.45 * (end - last), tucked)]
        sheet.placings[self.side].append(Phrase(start, course, end, handling=True))
        if self.holding:
            held = [(first - 2, self.holding), (last, self.holding)]
            sheet.placings[OTHER[self.side]].append(Phrase(start, held, end, handling=True))
        else:
            shoulder = roughly(sheet, landmark(sheet.body, "shoulder", self.side))
            contacts = (each for _, each in keys if each.exact)
            furthest = max(contacts, key=lambda each: math.dist(each.place, shoulder))
            at = [key for key in keys if key[1] is furthest]
            lean_to(sheet, self.side, furthest, Phrase(start, at, end), _has_both(sheet))
            want_grip(sheet, self.side, self.thing, furthest, (at[0][0] + at[-1][0]) / 2)
        if shape:
            shapes = [(first, fingers := hand_shape(shape, 0.9)), (last, fingers)]
            sheet.fingers[self.side].append(Phrase(start, shapes, end, handling=True))
        watch(sheet, start, last + 4, roughly(sheet, self.point) if self.holding else self.point)
        return end


def _has_both(sheet: GoalTracks) -> bool:
    """Whether one thing is in both hands."""
    return len(sheet.scenery.holding) > len(set(sheet.scenery.holding.values()))


def as_held(sheet: GoalTracks, side: str, prop: Prop) -> tuple[Array, Array, Array]:
    """The hand's turn as it holds a thing out, and then the thing's place from the wrist and its turn."""
    hand, _ = hand_for(sheet.body, prop, side, "offer" if "offer" in prop.poses else "carry")
    place, turn = in_hand(sheet.body, prop, "main", side)
    return hand, hand @ place, hand @ turn


def held_up(sheet: GoalTracks, side: str, thing: Thing, start: float) -> Site:
    """For `side` to work on the top of what the other hand has. It is held clear of any table."""
    body, prop, other = sheet.body, prop_of(thing), OTHER[side]
    hand, place, turn = as_held(sheet, other, prop)
    skin, offset = prop.surface(place, turn), HELD_UP.copy()
    top = np.r_[(place + turn @ [0, 0, thing.size[2] / 2])[:2], skin[:, 2].max()]
    if prop.grips["main"].hold == "hook":
        top = place + BAG_MOUTH * thing.size[2] * Z - sided(np.array([BY_THE_HANDLE_M, 0, 0]), other)
        offset += -0.05, -0.05, -0.22
    point = landmark(body, "throat", other) + body.arm * sided(offset, other)

    def is_cramped(room_m: float) -> bool:
        points = np.array([roughly(sheet, each) for each in point + (skin - top)[::3]])
        return bool(sunk(points, sheet.scenery.furniture, room_m).max(initial=0) > 0)

    if sheet.footwork.posture == "stand" and is_cramped(0.1):
        start = flowing(start, step_back(sheet, start))
    for _ in range(12):
        point = point + 0.02 * Z * is_cramped(0.03)
    return Site(sheet, side, thing, point, start, Placing(CHEST, point, hand, hand.T @ top, level=True))


def cleared(sheet: GoalTracks, side: str, placing: Placing, way: Array, prop: Prop | None = None) -> Placing:
    """Moved that way until the hand, and any thing in it, is out of the furniture and the floor."""
    if placing.bone:
        return placing
    capsule, solids = sheet.body.capsules[f"hand.{side}"], sheet.scenery.furniture
    ends = placing.wrist + (capsule.ends - sheet.body.joint(capsule.bone)) @ placing.turn.T
    shifts = np.outer(np.arange(0, FURTHEST_M, 0.01), way)
    depths = solids.depths((ends + shifts[:, None])[:, None], np.array([capsule.radius]))
    depths = depths.max(axis=(1, 2), initial=-1)
    if prop:
        place, turn = in_hand(sheet.body, prop, "main", side)
        points = prop.surface(placing.wrist + placing.turn @ place + shifts, placing.turn @ turn)
        inside = sunk(points, solids.near(placing.place[None], 1.0), SPARE_M).max(axis=-1, initial=-1)
        depths = np.max([depths, inside, SPARE_M - points[..., 2].min(axis=-1)], axis=0)
    return moved(placing, shifts[np.maximum(depths, 0).argmin()], placing.exact)


def moved(placing: Placing, by: Array, exact: bool = False) -> Placing:
    return replace(placing, place=placing.place + by, exact=exact)
