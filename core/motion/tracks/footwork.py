"""The goals that leg verbs write: the root's path, the footsteps, and the body's motion over them."""

from dataclasses import dataclass

import numpy as np

from core.body.body import Body
from core.body.rotations import about_z
from core.body.skeleton import SIGN, Array
from core.motion.tracks.arm_goals import Aim
from core.motion.tracks.held_pose import HeldPose
from core.motion.tracks.key_blending import Keys
from core.motion.tracks.seating import Perch
from core.world.curves import Curve

TOE_OUT = np.radians(7)
STANCE_WIDTH = 0.88
"""Standing, the ankles are this share of the hip joints' width apart."""
OTHER = {"L": "R", "R": "L"}


@dataclass(frozen=True)
class Footstep:
    """One foot leaves the floor at `lift` and comes down at `land`, on `plant`."""

    lift: float
    land: float
    plant: Array
    """x, y and heading of the ankle when the foot lies flat there."""
    height: float
    """How far the ankle arcs above the straight way."""
    peak: float = 0.5
    """How far through the step that arc is highest."""
    speeds: tuple[float, float] = (0.0, 0.0)
    """The ankle's speed as it leaves and as it lands, over its mean speed."""
    bow: tuple[float, float] = (0.0, 0.0)
    """How far along x and y it swings wide, halfway, to get round the other foot."""


@dataclass(frozen=True)
class Underway:
    """A walk or run that hands over to the next without stopping."""

    side: str
    """The foot that steps next."""
    step_m: float
    keys: tuple[Array, ...]
    """The tick, x, y and heading of the body at each footfall since it set off."""


@dataclass(frozen=True)
class PendingTurn:
    """A turn that is left to the first steps of the walk after it."""

    start: float
    angle: float


@dataclass(frozen=True)
class Leaning:
    on: str
    start: float
    end: float
    """Infinite while it lasts."""
    lifted: tuple[Aim | None, Aim | None]
    """What the left arm and the right pass through as they leave it."""


class Footwork:
    """In the frame that the character starts in. Angles are radians, as (nod down, turn left, tilt right)."""

    def __init__(self, body: Body) -> None:
        self.body = body
        self.station: Array = np.zeros(3)
        """x, y and heading of the body once all that is written so far is done."""
        self.free_at = 0.0
        self.underway: Underway | None = None
        self.pending_turn: PendingTurn | None = None
        self.turned: dict[str, float] = {}
        """The turns that the last steps of a walk have made: when each ends, by its beat's id."""
        self.postures: list[tuple[float, str]] = [(-np.inf, "stand")]
        self.first_plants = {side: self.plant(side, self.station) for side in SIGN}
        self.steps: dict[str, list[Footstep]] = {side: [] for side in SIGN}
        self.pitch = {side: Curve(0) for side in SIGN}
        """Of each foot: positive lifts the heel, negative the toes."""
        self.lifts = {side: Curve(np.zeros(5)) for side in SIGN}
        """How far each is from where it is planted: along x, y and z, then in heading and in pitch."""
        self.arms: dict[str, Keys[Aim]] = {side: [(-1e4, None)] for side in SIGN}
        """Where the arms are when no beat asks for them."""

        self.path = Curve((0, 0, 0))
        self.shift = Curve((0, 0, 0))
        """Of the pelvis, from where it stands, in the path's axes."""
        self.pelvis, self.spine, self.head = Curve((0, 0, 0)), Curve((0, 0, 0)), Curve((0, 0, 0))
        self.steering = Curve(0)
        """1 while the head and the chest turn ahead of the path."""
        self.stride = Curve(0)
        """+1 with the left foot a full step ahead, −1 with the right."""
        self.support = Curve(0)
        """+1 with the weight over the left foot, −1 over the right."""
        self.dip = Curve(0)
        """How far the gait lowers the pelvis."""
        self.air = Curve(0)
        """How far a jump lifts the whole body."""
        self.knees_out = Curve(0)
        self.perch: Perch | None = None
        """The seat that they are on, once all that is written is done."""
        self.perched = Curve(0)
        """How far a seat bears the weight."""
        self.dangle = Curve((0, 0))
        """How far both feet are drawn back and up, off the floor."""
        self.hops: list[tuple[float, float]] = []
        self.leans: list[Leaning] = []
        self.leaning = Curve(0)
        self.poses: list[HeldPose] = []
        self.crossed = Curve(0)
        """How far a pose has one leg over the other."""
        # How much of each is going on, from 0 to 1.
        self.walking, self.running, self.down, self.seated, self.lying = (Curve(0) for _ in range(5))

    @property
    def posture(self) -> str:
        return self.postures[-1][1]

    @property
    def leans_on(self) -> str:
        """The name of what they lean on once all that is written is done, if anything."""
        return next((each.on for each in self.leans if each.end == np.inf), "")

    @property
    def pose(self) -> HeldPose | None:
        """The one that they are in once all that is written is done."""
        return self.pose_at(1e6)

    def pose_at(self, tick: float) -> HeldPose | None:
        return next((each for each in self.poses if each.entering[0] <= tick < each.leaving[0]), None)

    def plant(self, side: str, station: Array, width: float = STANCE_WIDTH, ahead: float = 0) -> Array:
        """Where a foot goes beside a station."""
        x, y, _ = self.body.joint(f"foot.{side}")
        x += SIGN[side] * (self.body.stance - self.body.joint("foot.L")[0])
        offset = about_z(station[2]) @ [x * width, y - ahead, 0]
        return station + offset + [0, 0, SIGN[side] * TOE_OUT]

    def last_plant(self, side: str) -> Array:
        """Where a foot is once all that is written so far is done."""
        return self.steps[side][-1].plant if self.steps[side] else self.first_plants[side]

    def rest_until(self, tick: float) -> None:
        """Keep everything as it is until `tick`, where the next movement starts."""
        for curve in (*vars(self).values(), *self.pitch.values(), *self.lifts.values()):
            if isinstance(curve, Curve):
                curve.hold(tick)
        for keys in self.arms.values():
            if tick > keys[-1][0]:
                keys.append((tick, keys[-1][1]))

    def put_arms(self, tick: float, left: Aim | None, right: Aim | None) -> None:
        self.arms["L"].append((tick, left))
        self.arms["R"].append((tick, right))

    def shuffle(self, side: str, lift: float, land: float, plant: Array, height: float = 0.025) -> None:
        """A small step, with the weight on the other foot: the heel peels off, and the ball lands first."""
        self.steps[side].append(Footstep(lift, land, plant, height * self.body.scale))
        pitch = self.pitch[side]
        pitch.hold(lift - 2)
        pitch.key(lift + 0.3 * (land - lift), np.radians(13))
        pitch.key(land + 1, 0)
        self.support.key((lift + land) / 2, -SIGN[side])
