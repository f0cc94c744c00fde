"""The timed goals that verbs write on each channel of one body, for the passes to read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.body.skeleton import SIGN, Array
from core.motion.tracks.arm_goals import Aim, Moving
from core.motion.tracks.base_tracks import BaseTracks
from core.motion.tracks.footwork import OTHER, Footwork
from core.motion.tracks.key_blending import Phrase
from core.motion.tracks.other_bodies import OtherBodies
from core.motion.tracks.placings import Placing, grasps_at_the_start
from core.motion.tracks.world_view import WorldView
from core.program.schema import Beat, Key, Program, Vector
from core.program.variants import VARIANTS
from core.world.curves import TICKS_PER_S, Curve
from core.world.performance import Goal
from core.world.speech import Speech

# The columns of a trunk goal: the spine's angles, the pelvis's angles, and the pelvis's shift.
SPINE, PELVIS, SHIFT = slice(0, 3), slice(3, 6), slice(6, 9)
TRUNK_COLUMNS = 9
# An exact pose has those, then the head's angles, how far the knees turn out, and each shoulder's shrug.
HEAD, KNEES, SHRUGS = slice(9, 12), 12, {"L": slice(13, 15), "R": slice(15, 17)}
EXACT_COLUMNS = 17


@dataclass(frozen=True)
class Glance:
    start: float
    end: float
    target: Vector
    amount: float


@dataclass(frozen=True)
class Stretch:
    """A hand wants a point that the trunk may have to help it to."""

    side: str
    phrase: Phrase[Aim]
    target: Vector
    touch: bool
    is_goal: bool = True
    """Whether the checker holds the palm to the target. A contact has a goal of its own."""
    moving: Moving | None = None
    twist: float = 0.0
    """Of the trunk, if reaching asks for none."""
    square: bool = False
    """The other hand reaches as far, so the trunk may bend but not twist."""
    placing: Placing | None = None
    """If it is not the palm that makes the contact."""
    in_passing: bool = False
    """The hand only passes the target, on a handle that moves. It need not lie flat."""


class GoalTracks:
    """Times are ticks, angles radians, and places are in the frame that the character starts in."""

    def __init__(
        self, program: Program, scenery: WorldView, style: Mapping[str, float], salt: int = 0
    ) -> None:
        body = scenery.me.body
        self.program, self.scenery, self.body, self.style = program, scenery, body, style
        self.fps = program.clip.fps
        self._salt = salt
        self.variant = VARIANTS[0]
        """That of the beat which is being written."""
        self.footwork = Footwork(body)
        self.base = BaseTracks()
        self.trunk: list[Phrase[Array]] = []
        self.head: list[Phrase[Array]] = []
        self.exact: list[Phrase[Array]] = []
        self.exact_head: list[Phrase[Array]] = []
        """Poses that replace the style's and the base's, so that two bodies meet as they were planned to."""
        self.eyes: list[Phrase[Array]] = []
        """How far down and left they look, whatever the gaze."""
        self.shoulders: dict[str, list[Phrase[Array]]] = {side: [] for side in SIGN}
        """Raised and forward."""
        self.arms: dict[str, list[Phrase[Aim]]] = {side: [] for side in SIGN}
        self.fingers: dict[str, list[Phrase[Array]]] = {side: [] for side in SIGN}
        self.hands: dict[str, list[tuple[float, float, str, float]]] = {side: [] for side in SIGN}
        """Shapes that persist: start, end, shape and amount."""
        self.holding = {side: Curve(float(side in scenery.holding)) for side in SIGN}
        """1 while that hand has a thing in it."""
        hidden = scenery.me.demeanour.hiding
        self.hiding = {side: Curve(float(side in hidden and side in scenery.holding)) for side in SIGN}
        """1 while it keeps that thing behind the back."""
        self.grasps = {side: grasps_at_the_start(scenery, side) for side in SIGN}
        self.placings: dict[str, list[Phrase[Placing]]] = {side: [] for side in SIGN}
        """Where a hand takes, uses or leaves a thing."""
        self.thumbed: dict[str, list[float]] = {side: [] for side in SIGN}
        """When the thumb presses a button on what that hand has."""
        self.stretches: list[Stretch] = []
        self.company: OtherBodies | None = None
        self.misses: dict[int, Array] = {}
        """By a stretch's number, how far its palm has fallen short when the move was tried."""
        self.glances: list[Glance] = []
        self.glimpses: list[Glance] = []
        """Looks at what a hand is doing, which give way to any that the program asks for."""
        self.absent: list[tuple[float, float]] = []
        """While the eyes go with the head, and not to whoever is being listened or spoken to."""
        self.still: list[tuple[float, float]] = []
        """While they are to keep still: they breathe and blink, and neither gesture nor shift."""
        self.is_asleep = False
        """As the move ends."""
        self.stirred: Mapping[str, float] = {}
        """For a listener, the probability of each mood that the line stirs in them."""
        self.speech: Speech | None = None
        """The line that they are to say, as the `say` beats so far have timed it."""
        self.said = 0
        """How many of `line.split()` those beats have spoken."""
        self.words_wait = 0.0
        """No further `say` starts before this tick, as when a phone is on its way to the ear."""
        self.head_start_s = 0.0
        """How long before the first beat the line may start, if no beat comes before it."""
        self.faces: list[Phrase[Array]] = []
        self.nods: list[tuple[float, Array]] = []
        """Small accents of the head, which add to whatever else it does: the peak's tick and angles."""
        self.laughs: list[tuple[float, float, float]] = []
        """Start, end and strength: a laugh shakes the chest as well."""
        self.captures: list[Any] = []
        """The motions of the library that are played, as `verbs.clips.clip` writes them."""
        self.keys: list[Key] = []
        self.styled: list[tuple[float, float, Mapping[str, float]]] = []
        self.asks: list[tuple[str, Callable[[GoalTracks], Any]]] = []
        """What others are to do: each one's id, and what writes it on their own tracks."""
        self.shared: set[str] = set()
        """The ids of the beats that ask them."""
        self.goals: list[Goal] = []
        self.warnings: list[str] = []

    def ticks(self, frames: float) -> float:
        return frames * TICKS_PER_S / self.fps

    def frame(self, tick: float) -> int:
        return round(tick * self.fps / TICKS_PER_S)

    def frames(self, ticks: float) -> int:
        """A radius for smoothing."""
        return max(1, self.frame(ticks))

    def lasting(self, beat: Beat, default: float) -> float:
        """A beat's `dur` in ticks, or `default`."""
        return default if beat.dur is None else self.ticks(beat.dur)

    def free_side(self, side: str, tick: float) -> str:
        """That hand, unless only the other is empty."""
        mine, other = (self.holding[each].at(np.array([tick]))[0] for each in (side, OTHER[side]))
        return OTHER[side] if mine and not other else side

    def head_is_directed(self) -> list[tuple[float, float]]:
        """When a beat has the head or the gaze."""
        looks = [(each.start, each.end) for each in (*self.glances, *self.glimpses)]
        return looks + [(each.start, each.end) for each in self.head]

    def random(self, purpose: str) -> np.random.Generator:
        """A generator of its own for each purpose, so that one's draws never shift another's."""
        return np.random.default_rng([self.program.clip.seed % 2**63, self._salt, *purpose.encode()])

    def hurry(self, action: str, first: float, last: float) -> None:
        """Between these ticks, the body may move as fast as captured people do in that action.

        `action` is one of the `haste` table's in `figures.toml`, such as "throw".
        """
        self.want("haste", action, first, last)

    def want(self, kind: str, subject: str, first: float, last: float, *value: float, **names: Any) -> None:
        """Add a `Goal`, from and to these ticks. `names` are its `thing`, `other` and so on."""
        frames = self.frame(first), self.frame(last)
        self.goals.append(Goal(kind, subject, *frames, tuple(map(float, value)), **names))
