"""A script's breakdown, as values. People and things go by their names."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from core.scene.breakdown.acts import ACTS
from core.scene.script.elements import Transition
from core.scene.script.lines import ScriptLine

Kind = Literal["action", "position", "sound", "pause", "delivery", "description"]
Start = Literal["lying", "inside", "hand", "pocket", "worn", "either"]
Mark = Literal["doubtful", "impossible"]


@dataclass(frozen=True)
class Person:
    name: str
    sex: str | None = None
    """ "she" or "he"."""
    age: int | None = None
    years: range | None = None
    """What a word such as "grandmother" says of their age, where none is stated."""
    about: str = ""
    """The words with which the script introduces them."""
    aliases: tuple[str, ...] = ()
    roles: tuple[str, ...] = ()
    """Such as "brother"."""
    speaks: bool = True
    question: "Question | None" = None
    """Where neither the script nor their first name settles their sex."""


@dataclass(frozen=True)
class Deed:
    """One of `ACTS`, or with no `act` some `words` that the planner reads. A sound or a pause is nobody's."""

    who: str | None
    act: str = ""
    thing: str | None = None
    place: str | None = None
    other: str | None = None
    part: str = ""
    """Of a body or of clothes, or the second person of two."""
    manner: str = ""
    words: str = ""
    meanwhile: bool = False
    """Whether it happens during the deed before it, or during the line."""
    role: Literal["acted", "position", "implied", "held"] = "acted"
    """A position is how someone opens the scene. What is implied is part of an earlier deed. What is
    held is not done, as in "doesn't look up", and only keeps a speaker from doing it unasked."""

    def english(self, called: Mapping[str, str] | None = None) -> str:
        """Without its subject. `called` has the set's own names for things."""
        if not self.act:
            return self.words
        thing, place = (
            each and f"the {(called or {}).get(each, each).replace('_', ' ')}"
            for each in (self.thing, self.place)
        )
        said = ACTS[self.act].english(thing=thing, place=place, who=self.other, part=self.part)
        return f"{said} {self.manner}".strip()

    @property
    def told(self) -> str:
        """As `english`, but for a position in the words that open a scene."""
        words = ACTS[self.act].opens if self.role == "position" else ""
        thing = f"the {(self.thing or '').replace('_', ' ')}"
        return words.format(thing=thing, who=self.other) or self.english()

    def __str__(self) -> str:
        return f"{self.who} {self.told}" if self.who else self.told


@dataclass(frozen=True)
class Reading:
    """One sentence of action, or one parenthetical, and what is made of it."""

    number: int
    row: int
    text: str
    speaker: str | None = None
    """Of a parenthetical."""
    deeds: tuple[Deed, ...] = ()
    delivery: str | None = None
    to: str | None = None
    doubts: tuple[str, ...] = ()
    undone: tuple[str, ...] = ()
    """What it asks for that nobody can act, and why."""
    by: Literal["rules", "model", "writer"] = "rules"
    about: tuple[str, ...] = ()
    """Those who are its subjects."""

    @property
    def kind(self) -> Kind:
        roles = {each.role for each in self.deeds if each.who}
        if roles or self.undone:
            return "position" if roles == {"position"} else "action"
        if self.deeds:
            return "sound" if any(each.words.startswith(HEARS) for each in self.deeds) else "pause"
        return "delivery" if self.speaker or self.delivery else "description"

    @property
    def mark(self) -> Mark | None:
        return "impossible" if self.undone else "doubtful" if self.doubts else None

    def __str__(self) -> str:
        """In words that can be edited, and given back as a correction."""
        said = [*filter(None, [self.delivery, self.to and f"to {self.to}"])]
        for each in self.deeds:
            words = str(each).replace(f"{HEARS} the", "sound:") if each.who is None else str(each)
            said.append(f"meanwhile {words}" if each.meanwhile and each is not self.deeds[0] else words)
        return "; ".join(said) or ("nothing" if self.undone else self.kind)


HEARS = "hears"
"""Opens the words of a sound."""


@dataclass(frozen=True)
class Prop:
    """A thing that a scene names, and where it is as the scene opens."""

    name: str
    kind: str
    owner: str | None = None
    """Whoever has it, or first uses it."""
    start: Start | None = None
    """With `either`, the owner has it in whichever way suits them. None is for furniture."""
    on: str | None = None
    """The furniture on or by which it lies, or the thing that it is inside."""

    @property
    def is_a_stand_in(self) -> bool:
        return self.kind not in self.name and self.kind != MARK


MARK, BLOCK = "mark", "block"
"""The kinds of a place and of a prop that we know nothing about."""


@dataclass(frozen=True)
class Location:
    set: str
    time: str | None = None
    weather: str | None = None
    is_outdoors: bool = False
    doubt: str = ""


@dataclass(frozen=True)
class Passage:
    """A paragraph of action."""

    text: str
    readings: tuple[Reading, ...]


@dataclass(frozen=True)
class Speech:
    line: ScriptLine
    readings: tuple[Reading, ...]
    """Of its parentheticals, in their order."""


@dataclass(frozen=True)
class SceneSheet:
    number: int
    heading: str
    location: Location
    items: tuple[Passage | Speech | Transition, ...]
    cast: tuple[str, ...]
    outside: tuple[str, ...]
    """Those of the cast who are not there at the start."""
    props: tuple[Prop, ...]

    @property
    def readings(self) -> Iterator[Reading]:
        return (each for item in self.items if not isinstance(item, Transition) for each in item.readings)

    @property
    def deeds(self) -> Iterator[Deed]:
        return (deed for each in self.readings for deed in each.deeds)


@dataclass(frozen=True)
class Row:
    """A direction as the model is shown it."""

    key: str
    """Of its answer. Empty where the model is not asked."""
    lines: tuple[str, ...]
    ruled: str
    """The rules' or the writer's reading, in the form of an answer."""


@dataclass(frozen=True)
class Question:
    """For the language model: what the last of `rows` means, or with none, someone's sex."""

    key: str
    text: str
    names: tuple[str, ...]
    head: tuple[str, ...] = ()
    """The page's first lines."""
    rows: tuple[Row, ...] = ()
    is_open: bool = True
    """Whether the rules failed, or guessed."""


@dataclass(frozen=True)
class Corrections:
    """The writer's own. They are keyed by the script's words, so that they outlive a revision."""

    readings: Mapping[str, str] = field(default_factory=dict)
    """By `key_of` a direction."""
    people: Mapping[str, str] = field(default_factory=dict)
    """A description, such as "a woman of 55 in a cardigan", by name."""
    sets: Mapping[str, str] = field(default_factory=dict)
    """A set's name, a time, or both, by `key_of` a heading."""


def key_of(text: str, earlier: int) -> str:
    """For words that the script has had so many times before."""
    return f"{earlier + 1} {' '.join(text.split())}"


@dataclass(frozen=True)
class Breakdown:
    title: str
    people: tuple[Person, ...]
    """Of its scenes, in the order in which they first speak, and then those who never do."""
    scenes: tuple[SceneSheet, ...]
    questions: tuple[Question, ...] = ()
    """Those that have no answer yet."""
    keys: Mapping[int, str] = field(default_factory=dict)
    """Each reading's key for a correction, by its number."""
    heading_keys: Mapping[int, str] = field(default_factory=dict)

    @property
    def readings(self) -> Iterator[Reading]:
        return (each for scene in self.scenes for each in scene.readings)
