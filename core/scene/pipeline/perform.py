"""Compiles and checks a move whose words and actions are decided. Nothing here uses a model or saves."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from core.body.build import build_body
from core.checks.checker import rehearse
from core.checks.report import Report
from core.motion.dual import dual_handoffs
from core.program.planning.planner import plan
from core.program.planning.sentence import Sentence
from core.program.planning.tightening import tightened
from core.program.problems import BadProgram, Problem
from core.program.schema import Program
from core.program.syntax.completion import restyled
from core.program.syntax.parse import read_program
from core.scene.record.cast import Character, with_present_names
from core.scene.record.node import Node
from core.scene.record.store import Store
from core.scene.record.take import Part, Take
from core.scene.staging.others import stage_all
from core.scene.staging.placing import Position, opened, rearranged, reshaped, waiting_outside
from core.world.move import AFTER_THE_LINE, Move
from core.world.performance import Performance
from core.world.speech import Speech
from core.world.things import Set
from core.world.world import World
from core.world.worn import matched

Performed = tuple[Take, Performance | None]
AFTER_A_CUT_S = 0.6
"""The first line waits this much longer, so that the new place is seen before it."""


def with_cast(
    world: World | None, cast: tuple[Character, ...], stage: Set, positions: Mapping[str, Position]
) -> World:
    """The World in this set, with these people as they now look. With none, a scene's first."""
    bodies = {each.id: build_body(each.look) for each in cast}
    for who in bodies.keys() & positions.keys():
        stage = matched(stage, bodies[who].look, positions[who].wearing)
    world = opened(bodies, stage, positions) if world is None else rearranged(world, stage)
    for each in cast:
        who, body = each.id, bodies[each.id]
        if who not in world.people:
            world = waiting_outside(world, who, body)
        elif world.people[who].body.look.frame != body.look.frame:
            world = reshaped(world, who, body)
        was = world.people[who]
        tail = None if was.tail is None else replace(was.tail, body=body)
        world = world.with_person(who, replace(was, body=body, tail=tail, name=each.name, energy=each.energy))
    return world


@dataclass(frozen=True)
class Moment:
    """A point in the record at which a move can be made."""

    node: Node
    world: World
    cast: tuple[Character, ...]
    fps: int
    early: tuple[Performance, World] | None = None
    """The last move and its handoff's world, if a move may begin before `world`, in which that one ends."""
    last: Performance | None = None
    """The last move, if the set and everyone's looks are still the same."""
    cut: Node | None = None
    """The cut, if a move that is made here is the first after one."""
    _latest: list[tuple[Take, Performed]] = field(default_factory=list, init=False, compare=False, repr=False)
    """The take that was last performed. The fallbacks ask again for one that their caller has just tried."""

    @classmethod
    def after(cls, store: Store, node: Node) -> "Moment":
        last = None if node.state.last_move is None else store.performance(node.state.last_move)
        return cls.following(last, store, node, store.cast(node))

    @classmethod
    def following(
        cls, last: Performance | None, store: Store, node: Node, cast: tuple[Character, ...]
    ) -> "Moment":
        """Its bodies are today's and not the stored ones, which may lack what a later compiler measures."""
        floor, fps = store.floor(node), store.settings().fps
        if node.state.cut:
            now_s = last.end.time_s if last else 0.0
            world = replace(with_cast(None, cast, *floor), time_s=now_s, began_s=now_s)
            return cls(node, world, cast, fps, cut=store.node(node.state.cut))
        world = with_cast(last.end if last else None, cast, *floor)
        if last and world.set == last.end.set:
            looks = ((each.body.look, world.people[who].body.look) for who, each in last.end.people.items())
            if all(was == now for was, now in looks):
                early = (last, with_cast(last.handoff.world, cast, *floor)) if last.handoff else None
                return cls(node, world, cast, fps, early, last)
        return cls(node, world, cast, fps)

    @property
    def names(self) -> Mapping[str, str]:
        return {each.id: each.name for each in self.cast}

    def character(self, who: str) -> Character:
        return next(each for each in self.cast if each.id == who)

    def staged(self, take: Take) -> Take:
        """The take moved here, with its sentence worked out from where everyone stands."""
        to, next_ = (who if who in self.world.people else None for who in (take.move.to, take.move.next))
        actions = tuple(
            replace(each, text=with_present_names(each.text, self.cast))
            for each in take.move.actions
            if each.target in (None, *self.world.people)
        )
        if take.move.dual:
            # A line that waited for an action would miss the other.
            actions = tuple(each if each.at == AFTER_THE_LINE else replace(each, at=None) for each in actions)
        move = replace(take.move, to=to, next=next_, actions=actions)
        sentence, parts = stage_all(move, self.world, self.names)
        others = tuple(
            Part(part.who, tuple(each.text for each in part.actions), theirs, Program())
            for part, theirs in parts
        )
        move = replace(move, delivery=sentence.delivery)
        take = replace(take, place=self.node.place, move=move, sentence=sentence, others=others)
        return self._with_others(take, take.body_attempt)

    def _with_others(self, take: Take, attempt: int) -> Take:
        """They act in the mood that the line stirs in them."""

        def planned(part: Part) -> Part:
            moods = take.stirred.get(part.who)
            program = plan(tightened(part.sentence), moods, fps=self.fps, seed=take.seed, attempt=attempt)
            return replace(part, program=program)

        return replace(take, others=tuple(map(planned, take.others)))

    def planned(self, take: Take, moods: Mapping[str, float] | None, attempt: int) -> Take:
        """The take with the planner's beats: `guided` by the moods, if there are any."""
        take = replace(take, program=self._plan(take, moods, attempt), body_attempt=attempt, text=None)
        return replace(self._with_others(take, attempt), program_by="guided" if moods else "planner")

    def sketched(self, take: Take, written: Sentence) -> Take:
        """The take with the animator's beats, in the model's mood."""
        program = self._plan(replace(take, sentence=written), take.moods, take.body_attempt)
        return replace(take, program=program, program_by="model", text=None)

    def _plan(self, take: Take, moods: Mapping[str, float] | None, attempt: int) -> Program:
        speech_s = self._speech(take.move).end_s
        if (
            speech_s
            and self.early
            and not take.move.dual
            and (handoff := self.early[0].handoff)
            and not take.sentence.places_the_line
        ):
            # Someone who is still busy starts their line before their beats.
            speech_s = max(speech_s - handoff.busy.get(take.who, 0) / self.fps, 1 / self.fps)
        sentence = tightened(take.sentence)
        return plan(sentence, moods, fps=self.fps, seed=take.seed, attempt=attempt, speech_s=speech_s)

    def _speech(self, move: Move) -> Speech:
        return move.speech().later(AFTER_A_CUT_S) if self.cut else move.speech()

    def _starts(self, move: Move) -> Iterator[tuple[Performance | None, World]]:
        """Where a move may begin, the earliest first: the move that it overlaps, and the world there."""
        if self.last and move.dual and move.line:
            for handoff in dual_handoffs(self.last, move.who):
                world = with_cast(handoff.world, self.cast, self.world.set, {})
                yield replace(self.last, handoff=handoff), world
        # Nobody cuts themselves off.
        if self.early and not (
            (last := self.early[0]).who == move.who and last.speech and last.speech.is_cut_off
        ):
            yield self.early
        yield None, self.world

    def perform(self, take: Take) -> Performed:
        """From the last move's handoff if it passes the checks from there, or else from that move's end."""
        performed = next((known for asked, known in self._latest if asked is take), None) or self._perform(
            take
        )
        self._latest[:] = [(take, performed)]
        return performed

    def _perform(self, take: Take) -> Performed:
        take = replace(take, start_s=self.world.time_s, speech_s=())
        if take.program is None:
            return take, None
        if (fps := take.program.clip.fps) != self.fps:
            problem = Problem("clip.fps", f"this scene runs at {self.fps} frames a second, not {fps}")
            return replace(take, report=Report(fps=self.fps, errors=(problem,))), None
        speech = self._speech(take.move) if take.move.line else None
        others = {each.who: each.program for each in take.others}
        for before, world in self._starts(take.move):
            performance, report = rehearse(
                take.program,
                take.who,
                world,
                speech,
                take.move.to,
                others=others,
                stirred=take.stirred,
                before=before,
                unseen=take.move.unseen,
            )
            if report.ok:
                break
        if performance and self.cut:
            performance = replace(performance, transition=self.cut.floor["transition"], heading=self.cut.text)
        if performance and take.move.dual and not performance.alongside:
            report = replace(
                report, warnings=(*report.warnings, "There is no line that it can be said along with.")
            )
        said, start_s = performance.speech if performance else None, world.time_s
        speech_s = (start_s + said.start_s, start_s + said.end_s) if said and said.words else ()
        return replace(take, report=report, start_s=start_s, speech_s=speech_s), performance

    def read(self, take: Take, text: str) -> Take:
        """The take with this program. If it can't be read, the take has no program, and its errors."""
        take = replace(take, program=None, text=text, start_s=self.world.time_s, speech_s=())
        try:
            program = read_program(text)
        except BadProgram as bad:
            return replace(take, report=Report(fps=self.fps, errors=bad.problems))
        return replace(take, program=program)

    def edited(self, take: Take, text: str) -> Performed:
        """The take with the director's own program, whether or not that can be read."""
        edit = self.read(replace(take, made="edited", origin=take.id, program_by="user"), text)
        if take.program and edit.program:
            edit = replace(edit, program=restyled(take.program, edit.program))
        return self.perform(edit)
