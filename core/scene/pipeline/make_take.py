"""Makes one move: writes the line, stages it, reads its mood, animates, checks, and retries on failure."""

from dataclasses import dataclass, replace

from core.base.errors import BadInput, Cancel, stop_if
from core.models.client import Writer
from core.models.messages.guards import ALL_GUARDS, Guards
from core.models.messages.requests import LINES_HEARD, Cue, Member
from core.models.personas.push import Push
from core.models.speaker.first_person import record_rows
from core.scene.pipeline.ask_animator import Animating
from core.scene.pipeline.fallbacks import fallbacks
from core.scene.pipeline.perform import Moment, Performed
from core.scene.record.events import Began, Job, Kept, Moods, Planned, Spoke
from core.scene.record.history import Record
from core.scene.record.queries import last_own_move
from core.scene.record.seeds import move_seed
from core.scene.record.take import Take
from core.scene.staging.offers import offers, setting_words, standing_words
from core.world.move import Move
from grammars.vocabulary import ACTIONS, ALL_ACTIONS

_BLOCKING = frozenset(kind for kind in ACTIONS if {"travel", "posture"} & {*ALL_ACTIONS[kind].families})
"""Where a script's people go, and when they sit, is the writer's to say."""
MOVED_ON = "That was earlier, and the scene has moved on."
"""After a cut, it comes between the situation and the set in what the speaker reads."""


@dataclass(frozen=True)
class Manner:
    """Options for generating, which last while a scene is open. They are not stored in it."""

    shifts: bool = False
    traced: bool = False
    guards: Guards = ALL_GUARDS
    may_leave: bool = True

    def allows(self, take: Take) -> bool:
        """Whether no other take need be tried."""
        return take.report.ok if self.guards.retries else take.playable


@dataclass(frozen=True)
class Maker:
    """Rejected takes are saved on the way. The last one, passing or not, is the caller's to save."""

    record: Record
    models: Writer
    model: str
    moment: Moment
    cancel: Cancel
    manner: Manner

    def blank(self, who: str) -> Take:
        """The character's next attempt at this place, with nothing in it yet."""
        place = self.moment.node.place
        attempt = max((take.attempt + 1 for take in self._earlier(who)), default=0)
        seed = move_seed(self.record.scene.settings.seed, place, who, attempt)
        note = self.moment.node.state.note_to(who)
        return self.steered(Take(place, Move(who, None, None, ""), seed, attempt=attempt, note=note))

    def steered(self, take: Take) -> Take:
        """The take under its character's present personas and doses."""
        steering = self.moment.character(take.who).steering
        return replace(take, model=self.model, push=self._push(take.who), **steering._asdict())

    def proposal(self, who: str) -> Job[Performed]:
        """The script's next line if it is this character's, or else the model's."""
        take, number = self.blank(who), self.moment.node.state.script
        line = self.record.store.script(number)
        if line and line.who == who:
            take = replace(take, move=line.move, line_by="script", script_line=number)
        avoid = tuple(dict.fromkeys(each.move.line for each in self._earlier(who) if each.move.line))
        return (yield from self.whole(replace(take, avoid=avoid) if take.line_by == "model" else take))

    def whole(self, take: Take) -> Job[Performed]:
        """Have the model write what the take's move leaves open, then give it a body."""
        if take.move.to not in (None, *self.moment.names):
            name = self.record.scene.names[take.move.to or ""]
            raise BadInput(f"{name} has not yet joined the scene in turn {take.turn}, or was left out.")
        yield Began(take.who)
        chooses = take.line_by == "model" or not (take.move.actions or take.move.unseen)
        if chooses:
            take = yield from self._speak(take, self._cue(take))
        elif (
            take.move.to is None
            and take.move.unseen != "over"
            and (take.move.line or take.line_by != "script")
        ):
            take = replace(take, move=replace(take.move, to=addressee(self.record, self.moment, take.move)))
        yield Spoke(take.move)
        return (yield from self.body(take, may_act_otherwise=chooses))

    def body(self, take: Take, *, may_act_otherwise: bool = False) -> Job[Performed]:
        moods = self.models.moods(take.move.line, take.push, self.cancel)
        yield Moods(moods)
        take = replace(take, moods=moods, stirred=self._stirred(take))
        return (yield from self._first_passing(self.moment.staged(take), may_act_otherwise))

    def next_body(self, take: Take) -> Take:
        """The same move, for a program that has not been tried."""
        tried = (each.body_attempt for each in self._earlier(take.who) if each.seed == take.seed)
        attempt = max(tried, default=take.body_attempt) + 1
        return replace(self.steered(take), made="body", origin=take.id, body_attempt=attempt)

    def _push(self, who: str) -> Push:
        return self.moment.character(who).steering.push(self.model, self.record.store.personas(self.model))

    def _stirred(self, take: Take) -> dict[str, dict[str, float]]:
        listeners = [
            who for who, each in self.moment.world.people.items() if each.present and who != take.who
        ]
        if not (take.move.line and listeners) or take.move.unseen == "over":
            return {}
        pushes = tuple(map(self._push, listeners))
        stirred = self.models.stirred(take.move.line, take.push, pushes, self.cancel)
        return dict(zip(listeners, stirred, strict=True))

    def _first_passing(self, take: Take, may_act_otherwise: bool) -> Job[Performed]:
        """Go through the fallbacks. A speaker may choose other actions once, before the mood is given up."""
        moves = [each for each in self._witnessed(take.who) if isinstance(each, Move)][-LINES_HEARD:]
        lines = tuple(record_rows([*moves, take.move], self.record.scene.names, take.who))
        animated = yield from Animating(self.models, self.moment, self.cancel).staged(take, lines)
        performed = None
        for each in fallbacks(self.moment, take, animated):
            if performed:
                yield from self._reject(performed)
                if may_act_otherwise and each.program_by == "planner":
                    return (yield from self._first_passing((yield from self._act_otherwise(take)), False))
            if each.program:
                yield Planned(each.sentence, each.program)
            performed = self.moment.perform(each)
            stop_if(self.cancel)
            if self.manner.allows(performed[0]):
                break
        assert performed is not None
        return performed

    def _act_otherwise(self, take: Take) -> Job[Take]:
        """The same line, with actions other than those that failed."""
        failed = frozenset(action.kind for action in take.move.actions if action.kind)
        yield Began(take.who)
        cue = self._cue(take)
        cue = replace(cue, line=take.move.line, to=take.move.to, impossible=cue.impossible | failed)
        take = self.moment.staged((yield from self._speak(take, cue)))
        yield Spoke(take.move)
        return take

    def _reject(self, performed: Performed) -> Job[None]:
        yield Kept(self.record.keep(*performed, review=False))

    def _speak(self, take: Take, cue: Cue) -> Job[Take]:
        move = yield from self.models.speak(cue, self.cancel)
        stresses = take.move.saying(move.line).stresses
        gone = self.moment.node.state.gone
        to = (
            addressee(self.record, self.moment, take.move)
            if move.to in gone and move.to != take.move.to
            else move.to
        )
        next_ = take.move.next or (None if move.next in gone else move.next)
        move = replace(move, to=to, next=next_, stresses=stresses, delivery=take.move.delivery)
        written = {name: getattr(take.move, name) for name in ("unseen", "dual", "asides", "extensions")}
        return replace(take, move=replace(move, **written))

    def _witnessed(self, who: str) -> tuple[Move | str, ...]:
        return self.record.witness.record(self.record.store, self.moment.node, who)

    def _cue(self, take: Take) -> Cue:
        store, settings, world = self.record.store, self.record.scene.settings, self.moment.world
        line = store.script(take.script_line) if take.script_line == self.moment.node.state.script else None
        just_before = line.before if line and world.people[take.who].present else ()
        return Cue(
            situation=settings.situation,
            cast=tuple(
                Member(each.id, each.name, each.about, now.posture, now.support != "floor", now.present)
                for each in self.moment.cast
                for now in [world.people[each.id]]
            ),
            absent=tuple(each for each in self.record.scene.names.items() if each[0] not in world.people),
            setting=f"{MOVED_ON * bool(world.began_s)} {setting_words(world)}".strip(),
            standing=standing_words(world, self.moment.names),
            offers=tuple(
                each
                for each in offers(world, take.who)
                if take.line_by != "script" and (self.manner.may_leave or each.action.kind != "exit")
            ),
            impossible=_BLOCKING if take.line_by == "script" else frozenset(),
            who=take.who,
            record=(*self._witnessed(take.who), *just_before),
            time_s=world.time_s,
            push=take.push,
            seed=take.seed,
            line=None if take.line_by == "model" else take.move.line,
            to=take.move.to,
            avoid=take.avoid,
            spares_of=self._spares_of(take),
            filtered=settings.word_filter,
            shifts=self.manner.shifts,
            traced=self.manner.traced,
            guards=self.manner.guards,
            secret=self.moment.character(take.who).secret,
            note=take.note,
        )

    def _spares_of(self, take: Take) -> int | None:
        """A first reroll at the same place and dose draws on the first take's drafts, as does its twin."""
        reroll = self.record.store.take(take.twin_of) if take.twin_of else take
        first = next(iter(self._earlier(take.who)), None) if take.attempt == 1 else None
        is_alike = first and (first.line_by, first.place, first.push) == ("model", take.place, reroll.push)
        return first.seed if first and is_alike else None

    def _earlier(self, who: str) -> list[Take]:
        place = self.moment.node.place
        takes = (take for take in self.record.store.takes(place.turn) if not take.directed)
        return [
            take for take in takes if (take.who, take.place.slot, take.twin_of) == (who, place.slot, None)
        ]


def addressee(record: Record, moment: Moment, move: Move) -> str | None:
    """Whoever moved last, or else whoever answers, or else anyone, of those who have not left."""
    last, gone = last_own_move(record.store, moment.node), moment.node.state.gone
    choices = (last.who if last else None, move.next, *moment.names)
    return next((who for who in choices if who and who != move.who and who not in gone), None)
