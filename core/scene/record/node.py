"""The nodes and branch heads of the scene's history tree, as values."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Any, Literal

from core.scene.record.scene import Note
from core.scene.record.take import Place, Take
from core.world.move import Action, Move, Unseen

Kind = Literal[
    "opening",
    "move",
    "listens",
    "direction",
    "note",
    "joins",
    "recast",
    "floor",
    "cut",
    "fade_out",
    "crossing",
    "commit",
    "revision",
]
"""A crossing acts out a stage direction, or takes someone to their place on the floor plan. It is not their
part in the turn. A note is private to its character. A fade-out ends the move before it."""


@dataclass(frozen=True)
class State:
    """Where things stand after a node, so that nothing has to be replayed from the start."""

    turn: int = 1
    """The turn being made."""
    done: tuple[str, ...] = ()
    """Who has had their part in it."""
    last_move: int | None = None
    """The take whose performance ends in the present World, unless a cut has come since."""
    cast: int = 1
    """The node that holds the looks of those who are in this stretch."""
    script: int = 0
    """The next line of the script."""
    floor: int = 1
    """The node that holds the set."""
    outside: tuple[str, ...] = ()
    """Who is out of sight, and hears nothing."""
    gone: tuple[str, ...] = ()
    """Those of them who left, and so get no move. The others have yet to come in, with their first."""
    notes: tuple[tuple[str, str], ...] = ()
    """Each private note that no move has followed yet: whose it is, and its text."""
    cut: int | None = None
    """The node of a cut that no move has followed yet."""

    @property
    def has_begun(self) -> bool:
        """Whether anyone has moved since the opening or the last cut."""
        return self.last_move is not None and self.cut is None

    def note_to(self, who: str) -> str:
        return dict(self.notes).get(who, "")

    def noted(self, who: str, text: str) -> "State":
        """With this note in place of the character's last. An empty one only takes that away."""
        others = tuple(each for each in self.notes if each[0] != who)
        return replace(self, notes=(*others, (who, text)) if text else others)

    def after(self, take: Take) -> "State":
        outside, gone = self.outside, self.gone
        for who in {take.who: None, **take.programs}:
            outside, gone = (tuple(each for each in group if each != who) for group in (outside, gone))
            # In a program that compiles, entrances and exits alternate.
            if (who in self.outside) + take.count("exit", who) - take.count("enter", who) > 0:
                outside += (who,)
                gone += (who,) if who in self.gone or take.count("exit", who) else ()
        state = replace(self, last_move=take.id, outside=outside, gone=gone, cut=None)
        # A take that was made before the note was given has not followed it.
        return state.noted(take.who, "") if take.note == self.note_to(take.who) else state


@dataclass(frozen=True)
class Node:
    kind: Kind
    id: int = 0
    parent: int | None = None
    take: int | None = None
    who: str | None = None
    text: str = ""
    looks: Mapping[str, Any] = field(default_factory=dict)
    """Everyone present by id, with their whole look as JSON; only where the cast changes."""
    floor: Mapping[str, Any] = field(default_factory=dict)
    """The whole `set`, and the `positions` in which people open the scene; only where these change.
    A cut's also has its `transition`, and what is `written` for that."""
    state: State = State()
    undo: tuple[int, int | None] | None = None
    """The head, and the take under review, to go back to."""

    @property
    def place(self) -> Place:
        """The place of a move that follows it."""
        return Place(self.id, self.state.turn, len(self.state.done))

    @property
    def note(self) -> Note | None:
        match self.kind:
            case "listens" | "direction" | "note" | "joins" | "recast":
                return Note(self.kind, self.who, self.text)
            case "floor" if self.state.has_begun:
                return Note("floor")
            case "fade_out":
                return Note("fade_out", written=self.text)
            case "cut":
                place, transition = self.floor["set"]["name"], self.floor["transition"]
                return Note(
                    "cut",
                    None,
                    self.text,
                    place,
                    transition,
                    tuple(self.looks),
                    self.floor.get("written", ""),
                )
        return None

    def as_root(self, number: int) -> "Node":
        """This node as the opening of a tree, with the id `number`."""
        return replace(
            self, id=number, state=replace(self.state, cast=number, floor=number, outside=self._absent)
        )

    @property
    def _absent(self) -> tuple[str, ...]:
        return tuple(
            who for who, each in self.floor.get("positions", {}).items() if not each.get("present", True)
        )

    def following(self, parent: "Node", number: int, take: Take | None, script: int | None = None) -> "Node":
        """This node as `parent`'s child, with the id `number`.

        `take` is the one that it names. `script` moves the script on to that line.
        """
        state = parent.state if script is None else replace(parent.state, script=script)
        if self.kind == "commit":
            state = replace(state, turn=state.turn + 1, done=())
        if self.who and self.kind in ("move", "listens"):
            state = replace(state, done=(*state.done, self.who))
        if take:
            state = state.after(take)
        if self.who and self.kind == "note":
            state = state.noted(self.who, self.text)
        if self.kind == "revision":
            # Changing an earlier move brings back no note that was followed, and uses up none that waits.
            state = replace(state, notes=self.state.notes)
        if self.kind == "cut":
            state = replace(state, cut=number, gone=())
        if self.who and self.kind == "joins" and state.has_begun:
            state = replace(state, outside=(*state.outside, self.who))
        if self.floor:
            state = replace(state, floor=number)
        if self.floor and not state.has_begun:
            state = replace(state, outside=self._absent)
        if self.looks:
            state = replace(state, cast=number)
        return replace(
            self, id=number, parent=parent.id, state=state, undo=self.undo or (parent.id, self.take)
        )


@dataclass(frozen=True)
class Head:
    """A branch, as it is stored."""

    name: str
    node: int
    take: int | None = None
    redo: tuple[tuple[int, int | None], ...] = ()
    """What was undone, the latest last."""


@dataclass(frozen=True)
class Scripted:
    """One line of a writer's script, with ids in place of names."""

    who: str
    line: str
    to: str | None = None
    next: str | None = None
    actions: tuple[str, ...] = ()
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    """Stage directions, which enter the record when the line is accepted."""
    stresses: tuple[int, ...] = ()
    """As in a `Move`."""
    places: tuple[int | None, ...] = ()
    """The `at` of each of the actions. Those that lack one go with the line."""
    delivery: str | None = None
    unseen: Unseen | None = None
    dual: bool = False
    asides: tuple[tuple[int, str], ...] | None = None
    extensions: tuple[str, ...] = ()
    """These five are as in a `Move`."""
    cut: Mapping[str, Any] | None = None
    """The stored `Cut` that it is the first move after."""
    fade_out: str = ""
    """The writer's words for a fade to black after it."""

    @property
    def move_alone(self) -> Move:
        """Whatever comes before and after it."""
        return replace(self.move, next=None)

    @property
    def move(self) -> Move:
        actions = tuple(Action(text=text, at=at) for text, at in zip_longest(self.actions, self.places))
        return Move(
            self.who,
            self.to,
            self.next,
            self.line,
            actions,
            self.stresses,
            self.delivery,
            self.unseen,
            self.dual,
            self.asides,
            self.extensions,
        )
