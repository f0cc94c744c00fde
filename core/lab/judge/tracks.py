"""Computes per-frame measurements (tracks) of a body from a clip. `signs.toml` defines each track."""

import numpy as np

from core.body.rotations import (
    X,
    Y,
    about_x,
    about_z,
    angle_between,
    apply,
    inverse,
    length,
    to_angles,
    unit,
    wrap,
)
from core.body.skeleton import CHEST, SIGN, Array
from core.world.clip import Clip
from core.world.curves import delayed
from grammars.vocabulary import ARKIT_SHAPES, LANDMARKS

Tracks = dict[str, Array]
OTHER = {"L": "R", "R": "L"}
SOLES = [f"{spot}.{side}" for spot in ("heel", "ball_in", "tip") for side in SIGN]
FIST_DEG = 98
"""How far a finger's middle joint bends in a fist."""
LEVEL_HEAD = 0.7
"""The neck takes back this share of the stoop that the legs give the trunk."""
UPRIGHT_ARMS = 0.75
"""Arms are posed against the vertical, more than against a stooping chest."""
CHEST_SWAY = 0.8
HEAD_LEADS_S = 0.3
"""The head begins a turn this long before the body."""
SWAY_MS, STEERING_DEG_S = 0.16, 15
"""On the spot, a body shifts from foot to foot more slowly than the first, and turns above the second."""
LEAN_UNDER_WAY = (0, 1.8, 2.2), (0, 2.5, 10)
"""Speeds, and how far a body leans at each."""
RESTING_BEND = {"crouch": 44, "kneel": 12, "sit": 4}
ROOM_ON_THE_FLOOR = np.array([0.25, 0.35, 0.4])
"""A body that is down bends, twists and leans this share as far as one that stands."""


class Seen:
    """`body` holds the tracks of the whole body, and `sides` those with each arm's added."""

    def __init__(self, clip: Clip) -> None:
        self.clip, self.posed, self.fps, self.frames = clip, clip.posed, clip.fps, len(clip)
        self.heading = np.degrees(np.unwrap(clip.path[:, 2]))
        self.unturn = about_z(-clip.path[:, 2])
        self.clearance = np.min([self.posed.spot(name)[:, 2] for name in SOLES], axis=0)
        self.drop = (clip.body.joint("root")[2] - clip.pelvis[:, 2]) / clip.body.leg
        """Of the pelvis, as a share of the leg."""
        self.turning, speed = self.rate(self.heading), self.rate(clip.path[:, :2])
        self.speed = speed * ((self.turning < STEERING_DEG_S) | (speed > SWAY_MS))
        self.split = np.abs(apply(self.unturn, self.posed.place("foot.L") - self.posed.place("foot.R"))[:, 1])
        """Metres by which one foot is ahead of the other."""
        self.chest = np.degrees(to_angles(self.unturn @ self.posed.turn(CHEST)))
        self.postures = self._postures()
        self.lowered = np.clip((self.drop - self.drop[0] - 0.06) / 0.1, 0, 1)
        self.body = self._trunk() | self._head() | dict(zip(ARKIT_SHAPES, clip.face.T, strict=True))
        self.sides = {side: self.body | self._arm(side) for side in SIGN}

    def count(self, seconds: float) -> int:
        return round(seconds * self.fps)

    def rate(self, track: Array) -> Array:
        """How much a track, [F] or [F, D], changes in a second."""
        steps = np.gradient(track, axis=0) if self.frames > 1 else 0 * track
        return self.fps * length(steps.reshape(self.frames, -1))

    def _postures(self) -> Array:
        """Each frame's posture by name, or "" on the way between two."""
        posed, leg = self.posed, self.clip.body.leg
        knee = np.min([posed.place(f"lowerleg01.{side}")[:, 2] for side in SIGN], axis=0) / leg
        seat, upright = self.clip.pelvis[:, 2] / leg, posed.turn(CHEST)[:, 2, 2]
        found = {
            "lie": (seat < 0.25) & (upright < 0.3),
            "sit": (seat < 0.22) & (upright > 0.85),
            "kneel": (seat > 0.4) & (knee < 0.11),
            "crouch": (seat > 0.4) & (self.drop > 0.52) & (self.split < 0.3 * leg),
            "stand": self.drop < self.drop[0] + 0.1,
        }
        return np.select(list(found.values()), list(found), "")

    def _trunk(self) -> Tracks:
        angles = self.chest - [self.chest[0, 0], 0, 0]
        for posture, bend in RESTING_BEND.items():
            there = self.postures == posture
            angles[there] = (self.chest[there] - [bend, 0, 0]) / ROOM_ON_THE_FLOOR
        angles[:, 0] -= np.interp(self.speed, *LEAN_UNDER_WAY)
        angles[np.isin(self.postures, ("lie", "")) & (self.speed < 1)] = 0
        collars = [to_angles(self._from_chest(f"clavicle.{side}"))[:, 2] * SIGN[side] for side in SIGN]
        shrug = np.degrees(np.min([each - each[0] for each in collars], axis=0))
        bend, twist, tilt = angles.T
        speed = self.rate(self.chest[:, 0])
        return {"bend": bend, "twist": twist, "lean": -tilt, "shrug": shrug, "trunk_speed": speed}

    def _head(self) -> Tracks:
        nod, turn, tilt = np.degrees(to_angles(self._from_chest("head"))).T
        nod = nod + LEVEL_HEAD * np.maximum(self.chest[:, 0], 0) * self.lowered
        # A walk swings the chest under a head that goes on facing ahead.
        turn = turn + CHEST_SWAY * self.chest[:, 1] * (self.speed > 0.2)
        gaze = self.posed.turn("eye.L") @ -Y
        left, up = bearings(apply(self.unturn, gaze))
        return {
            "nod": nod - nod[0],
            "lunging": (self.postures == "") & (self.split > 0.4 * self.clip.body.leg) & (self.speed < 0.1),
            "turn": turn,
            "turning": np.maximum(
                self.turning, delayed(self.turning, np.arange(self.frames), -self.count(HEAD_LEADS_S))
            ),
            "tilt": -tilt,
            "head_speed": self.rate(np.column_stack([nod, turn, tilt])),
            "gaze_left": left,
            "gaze_up": up,
            "gaze_speed": np.minimum(np.degrees(self.rate(gaze)), self.rate(np.column_stack([left, up]))),
        }

    def _from_chest(self, bone: str) -> Array:
        return inverse(self.posed.turn(CHEST)) @ self.posed.turn(bone)

    def _arm(self, side: str) -> Tracks:
        posed, body = self.posed, self.clip.body
        shoulder, elbow, wrist = (posed.place(f"{n}.{side}") for n in ("upperarm01", "lowerarm01", "wrist"))
        palm = posed.spot(f"palm.{side}")
        slouch = to_angles(inverse(posed.turn("root")[0]) @ posed.turn(CHEST)[0])[0]
        stoop = np.maximum(slouch + self.lowered * (np.radians(self.chest[:, 0]) - slouch), 0)
        axes = about_x(UPRIGHT_ARMS * stoop) @ inverse(posed.turn(CHEST))
        vectors = {
            "hand": (palm - shoulder) / body.arm,
            "upper": unit(elbow - shoulder),
            "forearm": unit(wrist - elbow),
            "palm": posed.turn(f"wrist.{side}") @ (-SIGN[side] * X),
        }
        tracks: Tracks = {}
        for name, vector in vectors.items():
            x, y, z = apply(axes, vector).T
            tracks |= {f"{name}_out": SIGN[side] * x, f"{name}_ahead": -y, f"{name}_up": z}
        for name, finger in (("index", 2), ("curl", 3)):
            near, far = (posed.turn(f"finger{finger}-{n}.{side}")[..., 2] for n in (1, 2))
            tracks[name] = np.degrees(angle_between(near, far)) / FIST_DEG
        near, far = (posed.turn(f"finger1-{n}.{side}") for n in (2, 3))
        thumb = inverse(near) @ far
        tracks["thumb"] = thumb[:, 2, 1] - thumb[:, 1, 2]  # Near enough to its curl
        for name in LANDMARKS:
            own = OTHER[side] if name in ("upper_arm", "elbow") else side
            spot = posed.spot(name if name in body.spots else f"{name}.{own}")
            tracks[f"to_{name}"] = length(palm - spot) / body.scale
        left, up = bearings(apply(self.unturn, palm - shoulder))
        return tracks | {
            "elbow": np.degrees(angle_between(elbow - shoulder, wrist - elbow)),
            "forearm_sway": np.degrees(np.arctan2(tracks["forearm_out"], tracks["forearm_up"])),
            "extent": length(vectors["hand"]),
            "turn_across": -SIGN[side] * self.body["turn"],
            "tilt_out": SIGN[side] * self.body["tilt"],
            "aim_left": left,
            "aim_up": up,
            "gap": length(palm - posed.spot(f"palm.{OTHER[side]}")) / body.scale,
            "hand_speed": self.rate(apply(axes, vectors["hand"])),
        }


def bearings(vectors: Array) -> tuple[Array, Array]:
    """Degrees to the left of −Y, and above the level."""
    x, y, z = vectors.T
    return np.degrees(wrap(np.arctan2(x, -y))), np.degrees(np.arctan2(z, np.hypot(x, y)))
