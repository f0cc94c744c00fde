"""Imports a file as a `Motion`: finds its joints, axes and rest pose, then its floor, footfalls and path."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count
from pathlib import Path

import numpy as np

from core.base.errors import BadInput, unknown
from core.base.text_files import read_text
from core.body.rotations import about_z, angle_between, apply, inverse, length, to_quaternion
from core.body.skeleton import SIGN, Array
from core.motion.capture.axes import AXES, leg_length, unit_name, up_axis, upright
from core.motion.capture.calibration import calibration_frames
from core.motion.capture.files import map_beside, read_recording, stem_of
from core.motion.capture.fingers import read_fingers
from core.motion.capture.floor import NEAR_FLOOR, dips, floor_heights, hops, on_legs
from core.motion.capture.joints import find_joints, parse_mapping
from core.motion.capture.library import MAX_NAME, Kept, free_name, keep_motion, name_of
from core.motion.capture.motion import PARTS, Motion
from core.motion.capture.recording import WHOLE, Part, Recording
from core.motion.capture.rest_pose import Rig
from core.motion.capture.sittings import find_sittings
from core.world.curves import blur

PATH_BLUR_S, FACING_BLUR_S = 0.45, 0.1
# In leg lengths, and leg lengths a second.
USUAL_BALL = np.array([0, -0.16, -0.06])
HEEL_BEHIND = 0.05
FLESH = 0.05
STILL, STILL_PER_SPEED = 0.35, 0.2
"""A planted sole moves slower than this, plus a share of the hips' speed: fast captures are noisier."""
TREADMILL = 0.3


@dataclass(frozen=True)
class Hints:
    """What the user says about a file, in place of what would be worked out."""

    mapping: Mapping[str, str] = field(default_factory=dict)
    up: str | None = None
    part: Part = WHOLE


def read_motion(path: Path, hints: Hints | None = None) -> tuple[Motion, list[str]]:
    """The motion, and what was worked out about the file, in words."""
    hints = hints or Hints()
    if hints.up and hints.up not in AXES:
        raise BadInput(unknown("axis", hints.up, AXES))
    try:
        recording = read_recording(path, hints.part)
        return _understood(recording, replace(hints, mapping={**_mapping_beside(path), **hints.mapping}))
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def import_file(
    path: Path, name: str | None = None, description: str = "", hints: Hints | None = None
) -> tuple[Kept, list[str]]:
    """Add a file to the library, by default under its own name. Also returns what `read_motion` found."""
    try:
        name = free_name(name or name_of(stem_of(path)))
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None
    motion, notes = read_motion(path, hints)
    return keep_motion(motion, name, description, path.name), notes


def names_for(files: Sequence[Path]) -> list[str]:
    """A name for each: its own, with its folder's if another has the same, and then with a number."""
    own = [name_of(stem_of(file)) for file in files]
    counts = Counter(own)
    names: dict[str, Path] = {}
    for file, name in zip(files, own, strict=True):
        if counts[name] > 1 and any(other.parent != file.parent for other in files):
            name = name_of(f"{file.absolute().parent.name} {name}")
        numbered = (f"{name[: MAX_NAME - 5]}_{number}" for number in count(2))
        names[next(each for each in chain([name], numbered) if each not in names)] = file
    return list(names)


def _mapping_beside(path: Path) -> dict[str, str]:
    if not (file := map_beside(path)).is_file():
        return {}
    lines = map(str.strip, read_text(file).splitlines())
    return parse_mapping(line for line in lines if line and not line.startswith("#"))


def _understood(recording: Recording, hints: Hints) -> tuple[Motion, list[str]]:
    joints = find_joints(recording, hints.mapping)
    leg = leg_length(recording, joints)
    up = hints.up or recording.up or up_axis(recording, joints, leg)
    places, turns = recording.places @ upright(up).T / leg, upright(up) @ recording.turns
    recording = replace(recording, offsets=recording.offsets / leg, places=places, turns=turns)
    first = calibration_frames(recording, joints)
    rig = Rig(replace(recording, places=places[first:], turns=turns[first:]), joints)
    notes = [unit_name(leg), f"{up.upper()} up", rig.rest_name]
    if first:
        notes.append(
            f"{first} calibration frames, left out" if first > 1 else "a calibration frame, left out"
        )
    if not (motion := _motion(rig, notes)).is_sound:
        raise BadInput("its joints do not move as a body's do. Correct them with --map ROLE=JOINT.")
    notes += ["fingers"] * (motion.fingers is not None) + ["it needs a seat"] * bool(find_sittings(motion))
    return motion, notes


def _motion(rig: Rig, notes: list[str]) -> Motion:
    fps = rig.recording.fps
    at = {role: rig.recording.places[:, joint] for role, joint in rig.joints.items()}
    turns = {part: rig.trunk(part) for part in ("pelvis", "chest", "head")}
    for side in SIGN:
        arm = rig.limb(f"shoulder.{side}", f"elbow.{side}", f"wrist.{side}", way=-1)
        turns[f"upper_arm.{side}"], turns[f"forearm.{side}"] = arm
        turns[f"thigh.{side}"] = rig.limb(f"hip.{side}", f"knee.{side}", f"ankle.{side}", way=1)[0]
        turns[f"hand.{side}"], turns[f"foot.{side}"] = rig.hand(side), rig.foot(side)
    hips, ankles = (at["hip.L"] + at["hip.R"]) / 2, np.stack([at["ankle.L"], at["ankle.R"]], axis=1)
    soles, ankle_height = _soles(at, turns)
    others = np.min([place[:, 2] for role, place in at.items() if role[:3] not in ("toe", "ank")], axis=0)
    sole = soles[..., 2].min(axis=(1, 2))
    upright_share = on_legs(hips[:, 2], ankles[..., 2])
    level = floor_heights(np.minimum(sole, others - FLESH), hips[:, :2], upright_share > 0.5, fps)
    sunk = dips(sole - level) * upright_share
    if sunk.max() > NEAR_FLOOR:
        notes.append("it sinks through its floor, and is lifted there")
    floor: Array = level - sunk
    soles[..., 2] -= floor[:, None, None]
    if (belt := _treadmill(soles, hips, fps)).any():
        notes.append("made on the spot, so its travel comes from its steps")
        way = -belt * np.arange(len(hips))[:, None] / fps
        hips, ankles, soles = hips + way, ankles + way[:, None], soles + way[:, None, None]

    path = _path(hips, turns["pelvis"], fps)
    under, back = path * [1, 1, 0], about_z(-path[0, 2])
    feet = (ankles - under[:, None]) @ back.T
    feet[..., 2] = np.maximum(soles[..., 2].min(axis=2), 0)
    return Motion(
        fps,
        hip_width=float(np.median(length(at["hip.L"] - at["hip.R"]))) / 2,
        path=(under - under[0]) @ back.T + (path - path[0]) * [0, 0, 1],
        hips=(hips - under) @ back.T - (floor + ankle_height)[:, None] * [0, 0, 1],
        turns=to_quaternion(back @ np.stack([turns[part] for part in PARTS], axis=1)),
        shrugs=np.stack([rig.shrug(side, turns["chest"]) for side in SIGN], axis=1),
        feet=feet,
        planted=_planted(soles, hips, fps).astype(float),
        knees=np.column_stack([_knee(at, side) for side in SIGN]),
        fingers=read_fingers(rig, {side: turns[f"hand.{side}"] for side in SIGN}),
    )


def _knee(at: Mapping[str, Array], side: str) -> Array:
    knee = at[f"knee.{side}"]
    return angle_between(knee - at[f"hip.{side}"], at[f"ankle.{side}"] - knee)


def _soles(at: Mapping[str, Array], turns: Mapping[str, Array]) -> tuple[Array, float]:
    """[F, 2, 2, 3]: each foot's heel and ball, level when it is flat. Also the ankle's height above them."""
    balls = [
        apply(inverse(turns[f"foot.{side}"]), at[f"toe.{side}"] - at[f"ankle.{side}"]).mean(axis=0)
        for side in SIGN
        if f"toe.{side}" in at
    ]
    ball = np.mean(balls, axis=0) * [0, 1, 1] if balls else USUAL_BALL
    ball = ball if ball[1] < USUAL_BALL[1] / 3 else USUAL_BALL
    points = np.array([[0, HEEL_BEHIND, ball[2]], ball])
    soles = [at[f"ankle.{side}"][:, None] + points @ inverse(turns[f"foot.{side}"]) for side in SIGN]
    return np.stack(soles, axis=1), -float(ball[2])


def _velocity(places: Array, fps: float) -> Array:
    return np.gradient(blur(places, round(fps / 60)), axis=0) * fps


def _treadmill(soles: Array, hips: Array, fps: float) -> Array:
    """The velocity of the floor under a walk or a run that was made on the spot, and else zero."""
    points = soles.reshape(len(soles), -1, 3)
    frames = np.flatnonzero(points[..., 2].min(axis=1) < NEAR_FLOOR / 2)
    if not frames.size or length(np.ptp(hips[:, :2], axis=0)) > 0.5:
        return np.zeros(3)
    belt = np.median(_velocity(points, fps)[frames, points[frames, :, 2].argmin(axis=1)], axis=0) * [1, 1, 0]
    return belt * (length(belt) > TREADMILL)


def _planted(soles: Array, hips: Array, fps: float) -> Array:
    still = STILL + STILL_PER_SPEED * length(_velocity(hips, fps)[:, :2])
    down = (soles[..., 2] < NEAR_FLOOR) & (length(_velocity(soles, fps)) < still[:, None, None])
    # The blur closes gaps, and drops touches, of a frame or two.
    planted = blur(down.any(axis=2).astype(float), round(0.06 * fps)) > 0.5
    return planted & ~hops(soles[..., 2].min(axis=(1, 2)), hips[:, 2], fps)[:, None]


def _path(hips: Array, pelvis: Array, fps: float) -> Array:
    """Under the hips and facing as they do, without their sway."""
    radius = max(1, round(PATH_BLUR_S * fps))
    # Mirrored through its ends, so that a motion which starts at speed keeps its whole length.
    longer = np.pad(hips[:, :2], ((radius, radius), (0, 0)), "reflect", reflect_type="odd")
    # The turn about the vertical, which fades where the pelvis is upside down and has none.
    facing = np.column_stack([pelvis[:, 1, 0] - pelvis[:, 0, 1], pelvis[:, 0, 0] + pelvis[:, 1, 1]])
    heading = np.unwrap(np.arctan2(*blur(facing, round(FACING_BLUR_S * fps)).T))
    return np.column_stack([blur(longer, radius)[radius:-radius], blur(heading, radius)])
