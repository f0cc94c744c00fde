"""Poses the pelvis, spine, head and shoulders in layers: gait or posture, the living base, then beats."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from core.body.collision import TRUNK, segment_distance, touching_distances
from core.body.rotations import about_x, from_angles, length
from core.body.skeleton import INDEX, NECK, SIGN, SPINE, Array
from core.body.wardrobe import wears_skirts
from core.motion.solve.legs.steering import lead_turns
from core.motion.tracks import base_tracks, goal_tracks
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.held_pose import HEAD_DOWN, LIE
from core.motion.tracks.key_blending import Phrase, layer
from core.motion.tracks.pose_buffer import Pose
from core.motion.tracks.style_tracks import style_tracks
from core.program.moods import NEUTRAL
from core.world.clip import Posed
from core.world.curves import TICKS_PER_S, cover, delayed, swell

SPINE_SHARES = (0.16, 0.2, 0.2, 0.22, 0.22)
CURVE_SHARES = np.array([0.0, 0.05, 0.2, 0.35, 0.4])
"""A slouch is mostly in the upper back."""
NECK_SHARES = (0.3, 0.2, 0.15, 0.35)
SPINE_LIMITS = np.radians([[-28, -42, -32], [80, 42, 32]])
NECK_LIMITS = np.radians([[-55, -76, -36], [58, 76, 36]])

UPRIGHT_LEAN = np.radians(NEUTRAL["lean_deg"])
"""The style's neutral lean is that of a walk; the same person stands straight."""
EASY_SHOULDERS = np.radians(NEUTRAL["shoulder_fwd_deg"])
WALK_LEAN, RUN_LEAN = np.radians(2.5), np.radians(10)
KNEES_GIVE, KNEES_GIVE_AT = 0.3, np.radians(12)
HIP_LIST = np.radians(2.2)
BREATH_S = 3.8
BREATH, HELD_BREATH = np.radians([0.9, 0.35])
SWAY_S = 4.6
QUIET_SWAY_MS, LEAST_SWAY_MS = 0.016, 0.004
"""The speed of a body's sway when nothing else moves it, and when much does."""
POSED_SWAY, BORNE_SWAY, BORNE_KNEES = 0.5, -0.5, np.radians(8)
TRUNK_LEVER_M = 0.2
"""How far a radian of the spine moves the body's joints, on average."""
SKIRTED_KNEES = np.radians(3.5)
"""On the floor, someone in a skirt keeps their knees closer."""
FURTHEST_BACK = np.radians(5.5)
"""However its small movements add up, a body leans no further back than this."""
UNDER_BEATS = 0.25
"""So much of the small movements goes on while a beat has the trunk."""
NOD_TICKS = 5
LAUGH_TICKS = 5.5
FOLD_GRAZE_M, FOLD_LEVER_M, HEAD_LEVER_M = 0.004, 0.19, 0.13
COUNTERWEIGHT = 0.42
"""The hips go back by this share of how far the shoulders go forward, to keep the weight over the feet."""


@dataclass
class Carriage:
    """Tracks that several passes share. Angles are [F, 3]: nod down, turn left, tilt right."""

    style: Mapping[str, Array]
    stride: Array
    walking: Array
    running: Array
    down: Array
    seated: Array
    lying: Array
    shift: Array
    pelvis: Array
    spine: Array
    curve: Array
    head: Array
    shoulders: dict[str, Array]
    """[F, 2]: raised, forward."""
    knees_out: Array
    base: Array
    """[F, COLUMNS]: the living base's attitude."""
    phase: Array
    """[F]: of the slow cycles of an idle body, which run on from move to move."""
    exact: Array
    leaning: Array
    """[F]: how far an exact pose has the trunk, and how far a wall or a table has the hips."""


def carry(sheet: GoalTracks, ticks: Array, clock_s: float) -> Carriage:
    """The body as its legs and its style carry it, alive but with no beat's gesture yet."""
    footwork, style = sheet.footwork, style_tracks(sheet.style, sheet.styled, ticks)
    amounts = (
        footwork.stride,
        footwork.walking,
        footwork.running,
        footwork.down,
        footwork.seated,
        footwork.lying,
    )
    tracks = footwork.shift, footwork.pelvis, footwork.spine
    stride, walking, running, down, seated, lying = (curve.at(ticks) for curve in amounts)
    shift, pelvis, spine = (curve.at(ticks) for curve in tracks)
    shoulder = np.column_stack([-style["shoulder_drop_deg"], style["shoulder_fwd_deg"] - EASY_SHOULDERS])
    curve = style["spine_curve_deg"] * (1 - 0.8 * down) * (1 - lying)
    shoulders = dict.fromkeys(SIGN, shoulder * (1 - lying)[:, None])
    head = footwork.head.at(ticks)
    carriage = Carriage(
        style,
        stride,
        walking,
        running,
        down,
        seated,
        lying,
        shift,
        pelvis,
        spine,
        curve,
        head,
        shoulders,
        footwork.knees_out.at(ticks),
        _base(sheet, ticks, down, lying, walking + running),
        2 * np.pi * (clock_s + ticks / TICKS_PER_S) / SWAY_S,
        np.zeros(len(ticks)),
        footwork.leaning.at(ticks),
    )
    base = carriage.base
    shift[:, :2] += base[:, base_tracks.HIPS]
    pelvis += base[:, base_tracks.PELVIS]
    spine += base[:, base_tracks.CHEST] - base[:, base_tracks.PELVIS]
    for side, shrug in zip(SIGN, base[:, base_tracks.SHRUGS].T, strict=True):
        shoulders[side] = shoulders[side] + np.outer(shrug, [1, 0])

    lean = (style["lean_deg"] - UPRIGHT_LEAN) * (1 - down) + WALK_LEAN * walking + RUN_LEAN * running
    pelvis[:, 0] += 0.6 * lean
    spine[:, 0] += 0.4 * lean
    # Nobody leans far on straight legs.
    shift[:, 2] -= KNEES_GIVE * sheet.body.leg * np.maximum(style["lean_deg"] - KNEES_GIVE_AT, 0) * (1 - down)
    # However the back bends, the eyes stay level but for the style's own drop of the head.
    head[:, 0] += style["head_drop_deg"] * (1 - lying) - 0.8 * lean - 0.75 * curve
    _ride_the_gait(carriage, sheet, ticks)
    lead_turns(footwork, ticks, spine, head)
    _stay_alive(carriage, sheet, ticks, clock_s)
    return carriage


def _base(sheet: GoalTracks, ticks: Array, down: Array, lying: Array, going: Array) -> Array:
    base, perched = sheet.base, sheet.footwork.perched.at(ticks)
    free, lively = (np.broadcast_to(each, ticks.shape) for each in (base.free, base.lively))
    small = base.sway.at(ticks) * (UNDER_BEATS + (1 - UNDER_BEATS) * free)[:, None] * lively[:, None]
    upright = (1 - down) * (1 - sheet.footwork.leaning.at(ticks))
    accents = base.accents.at(ticks) * lively[:, None]
    attitude = small + (accents + base.bearing.at(ticks)) * (1 - 0.6 * np.minimum(going, 1))[:, None]
    attitude[:, : base_tracks.PELVIS.stop] *= ((1 - down) * free)[:, None]
    for part in (base_tracks.CHEST, base_tracks.SHRUGS, base_tracks.ELBOWS):
        attitude[:, part] *= (UNDER_BEATS + (1 - UNDER_BEATS) * free)[:, None]
    for nod in (attitude[:, base_tracks.PELVIS.start], attitude[:, base_tracks.CHEST.start]):
        nod[nod < 0] = FURTHEST_BACK * np.tanh(nod[nod < 0] / FURTHEST_BACK)
    attitude += (
        base.stance.at(ticks) * (upright * free)[:, None] + base.seat.at(ticks) * (perched * free)[:, None]
    )
    return attitude * ((1 - lying) * (1 - (1 - UNDER_BEATS) * np.clip(down - perched, 0, 1)))[:, None]


def _ride_the_gait(carriage: Carriage, sheet: GoalTracks, ticks: Array) -> None:
    footwork, style, stride = sheet.footwork, carriage.style, carriage.stride
    support, dip = footwork.support.at(ticks), footwork.dip.at(ticks)
    carriage.shift[:, 0] += support * style["sway_cm"] / 100 * sheet.body.scale
    carriage.shift[:, 2] += footwork.air.at(ticks) - dip
    hips, chest = (
        -stride * style["hip_twist_deg"],
        stride * style["chest_twist_deg"] * (1 + 0.9 * carriage.running),
    )
    listing = HIP_LIST * delayed(support, ticks, -2.5) * (0.4 + 0.6 * carriage.walking)
    carriage.pelvis[:, 1:] += np.column_stack([hips, listing])
    carriage.spine[:, 1:] += np.column_stack([chest, -1.15 * listing])
    # The head keeps facing ahead, and takes up what is left of the chest's sway a little late.
    lag = style["neck_overlap_f"]
    carriage.head[:, 1] += 0.35 * delayed(hips + chest, ticks, lag) - (hips + chest)
    carriage.head[:, 0] += (
        0.6 * (delayed(dip, ticks, lag) - dip) / sheet.body.leg * (1 - 0.6 * carriage.running)
    )


def _stay_alive(carriage: Carriage, sheet: GoalTracks, ticks: Array, clock_s: float) -> None:
    """Breath, and the slow sway by which a body keeps its balance."""
    breath = (
        BREATH
        * carriage.style["breath_depth"]
        * np.sin(2 * np.pi * (clock_s + ticks / TICKS_PER_S) / BREATH_S)
    )
    for start, end, strength in sheet.laughs:
        shaking = strength * swell(ticks, start, 5, end, 12)
        breath = breath + 1.6 * BREATH * shaking * np.sin(2 * np.pi * (ticks - start) / LAUGH_TICKS)
        carriage.head[:, 0] -= np.radians(9) * shaking
    carriage.spine[:, 0] -= breath
    carriage.head[:, 0] += 0.7 * breath
    for shoulder in carriage.shoulders.values():
        shoulder[:, 0] += 1.2 * breath

    phase, scale, perched = carriage.phase, sheet.body.scale, sheet.footwork.perched.at(ticks)
    circle = (
        np.column_stack([np.sin(phase), np.cos(phase)])
        * _sway_ms(carriage.base, sheet)
        * SWAY_S
        / (2 * np.pi)
    )
    for pose in (each for each in sheet.footwork.poses if each.name != LIE):
        # The living base shifts nobody who keeps a pose, so they sway more, unless a table bears them.
        posed, is_borne = swell(ticks, pose.lasts[0], 20, pose.lasts[1], 20), pose.name == HEAD_DOWN
        circle *= 1 + (BORNE_SWAY if is_borne else POSED_SWAY) * posed[:, None]
        carriage.knees_out += is_borne * BORNE_KNEES * posed * (1 + np.sin(2 * phase)) / scale
    standing = (1 - carriage.down) * (1 - np.maximum(carriage.walking, carriage.running))
    carriage.shift[:, :2] += standing[:, None] * circle
    carriage.spine[:, [2, 0]] += (
        ((carriage.down - carriage.lying + carriage.leaning) * (1.3 - 0.3 * perched))[:, None]
        * circle
        / (TRUNK_LEVER_M * scale)
    )
    carriage.knees_out += np.radians(3.5) * carriage.seated * sheet.base.free * np.sin(phase) / scale
    carriage.knees_out -= SKIRTED_KNEES * carriage.seated * wears_skirts(sheet.body.look)
    carriage.knees_out += np.radians(1.5) * perched * (1 + np.sin(phase)) / scale * (not sheet.base.crossing)
    carriage.spine[:, 1] += np.radians(5) * carriage.lying * np.cos(phase) / scale
    carriage.head[:, 1] += np.radians(11) * carriage.lying * np.sin(phase)


def _sway_ms(base: Array, sheet: GoalTracks) -> float:
    """A body that is busy with its own movements hardly sways, and one that keeps still sways most."""
    chest = base[:, base_tracks.HIPS] + TRUNK_LEVER_M * sheet.body.scale * base[:, base_tracks.CHEST][
        :, [2, 0]
    ] * [-1, -1]
    speed = length(np.diff(chest, axis=0)).sum() * sheet.fps / len(chest)
    return max(QUIET_SWAY_MS - 0.7 * speed, LEAST_SWAY_MS)


def bend_trunk(carriage: Carriage, sheet: GoalTracks, ticks: Array) -> None:
    """Add what the beats ask of the trunk and shoulders. On the floor there is less room for it."""
    asked = layer(sheet.trunk, ticks, np.zeros((len(ticks), goal_tracks.TRUNK_COLUMNS)))
    standing = (1 - carriage.down)[:, None]
    free = np.maximum(standing, sheet.footwork.perched.at(ticks)[:, None])
    carriage.spine += asked[:, goal_tracks.SPINE] * (0.4 + 0.6 * free) * (1 - carriage.lying)[:, None]
    carriage.pelvis += asked[:, goal_tracks.PELVIS] * np.c_[free, standing, standing]
    carriage.shift += asked[:, goal_tracks.SHIFT] * standing
    for side in SIGN:
        carriage.shoulders[side] += layer(sheet.shoulders[side], ticks, np.zeros((len(ticks), 2)))


def hold_trunk(carriage: Carriage, sheet: GoalTracks, ticks: Array) -> None:
    """Keep a leaning body on its support, and take the exact poses. Both still breathe."""
    footwork, leaning = sheet.footwork, carriage.leaning[:, None]
    if leaning.any():
        carriage.shift += leaning * (footwork.shift.at(ticks) - carriage.shift) * [0.5, 1, 1]
        carriage.pelvis += leaning * (footwork.pelvis.at(ticks) - carriage.pelvis) * [1, 1, 0.4]
        behind = np.maximum(footwork.spine.at(ticks)[:, 0] - carriage.spine[:, 0] - carriage.curve, 0)
        carriage.spine[:, 0] += 0.8 * carriage.leaning * behind
    if not sheet.exact:
        return
    parts = carriage.spine, carriage.pelvis, carriage.shift, carriage.head, carriage.knees_out
    poses = layer(sheet.exact, ticks, np.column_stack([*parts, *carriage.shoulders.values()]))
    carriage.exact = _share(sheet.exact, ticks)
    carriage.spine, carriage.pelvis = poses[:, goal_tracks.SPINE], poses[:, goal_tracks.PELVIS]
    carriage.shift, carriage.knees_out = poses[:, goal_tracks.SHIFT], poses[:, goal_tracks.KNEES]
    carriage.shoulders = {side: poses[:, columns] for side, columns in goal_tracks.SHRUGS.items()}
    carriage.spine[:, 0] += HELD_BREATH * carriage.exact * np.sin(carriage.phase * SWAY_S / BREATH_S)
    carriage.curve = carriage.curve * (1 - carriage.exact)
    carriage.base[:, : base_tracks.CHEST.stop] *= 1 - carriage.exact[:, None]


def _share(phrases: list[Phrase[Array]], ticks: Array) -> Array:
    """[F]: how far these have taken over."""
    whole = np.ones(1)
    flat = [replace(each, keys=[(tick, whole) for tick, _ in each.keys]) for each in phrases]
    return layer(flat, ticks, np.zeros((len(ticks), 1)))[:, 0]


def move_head(carriage: Carriage, sheet: GoalTracks, ticks: Array, steadied: Array) -> None:
    """Add what the base and the beats ask of the head. `steadied` [F] is how far the gaze holds it."""
    own = carriage.base[:, base_tracks.HEAD].copy()
    for start, end in sheet.head_is_directed():
        own *= 1 - (1 - UNDER_BEATS) * swell(ticks, start - 4, 8, end + 4, 8)[:, None]
    asked = own - carriage.base[:, base_tracks.CHEST] * (1 - np.outer(steadied, [1, 1, 0]))
    asked += layer(sheet.head, ticks, np.zeros((len(ticks), 3)))
    for peak, angles in sheet.nods:
        asked += (
            swell(ticks, peak - NOD_TICKS, NOD_TICKS, peak + 1.5 * NOD_TICKS, 1.5 * NOD_TICKS)[:, None]
            * angles
        )
    carriage.head = layer(sheet.exact_head, ticks, carriage.head + asked)


def set_trunk(pose: Pose, carriage: Carriage) -> None:
    body = pose.body
    pose.set("root", from_angles(carriage.pelvis))
    pose.spread(SPINE, from_angles(np.clip(carriage.spine, *SPINE_LIMITS)), SPINE_SHARES)
    pose.local[:, [INDEX[bone] for bone in SPINE]] @= about_x(carriage.curve[:, None] * CURVE_SHARES)
    head = np.clip(carriage.head, *NECK_LIMITS)
    pose.spread(NECK, from_angles(head), NECK_SHARES)

    back = body.joint("neck01")[2] - body.joint("root")[2]
    # The base's own hips are already where its trunk needs them.
    based = 0.45 * carriage.base[:, base_tracks.PELVIS] + 0.55 * carriage.base[:, base_tracks.CHEST]
    tipped = np.sin(carriage.pelvis + 0.55 * carriage.spine - based)
    tipped[:, 0] += 0.35 * carriage.curve
    steady = (
        COUNTERWEIGHT
        * back
        * (1 - carriage.down - carriage.leaning)
        * (1 - 0.7 * np.maximum(carriage.walking, carriage.running))
    )
    pose.pelvis = body.joint("root") + carriage.shift + steady[:, None] * tipped[:, [2, 0, 1]] * [1, 1, 0]


def rest_on_floor(pose: Pose, seated: Array) -> None:
    """Sitting or lying, the lowest part of the trunk is on the floor, whatever the build."""
    if seated.any():
        posed, capsules = pose.posed(), pose.body.capsules
        lows = [posed.capsule(name)[..., 2].min(axis=1) - capsules[name].radius for name in TRUNK]
        lowest = np.min(lows, axis=0)
        pose.pelvis[:, 2] -= np.minimum(lowest, seated * lowest)


def unfold(pose: Pose, posed: Posed, carriage: Carriage, sheet: GoalTracks) -> bool:
    """Lift the trunk out of the thighs and the head out of what it lies on. Says if either needed it."""
    if carriage.pelvis[:, 0].max() < np.radians(20) and not carriage.down.any():
        return False
    touching = touching_distances(pose.body)
    pairs = [(f"thigh.{side}", part) for side in SIGN for part in ("ribs", "chest", "head")]
    ends = {name: posed.capsule(name) for pair in pairs for name in pair}
    depth = np.max([touching[a, b] - segment_distance(ends[a], ends[b]) for a, b in pairs], axis=0)
    buried = pose.body.capsules["head"].radius - ends["head"][..., 2].min(axis=1)
    if any(each.name == LIE for each in sheet.footwork.poses):
        buried += (carriage.lying > 0) * (posed.place("upperleg01.L")[:, 2] - pose.body.seat_m)
    if max(depth.max(), buried.max()) < FOLD_GRAZE_M:
        return False
    carriage.head[:, 0] += cover(np.maximum(buried, 0), sheet.frames(4)) / (HEAD_LEVER_M * pose.body.scale)
    lift = cover(np.maximum(depth + FOLD_GRAZE_M, 0), sheet.frames(4)) / (FOLD_LEVER_M * pose.body.scale)
    carriage.pelvis[:, 0] -= 0.6 * lift
    carriage.spine[:, 0] -= 0.7 * lift
    carriage.head[:, 0] += 0.8 * lift
    return True
