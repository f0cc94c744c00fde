"""A `Performance` is a compiled move: the motion of everyone present."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

from core.base.stored import NOT_STORED
from core.body.skeleton import Array
from core.world.clip import Clip
from core.world.mouth import with_mouth
from core.world.move import Unseen
from core.world.speech import Speech
from core.world.world import World

SHOTS = ("wide", "two_shot", "over_shoulder", "medium", "close_up", "reaction", "insert")
TAIL_FRAMES = 2
Transition = Literal["cut", "fade", "dissolve"]
TRANSITIONS: tuple[Transition, ...] = get_args(Transition)


@dataclass(frozen=True)
class Span:
    """The frames that a beat took, `end` excluded."""

    beat: str
    verb: str
    start: int
    end: int
    args: Mapping[str, str | float] = field(default_factory=dict, compare=False)
    """Those of the beat's arguments that are a name, a choice or a number."""


@dataclass(frozen=True)
class Goal:
    """Something that the program asked for, in the world, for the checker to hold the clip to."""

    kind: str
    """place, palm, gaze; a pin: pin_place, pin_turn or pin_face; a contact: seat, grip, meet or lean.

    A `hop`, or the `haste` of the action in `subject`, asks for nothing and only widens the limits.
    A `sound` asks for nothing either. Its `subject` is one of `SOUNDS`, which comes from its `thing`.
    """
    subject: str
    """The part of the body: a hand's side, a bone, a spot such as `palm.R`, or a face shape."""
    first: int
    last: int
    """It must be met on some frame from `first` to `last`."""
    value: tuple[float, ...]
    who: str | None = None
    """Whose it is, if not the mover's."""
    thing: str | None = None
    """The seat of a `seat`, the support of a `lean`, or what a `grip` takes hold of."""
    other: str | None = None
    """The id of the person whom a `meet` touches."""
    other_spot: str | None = None
    """And where on them. In a region of the trunk, `value` has the level and the angle."""
    parent: str | None = None
    """The bone against which a `pin_turn` is measured. None is the path across the floor.

    A `touch` of one's own body has the bone that is touched, and so may a `meet`. `value` then has a point on
    the bone of `subject` and one on this bone, both as at rest.
    """
    onto: str | None = None
    """A `use` holds a point of its `thing` to a point of this thing, or else of the bone in `subject`."""


@dataclass(frozen=True)
class Line:
    """One of the lines that are heard during a move."""

    who: str
    speech: Speech
    unseen: Unseen | None = None


@dataclass(frozen=True, eq=False)
class Handoff:
    """Where the next move may begin, though this one is not over. It then plays the rest of this one."""

    frame: int
    world: World
    """Each person and thing as it is once it is free, at the time of `frame`."""
    busy: Mapping[str, int] = field(default_factory=dict)
    """By id, for whoever has not finished: how many frames more they need."""
    moving: Mapping[str, int] = field(default_factory=dict)
    """The same for things, by name."""
    is_dual: bool = field(default=False, metadata=NOT_STORED)
    """Whether it comes as the line begins, so that the next move has that line too."""


@dataclass(frozen=True, eq=False)
class Performance:
    """Its first frame comes one frame after the last of the `start` world's."""

    who: str
    clips: Mapping[str, Clip]
    """By character id, in cast order, all of one length."""
    start: World
    end: World
    spans: tuple[Span, ...] = ()
    goals: tuple[Goal, ...] = ()
    speech: Speech | None = None
    things: Mapping[str, Array] = field(default_factory=dict)
    """[F, 7] for each thing that moves: its place and quaternion."""
    warnings: tuple[str, ...] = ()
    to: str | None = None
    """Who is spoken to."""
    shot: str | None = None
    """The director's own choice from `SHOTS`. It is kept beside the take, and never baked."""
    others: Mapping[str, tuple[Span, ...]] = field(default_factory=dict)
    """The beats of anyone else who has a program in it, by id."""
    carried: Mapping[str, int] = field(default_factory=dict)
    """By id, how many of someone's first frames finish what they began in an earlier move."""
    handoff: Handoff | None = None
    """None if the next move must wait for the last frame."""
    unseen: Unseen | None = None
    """As in a `Move`."""
    alongside: tuple[Line, ...] = ()
    """In dual dialogue, the earlier moves' lines, which are spoken during this one."""
    transition: Transition | None = None
    """How it comes in, if it is the first move after a cut."""
    heading: str = ""
    """That cut's."""
    fades_out: bool = field(default=False, metadata=NOT_STORED)
    """Whether it ends in a fade to black."""
    before_cut: bool = field(default=False, metadata=NOT_STORED)
    """Whether a cut follows it. These two depend on the branch, and are never baked."""
    carried_spans: Mapping[str, tuple[Span, ...]] = field(default_factory=dict)
    carried_goals: tuple[Goal, ...] = ()
    """The beats, by id, and the goals of the `carried` frames. One under way starts before frame 0."""

    @property
    def frames(self) -> int:
        return len(self.clips[self.who])

    @property
    def fps(self) -> int:
        return self.clips[self.who].fps

    @property
    def seconds(self) -> float:
        return self.frames / self.fps

    @property
    def lines(self) -> tuple[Line, ...]:
        """All that are heard in it. The mover's own comes last."""
        own = [Line(self.who, self.speech, self.unseen)] if self.speech and self.speech.words else []
        return (*self.alongside, *own)

    @property
    def on_stage(self) -> list[str]:
        """Those who can be seen at some time in it, who may be nobody."""
        worlds = [each.people for each in (self.start, self.end)]
        acting = [*self.others] if self.unseen else [self.who, *self.others]
        return [
            who
            for who in self.clips
            if who in acting or any(who not in each or each[who].present for each in worlds)
        ]

    @property
    def played_spans(self) -> list[tuple[str, Span]]:
        """Every beat that goes on in it, with whose it is. Those of earlier moves come first."""
        parts = *self.carried_spans.items(), (self.who, self.spans), *self.others.items()
        return [(who, span) for who, spans in parts for span in spans]

    @property
    def played_goals(self) -> list[Goal]:
        """The same for goals, each with its `who`."""
        return [replace(each, who=each.who or self.who) for each in (*self.carried_goals, *self.goals)]

    def midway(self, settled: World) -> World:
        """The handoff's world, with whoever is busy, and whatever still moves, where it is at that frame."""
        assert self.handoff
        people, frame = dict(settled.people), self.handoff.frame
        for who in self.handoff.busy:
            tail = replace(self.clips[who][max(frame - TAIL_FRAMES, 0) : frame], body=people[who].body)
            x, y, heading = tail.path[-1].tolist()
            is_seen = who in self.on_stage
            people[who] = replace(people[who], place=(x, y), heading=heading, tail=tail, present=is_seen)
        moving = (name for name in self.handoff.moving if name in settled.things)
        things = {name: tuple(self.things[name][frame - 1].tolist()) for name in moving}
        return replace(settled, people=people, things={**settled.things, **things})

    def before(self, start_s: float) -> "Performance":
        """As much of it as plays before the next move, which starts at that time of the scene.

        In dual dialogue that is only what comes before its line, which the next move has `alongside` its own.
        """
        if not 0 < (end := round((start_s - self.start.time_s) * self.fps)) < self.frames:
            return self
        if self.handoff is None or end < self.handoff.frame:
            busy, moving = dict.fromkeys(self.on_stage, 1), dict.fromkeys(self.things, 1)
            early = Handoff(end, replace(self.start, time_s=start_s), busy, moving)
            return replace(self, handoff=early, speech=None, alongside=()).before(start_s)
        end = self.handoff.frame

        def cut(spans: tuple[Span, ...]) -> tuple[Span, ...]:
            return tuple(replace(each, start=min(each.start, end), end=min(each.end, end)) for each in spans)

        def reached(goals: tuple[Goal, ...]) -> tuple[Goal, ...]:
            return tuple(replace(each, last=min(each.last, end - 1)) for each in goals if each.first < end)

        return replace(
            self,
            clips={who: clip[:end] for who, clip in self.clips.items()},
            end=self.midway(self.handoff.world),
            spans=cut(self.spans),
            goals=reached(self.goals),
            things={name: track[:end] for name, track in self.things.items()},
            others={who: cut(spans) for who, spans in self.others.items()},
            handoff=None,
            carried_spans={who: cut(spans) for who, spans in self.carried_spans.items()},
            carried_goals=reached(self.carried_goals),
        )

    def face(self, who: str) -> Array:
        """[F, 52] as it is played: the speaker's mouth is mixed in here, so that a voice can replace it."""
        face = self.clips[who].face
        said = next((each for each in self.lines if each.who == who and each.unseen != "over"), None)
        return with_mouth(face, said.speech, self.fps) if said else face
