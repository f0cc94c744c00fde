"""Adds a stage direction to the record, and has whoever it names act it out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

from core.base.errors import Cancel, stop_if
from core.program.english.sounds import sound_in
from core.scene.breakdown.clauses import clauses_of
from core.scene.breakdown.people import Names, short_names
from core.scene.breakdown.planner_words import silence_in
from core.scene.breakdown.sheet import Person, Reading
from core.scene.pipeline.fallbacks import GUIDED_TRIES, fallbacks
from core.scene.pipeline.perform import Moment
from core.scene.record.history import Record
from core.scene.record.node import Node
from core.scene.record.scene import Scene
from core.scene.record.seeds import move_seed
from core.scene.record.take import Take
from core.scene.script.sentences import sentences
from core.scene.staging.others import comes_in
from core.scene.staging.stage import as_asked
from core.world.move import Action, Move
from core.world.performance import Performance
from core.world.serialize import pack
from core.world.world import World
from grammars.vocabulary import VERBS


@dataclass(frozen=True)
class Deed:
    who: tuple[str, ...]
    """The ids of those who do it."""
    words: str
    """Without its subject: "sits down"."""
    meanwhile: bool = False
    """Whether it happens during the deed before."""


@dataclass(frozen=True)
class Directed:
    """What came of a stage direction."""

    takes: tuple[Take, ...] = ()
    """The wordless moves that act it out. They are in the scene, and are nobody's part in the turn."""
    unsupported: tuple[str, ...] = ()
    """What it asks of someone that they do not do, and why; and what had to be guessed."""


def has_deeds(scene: Scene, text: str) -> bool:
    """Whether a direction may move someone or take time, and so needs the bodies."""
    names = Names([Person(each.name, aliases=tuple(short_names(each.name))) for each in scene.cast])
    for sentence in map(names.numbered, sentences(text)):
        if silence_in(sentence) or sound_in(sentence) or any(each.subject for each in clauses_of(sentence)):
            return True
    return False


def _deeds_of(reading: Reading, world: World) -> list[Deed]:
    """What one person does in a row is one deed, and so is what several do alike."""
    ids = {each.name: who for who, each in world.people.items()}
    # A silence or a sound is nobody's, but only a move takes time.
    here = tuple(who for who, each in world.people.items() if each.present)[:1]
    deeds: list[Deed] = []
    for each in (each for each in reading.deeds if each.role == "acted" and (each.who or here)):
        new, last = (
            Deed((ids[each.who],) if each.who else here, each.english(), each.meanwhile),
            deeds[-1] if deeds else None,
        )
        if last and last.who == new.who and each.who:
            deeds[-1] = replace(
                last, words=f"{last.words}{' and meanwhile' if new.meanwhile else ', then'} {new.words}"
            )
        else:
            deeds.append(new)
    return deeds


class Acting:
    """The branch's head moves only at the end, so a stop or a kill changes nothing."""

    def __init__(self, record: Record, cancel: Cancel) -> None:
        self._record, self._store, self._cancel = record, record.store, cancel
        self._end = record.at
        self._untold: list[str] = []
        self._takes: list[int] = []
        self._unsupported: list[str] = []

    def out(self, text: str, readings: Sequence[Reading]) -> Directed:
        """The text is cut after each sentence that moves someone, which may change who hears the next."""
        began = self._end
        for reading in readings:
            self._untold.append(reading.text)
            deeds, name = (
                _deeds_of(reading, Moment.after(self._store, self._end).world),
                "".join(reading.about[:1]),
            )
            self._unsupported += (f"{name} {each}".strip() for each in reading.undone)
            made = len(self._takes)
            if name and not (reading.deeds or reading.undone):
                self._unsupported.append(f"{reading.text.rstrip('.')}: there is nothing in it to act")
            groups: list[list[Deed]] = []
            for deed in deeds:
                groups += [] if deed.meanwhile and groups else [[]]
                groups[-1].append(deed)
            for group in groups:
                for deed in () if self._do_together(group) else group:
                    self._do(deed)
            self._unsupported += reading.doubts * (len(self._takes) > made or not deeds)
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

    def _do_together(self, deeds: Sequence[Deed]) -> bool:
        """In one move, if several people act and all of it passes the checks. Says whether it was done."""
        doers = [who for deed in deeds for who in deed.who]
        if len(set(doers)) < max(len(doers), 2):
            return False
        moment = Moment.after(self._store, self._end)
        text = " while ".join(
            f"{' and '.join(moment.names[who] for who in deed.who)} {deed.words}" for deed in deeds
        )
        take = moment.staged(self._blank(Move(doers[0], None, None, "", (Action(text=text),))))
        is_outside = doers[0] in self._end.state.outside
        if len(take.others) < len(doers) - 1 or take.sentence.unsupported or is_outside:
            return False
        for each in islice(fallbacks(moment, take), GUIDED_TRIES):
            stop_if(self._cancel)
            take, performance = moment.perform(replace(each, program_by="planner"))
            if performance and take.report.ok:
                self._add(take, performance)
                return True
        return False

    def _blank(self, move: Move) -> Take:
        seed = move_seed(self._record.scene.settings.seed, self._end.place, move.who, 0)
        return Take(self._end.place, move, seed, made="written", line_by="user", directed=True)

    def _add(self, take: Take, performance: Performance) -> None:
        self._tell()
        self._takes.append(self._store.add_take(replace(take, place=self._end.place), pack(performance)))
        self._end = self._store.add_node(Node("crossing", take=self._takes[-1], who=take.who), self._end)

    def _do(self, deed: Deed) -> None:
        doers = deed.who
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
        if move.who in self._end.state.outside and not any(map(comes_in, asked.steps)):
            self._unsupported.append(
                f'{name} is outside, and stays there. "{name} comes back" brings them in'
            )
            return None
        if not asked.steps:
            self._unsupported += (f"{name} {each}" for each in asked.unsupported)
            return None
        for each in fallbacks(moment, moment.staged(self._blank(move))):
            take, performance = moment.perform(replace(each, program_by="planner"))
            if take.report.ok:
                break
        self._unsupported += (f"{name} {each}" for each in take.sentence.unsupported)
        if performance is None or not take.sentence.steps:
            return None
        self._add(take, performance)
        return take
