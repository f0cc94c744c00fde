"""Adds a stage direction to the record, and has whoever it names act it out. It asks no model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from core.base.errors import Cancel, stop_if
from core.program.planning.sentence import Step
from core.scene.pipeline.fallbacks import fallbacks
from core.scene.pipeline.perform import Moment
from core.scene.record.history import Record
from core.scene.record.node import Node
from core.scene.record.scene import Scene
from core.scene.record.seeds import move_seed
from core.scene.record.take import Take
from core.scene.script.deeds import Deed, deeds_in
from core.scene.staging.stage import as_asked, pronoun_of
from core.world.move import Action, Move
from core.world.serialize import pack
from grammars.vocabulary import VERBS

Reading = Sequence[tuple[str, Sequence[Deed]]]
"""A direction's sentences, each with its deeds."""


@dataclass(frozen=True)
class Directed:
    """What came of a stage direction."""

    takes: tuple[Take, ...] = ()
    """The wordless moves that act it out. They are in the scene, and are nobody's part in the turn."""
    unsupported: tuple[str, ...] = ()
    """What it asks of someone that they do not do, and why."""


def read_direction(scene: Scene, text: str) -> Reading:
    names = {each.id: each.name for each in scene.cast}
    return list(deeds_in(text, names, {each.id: pronoun_of(each.look) for each in scene.cast}))


class Acting:
    """The branch's head moves only at the end, so a stop or a kill changes nothing."""

    def __init__(self, record: Record, cancel: Cancel) -> None:
        self._record, self._store, self._cancel = record, record.store, cancel
        self._end = record.at
        self._untold: list[str] = []
        self._takes: list[int] = []
        self._unsupported: list[str] = []

    def out(self, text: str, reading: Reading) -> Directed:
        """The text is cut after each sentence that moves someone, which may change who hears the next."""
        began = self._end
        for sentence, deeds in reading:
            self._untold.append(sentence)
            for deed in deeds:
                self._do(deed)
        stop_if(self._cancel)
        if self._takes:
            self._tell()
            self._record.revise(began, self._end, "a stage direction")
        else:
            self._record.append(Node("direction", text=text))
        return Directed(tuple(map(self._store.take, self._takes)), tuple(self._unsupported))

    def _tell(self) -> None:
        if self._untold:
            self._end = self._store.add_node(Node("direction", text=" ".join(self._untold)), self._end)
            self._untold.clear()

    def _do(self, deed: Deed) -> None:
        present = [each.id for each in self._store.cast(self._end) if each.id not in self._end.state.outside]
        doers = deed.who or present
        for who in doers:
            stop_if(self._cancel)
            partners = (each for each in doers if each != who and each not in self._end.state.outside)
            take = self._act(Move(who, next(partners, None), None, "", (Action(text=deed.words),)))
            # Two people shake hands once.
            if (
                take
                and len(doers) == 2
                and any("person" in VERBS[each.verb].needs for each in take.sentence.steps)
            ):
                break

    def _act(self, move: Move) -> Take | None:
        moment = Moment.after(self._store, self._end)
        name, asked = moment.names[move.who], as_asked(move, moment.world, moment.names)
        if move.who in self._end.state.outside and not any(map(_comes_in, asked.steps)):
            self._unsupported.append(
                f'{name} is outside, and stays there. "{name} comes back" brings them in'
            )
            return None
        if not asked.steps:
            self._unsupported += (f"{name} {each}" for each in asked.unsupported)
            return None
        seed = move_seed(self._record.scene.settings.seed, self._end.place, move.who, 0)
        blank = Take(self._end.place, move, seed, made="written", line_by="user", directed=True)
        for each in fallbacks(moment, moment.staged(blank)):
            take, performance = moment.perform(replace(each, program_by="planner"))
            if take.report.ok:
                break
        self._unsupported += (f"{name} {each}" for each in take.sentence.unsupported)
        if performance is None or not take.sentence.steps:
            return None
        self._tell()
        self._takes.append(self._store.add_take(replace(take, place=self._end.place), pack(performance)))
        self._end = self._store.add_node(Node("crossing", take=self._takes[-1], who=move.who), self._end)
        return take


def _comes_in(step: Step) -> bool:
    """To go to something in the set is to come in too."""
    return step.verb == "enter" or (VERBS[step.verb].travels and isinstance(step.args.get("target"), str))
