"""Held objects: adjusts the arm that holds one, and computes each object's place on every frame."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np

from core.body.body import Body
from core.body.rotations import Z, about_z, length
from core.body.skeleton import CHEST, SIGN, Array
from core.motion.tracks.arm_goals import Angles
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.tracks.world_view import Handover
from core.world.clip import Clip
from core.world.curves import Curve, cover, ease
from core.world.things import Thing
from core.world.world import World

Value = TypeVar("Value")
CARRYING = Angles(forward=-2, out=13, twist=-10, elbow=88, roll=0, flex=-8, sway=4)
SETTLE_TICKS = 5
"""What is left between a hand and a thing as it changes hands is taken up over this long."""
DOOR_OPEN, DOOR_NEAR_M, DOOR_FRAMES = np.radians(95), 1.25, 12


def grip_amount(body: Body, thing: Thing) -> float:
    """Fingers close further on something thin."""
    return float(np.interp(thing.grip[1] / body.scale, (0.015, 0.04, 0.07), (1.55, 0.85, 0.3)))


def keep_hold(sheet: GoalTracks) -> None:
    """A hand with something in it sits a gesture out."""
    for side in SIGN:
        sheet.arms[side] = _while_empty(sheet.arms[side], sheet.holding[side])
        sheet.fingers[side] = _while_empty(sheet.fingers[side], sheet.holding[side])
        sheet.hands[side][:] = [
            each
            for each in sheet.hands[side]
            if each[2] == "grip" or not sheet.holding[side].at(np.array(each[1:2])).any()
        ]


def _while_empty(phrases: list[Phrase[Value]], holding: Curve) -> list[Phrase[Value]]:
    return [
        each
        for each in phrases
        if each.handling or not holding.at(np.linspace(each.start, each.end, 5)).any()
    ]


def hands_after(world: World, handovers: Sequence[Handover]) -> dict[str, dict[str, str]]:
    """What everyone holds, by side."""
    where = {name: (who, side) for who, each in world.people.items() for side, name in each.holding.items()}
    last = {**where, **{each.thing: each.hand for each in handovers}}
    return {
        who: {hand[1]: name for name, hand in last.items() if hand and hand[0] == who} for who in world.people
    }


def tracks(
    world: World, clips: Mapping[str, Clip], handovers: Sequence[Handover], ticks: Array
) -> dict[str, Array]:
    """[F, 7] for each thing that moves: its place and quaternion. A door's is its leaf's."""
    found = {}
    for thing in world.set.of("held"):
        events = [each for each in handovers if each.thing == thing.name]
        hands = [
            (who, side)
            for who, each in world.people.items()
            for side, name in each.holding.items()
            if name == thing.name
        ]
        if events or hands:
            found[thing.name] = _carried(
                thing, world, clips, [*(Handover(-1e3, thing.name, each) for each in hands), *events], ticks
            )
    for door in world.set.of("door"):
        passing = np.zeros(len(ticks))
        for clip in clips.values():
            x, y, _ = ((clip.path * [1, 1, 0] - door.position) @ about_z(door.heading)).T
            if y.min() < 0 < y.max():
                passing = np.maximum(passing, (np.hypot(x, y) < DOOR_NEAR_M) * 1.0)
        if passing.any():
            hinge = about_z(door.heading) @ [-hinge_side(door) * door.size[0] / 2, 0, 0] + door.position
            swing = (
                hinge_side(door)
                * DOOR_OPEN
                * cover(passing, DOOR_FRAMES)
                * ease(ticks / DOOR_FRAMES)
                * ease((ticks[-1] - ticks) / DOOR_FRAMES)
            )
            middle = about_z(door.heading + swing) @ [hinge_side(door) * door.size[0] / 2, 0, 0]
            found[door.name] = _packed(hinge + middle, door.heading + swing)
    return found


def hinge_side(door: Thing) -> float:
    """1 if its leaf runs from the hinge along its own +X. It opens away from where people wait."""
    return float(np.copysign(1, np.sin(door.heading) or -door.position[0]))


def _carried(
    thing: Thing, world: World, clips: Mapping[str, Clip], events: Sequence[Handover], ticks: Array
) -> Array:
    """It stays upright, and turns as whoever holds it does."""
    *place, _, _, z, w = (
        world.things.get(thing.name) or _packed(np.array([thing.position]), np.array([thing.heading]))[0]
    )
    places, headings = np.tile(place, (len(ticks), 1)), np.full(len(ticks), 2 * np.arctan2(z, w))
    for event in events:
        at = min(int(np.searchsorted(ticks, event.tick)), len(ticks) - 1)
        if event.hand:
            (who, side), (up, out) = event.hand, thing.grip
            posed = clips[who].posed
            normal = posed.turn(f"wrist.{side}") @ posed.body.spots[f"palm.{side}"].normal
            wanted = posed.spot(f"palm.{side}") + out * normal - up * Z
            wanted[:, 2] = np.maximum(wanted[:, 2], 0)
            turned = np.unwrap(np.arctan2(*posed.turn(CHEST)[:, 1::-1, 0].T))
        else:
            wanted, turned = np.tile(event.place, (len(ticks), 1)), np.zeros(len(ticks))
        left = (1 - ease((ticks[at:] - event.tick) / SETTLE_TICKS))[:, None] * (
            length(places[at] - wanted[at]) < 1
        )
        if event.tick <= ticks[-1]:
            places[at:] = wanted[at:] + left * (places[at] - wanted[at])
            headings[at:] = headings[at] + turned[at:] - turned[at]
    return _packed(places, headings)


def _packed(places: Array, headings: Array) -> Array:
    return np.c_[places, 0 * headings, 0 * headings, np.sin(headings / 2), np.cos(headings / 2)]
