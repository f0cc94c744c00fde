"""One person's situation during one move, as every part of the base sees it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from core.body.skeleton import SIGN, Array
from core.motion.base.manner import Manner
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.held_pose import ALL_OF_THE_BODY, HEAD_DOWN
from core.world.curves import TICKS_PER_S, cover, runs
from core.world.demeanour import Demeanour
from core.world.performance import Goal
from core.world.speech import Speech

STEP_ROOM_TICKS = 4
EASING_TICKS = 7
Window = tuple[float, float]


@dataclass(frozen=True)
class Talk:
    """The line that is being said. Points are in the world."""

    speech: Speech | None = None
    speaker: GoalTracks | None = None
    """None for the speaker themselves."""
    addressee: Array | None = None
    """The eyes of whoever it is said to, unless that is this person."""
    sounds: tuple[Goal, ...] = ()
    """What else is heard, in this person's own frames."""
    stirs: bool = True
    """False if the listeners know nothing of what the speaker feels, as in a voice-over."""


@dataclass(frozen=True)
class Situation:
    sheet: GoalTracks
    ticks: Array
    talk: Talk
    was: Demeanour
    manner: Manner
    turning: float
    """The tick at which a new feeling takes hold."""

    @property
    def is_new(self) -> bool:
        """Whether this is the first that is seen of them, so that they may start in any pose."""
        return self.sheet.scenery.me.tail is None

    @property
    def is_alone(self) -> bool:
        """As in `director animate`, where a program's keys count on feet and arms in their usual places."""
        return len(self.sheet.scenery.world.people) < 2

    @property
    def speaks(self) -> bool:
        return self.talk.speaker is None and bool(self.talk.speech and self.talk.speech.words)

    @property
    def ends(self) -> float:
        """The tick from which the next move may begin."""
        speech, last = self.talk.speech, float(self.ticks[-1])
        return min(last, speech.end_s * TICKS_PER_S) if speech and speech.words else last

    def due(self, what: str, otherwise: float) -> float:
        """The tick at which that part of the demeanour is next to change."""
        seconds = self.was.changes_s.get(what)
        return otherwise if seconds is None else (seconds - self.sheet.scenery.world.time_s) * TICKS_PER_S

    def keep(self, tick: float, what: str, value: str, until: float) -> None:
        seconds = self.sheet.scenery.world.time_s + until / TICKS_PER_S
        self.sheet.base.note(tick, **{what: value, f"{what} until": round(seconds, 2)})

    def during(self, windows: Iterable[Window]) -> np.ndarray:
        inside = np.zeros(len(self.ticks), dtype=bool)
        for start, end in windows:
            inside |= (self.ticks >= start) & (self.ticks <= end)
        return inside

    def windows(self, wanted: np.ndarray) -> list[Window]:
        """The runs of wanted frames. One that reaches an end of the move goes on beyond it."""
        edges = runs(wanted)
        return [
            (
                float(self.ticks[first]) if first else -np.inf,
                float(self.ticks[end - 1]) if end < len(wanted) else np.inf,
            )
            for first, end in edges
        ]

    def eased(self, busy: np.ndarray) -> Array:
        """1 where it is not busy, and easing to 0 before and after it is."""
        return 1 - cover(busy.astype(float), self.sheet.frames(EASING_TICKS))

    @cached_property
    def still(self) -> np.ndarray:
        hidden = [each.lasts for each in self.sheet.footwork.poses if each.name == HEAD_DOWN]
        return self.during([*self.sheet.still, *hidden])

    @cached_property
    def standing(self) -> np.ndarray:
        return self.sheet.footwork.down.at(self.ticks) < 1e-3

    @cached_property
    def perched(self) -> np.ndarray:
        return self.sheet.footwork.perched.at(self.ticks) > 1 - 1e-3

    @cached_property
    def legs_busy(self) -> np.ndarray:
        sheet, footwork = self.sheet, self.sheet.footwork
        busy = self.during(
            [
                *(
                    (step.lift - STEP_ROOM_TICKS, step.land + STEP_ROOM_TICKS)
                    for side in SIGN
                    for step in footwork.steps[side]
                ),
                *((each.start, each.end) for each in sheet.captures),
                *(change for each in footwork.poses for change in (each.entering, each.leaving)),
                *((sheet.ticks(key.f - key.blend), sheet.ticks(key.f + key.blend)) for key in sheet.keys),
            ]
        )
        lowering = np.diff(
            footwork.shift.at(self.ticks), axis=0, prepend=footwork.shift.at(self.ticks[:1] - 1)
        )
        going = (
            footwork.walking.at(self.ticks) + footwork.running.at(self.ticks) + footwork.air.at(self.ticks)
        )
        return busy | (going > 1e-3) | (np.abs(lowering).max(axis=1) > 1e-5)

    @cached_property
    def trunk_busy(self) -> np.ndarray:
        bends = [(each.start, each.end) for each in self.sheet.trunk]
        reaches = [(each.phrase.start, each.phrase.end) for each in self.sheet.stretches]
        return self.legs_busy | self.during(bends + reaches) | self.wholly_posed

    @cached_property
    def wholly_posed(self) -> np.ndarray:
        return self.during(each.lasts for each in self.sheet.footwork.poses if each.name in ALL_OF_THE_BODY)

    @cached_property
    def arms_busy(self) -> dict[str, np.ndarray]:
        """A hand that holds a thing, or keeps a shape, is busy too."""
        busy = {}
        for side in SIGN:
            busy[side] = self.during((each.start, each.end) for each in self.sheet.arms[side])
            busy[side] |= self.during((each.start, each.end) for each in self.sheet.placings[side])
            busy[side] |= self.wholly_posed
            busy[side] |= self.sheet.holding[side].at(self.ticks) > 0
            shapes = [*self.sheet.hands[side], (np.inf, np.inf, "relaxed", 0)]
            busy[side] |= self.during(
                (one[0], later[1]) for one, later in pairwise(shapes) if one[2] != "relaxed"
            )
        return busy
