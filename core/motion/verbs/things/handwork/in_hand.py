"""A stroke on a thing that is held: one hand has it and moves it, and the other may work on it."""

from dataclasses import replace

import numpy as np

from core.body.collision import segment_distance
from core.body.rotations import X, Y, Z, about_x, about_y, about_z, slerp, unit
from core.body.skeleton import CHEST, SIGN, Array
from core.motion.solve.arms.grips import in_hand
from core.motion.solve.arms.placing import carried, hand_for, landmark, posed, sided
from core.motion.tracks.footwork import OTHER
from core.motion.tracks.goal_tracks import GoalTracks, Stretch
from core.motion.tracks.key_blending import Phrase
from core.motion.tracks.placings import Placing
from core.motion.verbs.feet.approach import seen
from core.motion.verbs.things.hands import roughly, watch
from core.motion.verbs.things.handwork import fitting
from core.motion.verbs.things.handwork.fitting import Worker, centre, is_large, is_thin, leaves_at
from core.motion.verbs.things.handwork.strokes import NEAR_TICKS, WAY_TICKS, Bout, Stroke
from core.program.schema import Beat
from core.world.props import Prop, prop_of, turned
from core.world.things import Thing

BY_THE_GRIP_M, BETWEEN_HANDS_M, SHORT_OF_IT_M = 0.1, 0.012, 0.06
IN_THE_HAND, HEAVY, HEAVY_TURNS = 0.3, 0.55, 0.2
"""A `wide` stroke's size on a thing in the hand; and the shares of a move that a large thing makes."""
UP_TO_THE_FACE = np.array([0, -0.1, 0.45])
"""From where a box is carried, in arm lengths."""
BAG_HUGGED = turned("x-90 y-88 x62 z-38"), np.array([-0.2, -0.46, -0.24])
"""The turn and the offset of a hand from which a bag hangs against the chest."""
DANGLING = 0.6
"""The sine of the fingers' slope, in a hand that carries its thing at the side."""
SLANTS = 25, 70
"""For a level thing, and for any other."""
OVER_THE_LAP, TO_THE_FACE_TICKS = 0.1, 5
WIDEST, STEEPEST, WRIST_BENDS = np.radians([70, 45, 30])


def work_in_hand(
    sheet: GoalTracks,
    beat: Beat,
    start: float,
    stroke: Stroke,
    side: str,
    thing: Thing,
    tool: Thing | None = None,
    towards: Array | None = None,
) -> Bout:
    """`side` has the thing. It is held `towards` any point that is given."""
    prop, body, other = prop_of(thing), sheet.body, OTHER[side]
    base = _holding(sheet, stroke, side, prop, towards)
    bout = Bout.of(
        sheet, beat, stroke, start, WAY_TICKS + TO_THE_FACE_TICKS * (base.place[2] > _throat(sheet))
    )
    keys = [(bout.there, base), (bout.leaves, base)]
    if stroke.moves and not base.exact:
        size, turns = (HEAVY, HEAVY_TURNS) if is_large(prop) else (1, 1)
        moved = [
            replace(
                base,
                place=base.place + size * min(body.scale, 1) * sided(key.at, side),
                turn=slerp(base.turn, sided(key.turn, side) @ base.turn, turns),
            )
            for key in stroke.moves
        ]
        keys = bout.timed(stroke.moves, moved)
    is_helped = not stroke.alone and sheet.scenery.holding.get(other) == (tool and tool.name)
    is_helped |= not stroke.alone and prop.hands == 2 and not prop.is_even
    if base.bone == "head":
        near = replace(base, place=base.place + body.scale * np.array([0, -0.07, -0.07]), exact=False)
        keys = [(bout.there - NEAR_TICKS, near), *keys, (bout.leaves + NEAR_TICKS, near)]
        sheet.absent.append((start, bout.end))
    elif stroke.looks == "work" and towards is None:
        watch(sheet, start + 4, bout.leaves + 6, roughly(sheet, base.place), 0.72)
    sheet.placings[side].append(bout.phrase(keys))
    if is_helped:
        _work_on(sheet, bout, Worker.of(body, stroke, other, prop_of(tool) if tool else None), prop, base)
    if towards is not None:
        phrase: Phrase = Phrase(start, [(bout.there, None), (bout.leaves, None)], bout.end)
        sheet.stretches.append(Stretch(side, phrase, tuple(towards), touch=False))
        watch(sheet, start, bout.end, towards, 1)
    return bout


def _throat(sheet: GoalTracks) -> float:
    return float(landmark(sheet.body, "throat", "L")[2])


def _holding(sheet: GoalTracks, stroke: Stroke, side: str, prop: Prop, towards: Array | None) -> Placing:
    """The hand that has the thing, before any of the stroke's moves."""
    body, is_seated = sheet.body, sheet.footwork.posture != "stand"
    if "smoke" in prop.uses and stroke.at_the_lips:
        return posed(body, prop, side, "use")
    offset = np.array(stroke.offset) + OVER_THE_LAP * Z * (is_seated and stroke.offset == Stroke.offset)
    if prop.hands == 2:
        base = carried(body, prop, side, "main", is_seated)
        _, ahead, up = offset - Stroke.offset if stroke.origin == "shoulder" else UP_TO_THE_FACE
        shift = np.array([0, HEAVY * min(ahead, 0), min(up, UP_TO_THE_FACE[2])])
        return replace(base, place=base.place + body.arm * shift * prop.is_even)
    hangs = prop.grips["main"].hold == "hook"
    hand = hand_for(body, prop, "L", "carry" if stroke.alone or "show" not in prop.poses else "show")[0]
    if hand[2, 2] > DANGLING and "seated" in prop.poses:
        hand = hand_for(body, prop, "L", "seated")[0]
    if stroke.holder and hangs:
        hand, offset = BAG_HUGGED
    elif stroke.holder:
        hand = turned(stroke.holder)
    elif stroke.presents and not hangs:
        hand = (fitting.aiming if stroke.presents == "tip" else fitting.presenting)(body, prop, -Y)
    if stroke.presents == "tip":
        # A wrist bends only so far, so a blade that is to be level is held low.
        offset = about_x(max(np.arcsin(hand[2, 2]) - WRIST_BENDS, 0)) @ offset
    place, held = in_hand(body, prop, "main")
    point = _middle(prop)
    if stroke.near:
        point = prop.skin[(prop.skin @ (hand @ held).T @ stroke.near).argmax()]
    elif stroke.alone or hangs:
        point = prop.grips["main"].at
    swing, origin = about_z(0), landmark(body, stroke.origin, side)
    if towards is not None:
        x, y, z = seen(sheet, towards) - sheet.footwork.shift.last - origin
        # The trunk turns for the rest.
        bearing = np.clip(SIGN[side] * np.arctan2(x, -y), -0.4 * WIDEST, WIDEST)
        rise = np.clip(np.arctan2(z, np.hypot(x, y)), -STEEPEST, STEEPEST) * (stroke.presents == "tip")
        swing = about_z(bearing) @ about_x(-rise)
    at, turn, pivot = (sided(each, side) for each in (swing @ offset, swing @ hand, place + held @ point))
    on_head = stroke.origin == "mouth"
    return Placing("head" if on_head else CHEST, origin + body.arm * at, turn, pivot, level=not on_head)


def _middle(prop: Prop) -> Array:
    """Of the part of it that is by the hand."""
    grip = prop.grips["main"].at
    return prop.points.get("strings", grip + fitting.within(centre(prop) - grip, BY_THE_GRIP_M))


def _work_on(sheet: GoalTracks, bout: Bout, worker: Worker, prop: Prop, base: Placing) -> None:
    """The other hand's keys ride on the wrist that has the thing, and keep clear of that hand."""
    body, stroke, side, holder = sheet.body, bout.stroke, worker.side, OTHER[worker.side]
    offset, held = in_hand(body, prop, "main", holder)
    turn = base.turn @ held
    is_level = is_thin(prop) and abs(turn[2, int(fitting.extent(prop).argmin())]) > 0.7
    axes = about_y(np.radians(SLANTS[not is_level] if stroke.slant is None else stroke.slant))
    normal = sided(axes[:, 2], side)
    point = leaves_at(prop, _middle(prop), turn.T @ normal)
    if stroke.at_tip and not is_thin(prop):
        point = fitting.tip_of(prop)
    point = base.turn @ (offset + held @ point)
    size, wrist = min(body.scale, 1) * (IN_THE_HAND if stroke.wide else 1), body.joint(f"wrist.{holder}")
    own, theirs = (body.capsules[f"hand.{each}"] for each in (side, holder))
    obstacle = (theirs.ends - wrist) @ base.turn.T
    away = np.outer(np.arange(0, 0.2, 0.005), unit(normal + 0.5 * sided(X, side)))

    def riding(placing: Placing, further_m: float = 0) -> Placing:
        ends = point + placing.wrist + (own.ends - body.joint(own.bone)) @ placing.turn.T
        is_clear = (
            segment_distance(ends + away[:, None], obstacle) > own.radius + theirs.radius + BETWEEN_HANDS_M
        )
        place = point + placing.place + away[is_clear.argmax()] + further_m * sided(X, side)
        return Placing(
            f"wrist.{holder}", wrist + base.turn.T @ place, base.turn.T @ placing.turn, placing.pivot
        )

    # The arm of a hand that sank into something large would be in it too.
    lowest = [-np.inf, -np.inf, 0 if is_large(prop) else -np.inf]
    placings = [
        worker.placing(key, np.maximum(size * key.at, lowest), axes, axes, None) for key in stroke.keys
    ]
    keys = bout.timed(stroke.keys, [riding(each) for each in placings])
    free = bout.timed(stroke.keys, placings)
    comes, goes = (riding(each, SHORT_OF_IT_M) for _, each in (free[0], free[-1]))
    sheet.placings[side].append(
        bout.phrase([(bout.there - NEAR_TICKS / 2, comes), *keys, (bout.leaves + NEAR_TICKS / 2, goes)])
    )
    if not worker.has_tool:
        bout.shape_fingers(sheet, side)
