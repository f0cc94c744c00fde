"""Builds a `Sentence` step by step, and tracks where the steps so far leave the character."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from core.program.planning.floor import Spot, along, bearing, distance, spot_in_words, wrapped
from core.program.planning.sentence import Doubts, Sentence, Step
from core.program.schema import Vector
from grammars.vocabulary import ACTIONS, DELIVERIES, GESTURES, MAX_BEATS, MAX_REACH_M, VERBS

ADULT_HEIGHT_M = 1.79
EYE_HEIGHT = {"stand": 0.93, "kneel": 0.7, "crouch": 0.55, "sit": 0.45, "lie": 0.12}
"""As a share of the body's height."""
WIDEST_LOOK_DEG = 75
"""From the way the hips face; beyond it a look is a strain."""
SMALLEST_TURN_DEG = 10
MAX_STEPS = MAX_BEATS - 4
"""The planner adds a few beats of its own."""


@dataclass(frozen=True)
class Other:
    """Someone else on the stage."""

    name: str
    place: Spot
    eyes: Vector
    covers: tuple[Spot, ...] = ()
    """Further spots that they take up, such as the head and feet of someone lying down."""
    id: str = ""
    """What a program calls them."""
    is_standing: bool = False


@dataclass(frozen=True)
class Named:
    """A thing of the set, or a mark, whose kind and role are then "mark"."""

    name: str
    kind: str
    role: str
    place: Spot
    whose: Literal["mine", "free", "theirs"] = "free"
    """Who has it in a hand, in a pocket or on, as the move begins."""
    is_worn: bool = False


@dataclass(frozen=True)
class Outcome:
    place: Spot
    heading: float
    posture: str
    holding: tuple[tuple[str, str], ...] = ()
    """Each side, and the thing in that hand."""
    ticks: float = 0.0
    """How long the legs are busy."""
    moved: tuple[str, ...] = ()
    """The things that are picked up, put down or passed on, in order."""
    inside: tuple[tuple[str, str], ...] = ()
    """Each thing that is inside another, and that one."""
    curtained: tuple[str, ...] = ()
    """The windows whose curtains are shut."""
    is_on_a_seat: bool = False


@dataclass(frozen=True)
class Surroundings:
    """A scene as one character sees it, in their own frame."""

    others: Mapping[str, Other]
    addressee: str | None
    centre: Spot
    radius_m: float
    """Nobody wanders further than this from the centre."""
    front_deg: float
    """The bearing of the audience."""
    own_name: str = ""
    things: tuple[Named, ...] = ()
    has_room: Callable[[Spot], bool] = lambda _: True
    """Whether the set lets someone stand there."""
    opens: bool = False
    """Whether nobody has moved yet."""
    pronoun: str = ""
    """ "he" or "she", as the character looks."""
    is_outside: bool = False
    """Whether the character starts out of sight, so that to come back is to come in."""
    is_doorstep: bool = False
    """Whether the scene is in the open air before a door, so that to go in is to leave it."""
    absent: tuple[str, ...] = ()
    """The names of those who are out of sight."""


@dataclass(frozen=True)
class Note:
    """Something that was asked for and is not done as asked."""

    message: str
    unknown: str = ""
    """The clause, if the only trouble is that the rules don't know its wording."""
    instead: tuple[Step, ...] = field(default=(), compare=False)
    """The steps that were made of it."""


@dataclass
class StepBuilder:
    height_m: float = ADULT_HEIGHT_M
    posture: str = "stand"
    scene: Surroundings | None = None
    """None for a lone figure on an endless floor."""
    place: Spot = (0.0, 0.0)
    heading: float = 0.0
    steps: list[Step] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    denied: set[str] = field(default_factory=set)
    moods: dict[str, float] = field(default_factory=dict)
    foresee: Callable[[Sequence[Step]], Outcome | str] | None = None
    """Where steps that use names end, or why they can't be done."""
    find_motion: Callable[[str], str | None] = lambda _: None
    """The motion of the library that some words mean."""
    has_line: bool = False
    delivery: str | None = None
    companions: tuple[str, ...] = ()

    def sentence(self) -> Sentence:
        notes = list(dict.fromkeys(self.notes))
        if len(self.steps) > MAX_STEPS:
            notes.append(Note(f"more than {MAX_STEPS} steps in one move; the rest are left out"))
        steps = [replace(step, together=False) for step in self.steps[:1]] + self.steps[1:MAX_STEPS]
        doubted = [step.args for each in notes for step in each.instead]
        doubts = Doubts(
            frozenset(self.denied),
            tuple(each.unknown for each in notes) if all(each.unknown for each in notes) else (),
            tuple(step for step in steps if not any(step.args is each for each in doubted)),
        )
        moods = dict(self.moods or (DELIVERIES[self.delivery].moods if self.delivery else {}))
        unsupported = tuple(each.message for each in notes)
        return Sentence(tuple(steps), unsupported, moods, doubts, self.delivery, self.companions)

    def copy(self) -> "StepBuilder":
        """One to try something on."""
        return replace(
            self, steps=[*self.steps], notes=[*self.notes], denied={*self.denied}, moods={**self.moods}
        )

    def adopt(self, trial: "StepBuilder") -> None:
        """Keep what was tried on a copy."""
        vars(self).update(vars(trial))

    def outcome(self) -> Outcome | None:
        """Where the steps so far end, if they are in a scene and can be done."""
        found = self.foresee(self.steps) if self.foresee else None
        return None if isinstance(found, str) else found

    def targets(self, *roles: str) -> list[Named]:
        """The things that the steps so far are done to, the latest first. That is what "it" means."""
        things = [each for each in self.things if not roles or each.role in roles]
        names = [step.args.get("target") for step in reversed(self.steps)]
        return [each for name in names for each in things if each.name == name]

    @property
    def others(self) -> Mapping[str, Other]:
        return self.scene.others if self.scene else {}

    @property
    def things(self) -> tuple[Named, ...]:
        return self.scene.things if self.scene else ()

    @property
    def obstacles(self) -> list[Spot]:
        return [spot for other in self.others.values() for spot in (other.place, *other.covers)]

    @property
    def eye_height_m(self) -> float:
        return EYE_HEIGHT[self.posture] * self.height_m

    def off(self, point: Sequence[float]) -> float:
        """The turn that would face the character, as they now stand, to a point."""
        return wrapped(bearing(self.place, point) - self.heading)

    def toward(self, degrees: float, metres: float, height_m: float) -> Vector:
        """A point by its bearing from the way the character now faces."""
        return (*along(self.place, self.heading + degrees, metres), height_m)

    def add(self, verb: str, english: str, *, together: bool = False, **args: Any) -> None:
        given = {name: value for name, value in args.items() if value is not None}
        if not isinstance(given.get("target", ""), str):
            within = (min(max(each, -MAX_REACH_M), MAX_REACH_M) for each in given["target"])
            given["target"] = tuple(round(each, 2) + 0.0 for each in within)
        self.steps.append(Step(verb, given, english, together))

    def say(self, words: int | None = None) -> None:
        """So many more words of the line, or all that is left of it."""
        most = int(VERBS["say"].args["words"].high)
        self.add("say", say_in_words(words), words=words and min(words, most))

    def take_posture(self, posture: str, stay: bool = True) -> None:
        if posture == "stand" and self.posture != "stand":
            self.add("stand", ACTIONS["stand"])
        elif posture != self.posture:
            self.add(posture, ACTIONS[posture] + ("" if stay else " and gets up"), stay=stay or None)
        self.posture = posture if stay else "stand"

    def turn(self, degrees: float) -> None:
        """Any angle: more than a half turn is made in equal parts."""
        self.take_posture("stand")
        parts = int(-(-abs(round(degrees)) // 180))
        for _ in range(parts):
            part = round(degrees / parts)
            self.add("turn", f"turns {abs(part)}° to the {'left' if part > 0 else 'right'}", deg=part)
            self.heading = wrapped(self.heading + part)

    def face(self, point: Sequence[float]) -> None:
        if abs(self.off(point)) >= SMALLEST_TURN_DEG:
            self.turn(self.off(point))

    def go(self, spot: Spot, gait: str = "walk", **args: Any) -> None:
        self.take_posture("stand")
        self.add(f"{gait}_to", f"{gait}s{_manner(gait, args)} to {spot_in_words(spot)}", target=spot, **args)
        spot = self.steps[-1].args["target"]
        self.heading, self.place = bearing(self.place, spot), spot

    def go_ahead(self, metres: float, gait: str = "walk", **args: Any) -> None:
        self.take_posture("stand")
        span = VERBS[gait].args["distance"]
        metres = round(min(max(metres, span.low), span.high), 2)
        self.add(gait, f"{gait}s{_manner(gait, args)} {round(metres, 1):g} m ahead", distance=metres, **args)
        self.place = along(self.place, self.heading, metres)

    def jump(self, height_m: float, metres: float) -> None:
        self.take_posture("stand")
        english = f"jumps {metres:.2g} m ahead" if metres else f"jumps {height_m:g} m high"
        self.add("jump", english, height=height_m, distance=round(metres, 2) or None)
        self.place = along(self.place, self.heading, metres)

    def look(self, point: Vector, english: str = "", together: bool = False) -> None:
        """As near to the point as the neck allows."""
        off = self.off(point)
        if abs(off) > WIDEST_LOOK_DEG:
            point = self.toward(WIDEST_LOOK_DEG * off / abs(off), distance(self.place, point), point[2])
        self.add("look_at", english or f"looks at {spot_in_words(point)}", together=together, target=point)

    def gesture(
        self, name: str, side: str | None = None, times: int | None = None, amount: float | None = None
    ) -> None:
        """A side or a count is dropped where the gesture takes none; a count is then made by repeating it."""
        arms, repeats = GESTURES[name]["arms"], "times" in GESTURES[name]
        side = side if arms == "one" else None
        does, hand = GESTURES[name]["does"], hand_in_words(side)
        english = (
            does.replace(" a hand", hand.removeprefix(" with")) if side and " a hand" in does else does + hand
        )
        most = int(VERBS["gesture"].args["times"].high)
        left = times or 1
        while left > 0:
            count = min(left, most) if repeats and times else None
            counted = {None: "", 1: " once", 2: " twice"}.get(count, f" {count} times")
            self.add("gesture", english + counted, name=name, side=side, times=count, amount=amount)
            left -= count or 1


def say_in_words(words: int | None) -> str:
    return f"says {words} word{'s' * (words > 1)}" if words else "says the line"


def hand_in_words(side: str | None) -> str:
    return {None: "", "L": " with the left hand", "R": " with the right hand", "both": " with both hands"}[
        side
    ]


def _manner(gait: str, args: Mapping[str, Any]) -> str:
    adverbs = {"tired": " wearily", "sneaky": " sneakily", "happy": " happily", "angry": " angrily"}
    mood, speed = args.get("mood"), args.get("speed")
    words = adverbs.get(mood, f" {mood}ly") if mood else ""
    usual = 1.0 if gait == "walk" else 3.0
    return words + ("" if speed is None else " slowly" if speed < usual else " quickly")
