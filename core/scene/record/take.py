"""One attempt at a move, and its two JSON forms: the one that is stored and the one that is shown."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from core.base.stored import from_stored, stored_fields, to_stored, with_tuples
from core.checks.report import Report
from core.models.personas.push import Push
from core.program.english.delivery import delivery_in
from core.program.planning.sentence import Sentence
from core.program.schema import Program
from core.program.syntax.parse import program_from_json, program_to_json
from core.scene.record.doses import Steering
from core.scene.staging.line_order import in_words
from core.world.move import Action, Move
from grammars.vocabulary import DELIVERIES

Status = Literal["pending", "accepted", "rerolled", "rejected", "twin"]
Author = Literal["model", "guided", "planner", "user"]
LineAuthor = Literal["model", "script", "user"]
Made = Literal["proposed", "body", "edited", "written", "restaged", "twin"]


@dataclass(frozen=True)
class Place:
    """Where in the record a take was made to go."""

    after: int
    """The id of the node that it follows."""
    turn: int
    slot: int
    """How many characters had already had their part in that turn."""


@dataclass(frozen=True)
class Part:
    """What someone other than the mover is directed to do during a move."""

    who: str
    actions: tuple[str, ...]
    sentence: Sentence
    program: Program

    def to_json(self, names: Mapping[str, str]) -> dict[str, Any]:
        return {
            "who": names[self.who],
            "actions": list(self.actions),
            "sentence": self.sentence.english,
            "program": program_to_json(self.program),
        }


@dataclass(frozen=True)
class Take:
    """Never overwritten: only `status` changes, and that is stored beside it."""

    place: Place
    move: Move
    seed: int
    id: int = 0
    status: Status = "pending"
    made: Made = "proposed"
    origin: int | None = None
    """The take that this one was made from."""
    attempt: int = 0
    """How many moves had been drawn for this character at this place before this one."""
    body_attempt: int = 0
    avoid: tuple[str, ...] = ()
    """Earlier takes' lines, which the speaker was told not to say again."""
    line_by: LineAuthor = "model"
    script_line: int | None = None
    """Which of the script's lines it performs."""
    model: str = ""
    persona: str | None = None
    dose: float = 0.0
    second: str | None = None
    second_dose: float = 0.0
    push: Push = field(default_factory=Push)
    moods: Mapping[str, float] = field(default_factory=dict)
    """The model's probability for each mood. Empty where no model was asked."""
    stirred: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """The same for each listener, by id: the mood that the line stirs in them, under their own push."""
    sentence: Sentence = field(default_factory=Sentence)
    program: Program | None = None
    """None for an edit that could not be read."""
    program_by: Author = "guided"
    text: str | None = None
    """The program as the director typed it."""
    report: Report = field(default_factory=Report)
    note: str = ""
    """The director's private note, which the character was given for this move."""
    keeps_line: bool = False
    """For a twin, whether it was given its take's line and actions, so that only the body differs."""
    directed: bool = False
    """Whether it only acts out the stage direction before it."""
    others: tuple[Part, ...] = ()
    start_s: float = 0.0
    """In the scene's time. It may be before the end of the last move."""
    speech_s: tuple[float, ...] = ()
    """When its first word starts and its last word ends, in the scene's time. Empty if it has none."""

    @property
    def who(self) -> str:
        return self.move.who

    @property
    def steering(self) -> Steering:
        return Steering(self.persona, self.dose, self.second, self.second_dose)

    @property
    def turn(self) -> int:
        return self.place.turn

    @property
    def twin_of(self) -> int | None:
        """The id of the take that this one repeats at dose 0, if it is a twin."""
        return self.origin if self.made == "twin" else None

    @property
    def status_text(self) -> str:
        """Such as "accepted", "twin of #4", "body twin of #4" or "rejected, twin of #4"."""
        if self.twin_of is None:
            return self.status
        twin = f"{'body ' * self.keeps_line}twin of #{self.twin_of}"
        return twin if self.status == "twin" else f"{self.status}, {twin}"

    @property
    def playable(self) -> bool:
        """Whether it compiled, and so has a performance."""
        return not self.report.errors

    @property
    def programs(self) -> dict[str, Program]:
        """By id, of everyone who has one."""
        own = {self.who: self.program} if self.program else {}
        return own | {each.who: each.program for each in self.others}

    def count(self, verb: str, who: str | None = None) -> int:
        """How many beats have this verb, in the mover's program or in someone else's."""
        program = self.programs.get(who or self.who)
        return sum(beat.verb == verb for beat in program.beats) if program else 0

    @property
    def end_s(self) -> float:
        """When all that happens in it is over. The next move may have begun by then."""
        return self.start_s + self.seconds

    def frames_before(self, following: "Take | None") -> int:
        """How many of its frames play before the move that follows it takes over."""
        frames = round((following.start_s - self.start_s) * self.report.fps) if following else 0
        return frames if 0 < frames < self.report.frames else self.report.frames

    @property
    def seconds(self) -> float:
        return self.report.frames / self.report.fps

    @property
    def flagged(self) -> bool:
        """In the scene, although it fails a check."""
        return self.status == "accepted" and not self.report.ok

    def actions_text(self, names: Mapping[str, str]) -> str:
        """The actions as a director would type them."""
        said = [action.english(names) for action in self.move.actions]
        return self._delivered(", then ".join([*(each.removesuffix(".") for each in said[:-1]), *said[-1:]]))

    def ordered_text(self, names: Mapping[str, str]) -> str:
        """The same, with the line in its place if a script gave it one, so that an edit keeps the order."""
        if not self.count("say") or all(each.at is None for each in self.move.actions):
            return self.actions_text(names)
        return self._delivered(in_words(self.move, names))

    def _delivered(self, actions: str) -> str:
        """With the delivery, if they don't name it."""
        if self.move.delivery is None or self.move.delivery == delivery_in(actions):
            return actions
        return ", ".join(filter(None, (DELIVERIES[self.move.delivery].english, actions)))

    @property
    def reasons(self) -> tuple[str, ...]:
        """Why the checker turned it down, in words."""
        failures = (
            f"{name} {each.value:.3g} {each.unit} {each.relation} {each.limit:.3g} at frame {each.frame}"
            + (f" ({each.detail})" if each.detail else "")
            for name, each in self.report.failed.items()
        )
        return (*(f"{each.where}: {each.message}" for each in self.report.errors), *failures)

    def to_json(self, names: Mapping[str, str]) -> dict[str, Any]:
        """As `show` prints a move, with names in place of ids."""
        move = self.move
        return {
            "who": names[move.who],
            "to": names.get(move.to or ""),
            "next": names.get(move.next or ""),
            "line": move.line,
            "unseen": move.unseen,
            "dual": move.dual,
            "delivery": move.delivery,
            "actions": [action.english(names) for action in move.actions],
            "sentence": self.sentence.english,
            "push": self.push.to_json(),
            "seed": self.seed,
            "model": self.model,
            "program": program_to_json(self.program) if self.program else None,
            "program_by": self.program_by,
            "report": self.report.to_json(),
            "line_by": self.line_by,
            "persona": self.persona,
            "dose": self.dose,
            "second": self.second,
            "second_dose": self.second_dose,
            "moods": dict(self.moods),
            "stirred": {names[who]: dict(each) for who, each in self.stirred.items()},
            "unsupported": list(self.sentence.unsupported),
            "text": self.text,
            "id": self.id,
            "turn": self.turn,
            "status": self.status,
            "twin_of": self.twin_of,
            "keeps_line": self.keeps_line and self.twin_of is not None,
            "note": self.note,
            "directed": self.directed,
            "others": [each.to_json(names) for each in self.others],
            "start_s": round(self.start_s, 3),
            "end_s": round(self.end_s, 3),
            "speech": {"start_s": round(self.speech_s[0], 3), "end_s": round(self.speech_s[1], 3)}
            if self.speech_s
            else None,
        }


def take_to_stored(take: Take) -> dict[str, Any]:
    """All that the file keeps of a take but its id, place and status, which have columns."""
    return {
        **{name: each for name, each in stored_fields(take).items() if name not in ("id", "place", "status")},
        "move": to_stored(take.move),
        "push": take.push.to_json(),
        "moods": dict(take.moods),
        "stirred": to_stored(take.stirred),
        "sentence": take.sentence.to_json(),
        "program": program_to_json(take.program) if take.program else None,
        "report": take.report.to_json(),
        "others": [
            {
                **stored_fields(each),
                "sentence": each.sentence.to_json(),
                "program": program_to_json(each.program),
            }
            for each in take.others
        ],
    }


def move_from_stored(data: Mapping[str, Any]) -> Move:
    actions = tuple(from_stored(Action, with_tuples(each)) for each in data["actions"])
    return from_stored(Move, {**with_tuples(data), "actions": actions})


def _part_from_stored(data: Mapping[str, Any]) -> Part:
    parts = {"sentence": Sentence.from_json(data["sentence"]), "program": program_from_json(data["program"])}
    return from_stored(Part, {**with_tuples(data), **parts})


def take_from_stored(number: int, place: Place, status: Status, data: Mapping[str, Any]) -> Take:
    """The inverse of `take_to_stored`. A field that an older take lacks has its default."""
    parts = {
        "move": move_from_stored(data["move"]),
        "push": Push.from_json(data["push"]),
        "sentence": Sentence.from_json(data["sentence"]),
        "program": program_from_json(data["program"]) if data["program"] else None,
        "report": Report.from_json(data["report"]),
        "others": tuple(map(_part_from_stored, data.get("others", ()))),
    }
    return from_stored(Take, {**with_tuples(data), **parts, "id": number, "place": place, "status": status})
