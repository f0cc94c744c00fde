"""Mends a take that fails the checks, by changing how its steps are done and leaving none of them out."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from core.checks.report import Finding, Report, nearest_its_limit
from core.program.planning.planner import safe_plan
from core.program.planning.sentence import Sentence, Step
from core.program.variants import VARIANTS
from core.scene.pipeline.perform import Moment
from core.scene.record.take import Part, Take
from core.scene.staging.dry_run import DryRun, world_after
from core.world.performance import Performance, Span
from core.world.props import can
from core.world.world import Presence, World
from grammars.vocabulary import FLOOR_DIRECTIONS, VERBS

MOST_TRIES, MOST_S = 10, 100
"""The search ends after so many takes, or so many seconds of them."""
WORTH_KEEPING = 0.8
"""A remedy is kept, and others are added to it, if it leaves less than this share of what was wrong."""
SETTLING_S, EARLY_S = 0.5, 2.5
"""A rest of the first may cure what fails within the second."""
ARRIVING_S = 2.0
"""Of those who go in turn, the next sets off this long before the last is done."""
ASIDE_M, WAYS_TRIED, GAINED_M = 0.6, 2, 0.1


def mended(moment: Moment, take: Take) -> Take | None:
    """A planner's take of the same steps that passes, if one is found. The worst finding is treated first."""
    (failed, performance), tried = moment.perform(take), list[tuple[str, int, str]]()
    while performance and not failed.report.ok:
        fault = _Fault(moment, take, performance, nearest_its_limit(failed.report.failed.values()))
        for key, remedy in fault.remedies():
            if key in tried:
                continue
            if len(tried) == MOST_TRIES or len(tried) * performance.seconds > MOST_S:
                return None
            tried.append(key)
            other = moment.planned(remedy, None, take.body_attempt)
            result, shown = moment.perform(other)
            if shown and _excess(result.report) < WORTH_KEEPING * _excess(failed.report):
                take, failed, performance = other, result, shown
                break
        else:
            return None
    return take if failed.report.ok else None


def _excess(report: Report) -> float:
    return sum(each.error - 1 for each in report.failed.values())


@dataclass(frozen=True)
class _Fault:
    moment: Moment
    take: Take
    performance: Performance
    finding: Finding

    def remedies(self) -> Iterator[tuple[tuple[str, int, str], Take]]:
        """The likeliest first, each with a key: whose it is, for which step from the end, and what."""
        take, who = self.take, self._bearer() or self.finding.who or self.take.who
        sentences = {take.who: take.sentence, **{each.who: each.sentence for each in take.others}}
        if who not in sentences and (stilled := self._stilled([who])):
            yield (who, 0, "still"), stilled
        if found := self._making_room(sentences):
            yield (found[0], 0, "room"), found[1]
        if in_turn := self._in_turn():
            yield ("", 0, "in turn"), in_turn
        for each in dict.fromkeys([who, take.who]):
            if each in sentences and (steps := sentences[each].steps):
                at = self._under_way(each, steps)
                for what, changed in self._other_ways(each, steps, at):
                    yield (each, len(steps) - at, what), self._with_steps(each, changed)
        people = self.moment.world.people
        if stilled := self._stilled([each for each in people if each not in sentences]):
            yield ("", 0, "still"), stilled

    def _bearer(self) -> str | None:
        """Of a thing that goes into something. The finding may be put down to anyone who is near it."""
        world = self.moment.world
        for who, person in world.people.items():
            things = filter(None, map(world.set.thing, person.holding.values()))
            if any(self.finding.detail.startswith(f"{each.words} into ") for each in things):
                return who
        return None

    def _under_way(self, who: str, steps: tuple[Step, ...]) -> int:
        """The index of the step that was moving their body at the failing frame, or that last did."""
        spans = self.performance.spans if who == self.take.who else self.performance.others[who]
        frame = self.finding.frame
        begun = [
            (bool(VERBS[span.verb].parts) and frame <= span.end, VERBS[span.verb].legs, span.start, index)
            for index, span in enumerate(spans[: len(steps)])
            if span.start <= frame and span.verb != "express"
        ]
        return max(begun)[-1] if begun else 0

    def _other_ways(self, who: str, steps: tuple[Step, ...], at: int) -> Iterator[tuple[str, list[Step]]]:
        step, early = steps[at], self.finding.frame - self.performance.carried.get(who, 0)
        first = max(index for index in range(at + 1) if index == 0 or not steps[index].together)

        def after(extra: Step, index: int = first) -> tuple[str, list[Step]]:
            later = replace(steps[index], together=False), *steps[index + 1 :]
            return extra.english, [*steps[:index], extra, *later]

        if early < EARLY_S * self.moment.fps:
            # Arms that the last move left in the way are at rest after a moment.
            yield after(Step("idle", {}, "waits", seconds=SETTLING_S), 0)
        world = world_after(self.moment.world, who, Sentence(steps[:first]))
        me, meets = world.people[who], ("person" in VERBS[each.verb].needs for each in steps)
        meeting = next((index for index, is_met in enumerate(meets) if is_met and index >= first), None)
        if me.posture != "stand" and meeting is not None:
            yield after(Step("stand", {}, "stands up"), meeting)
        is_errand = step.needs_a_world and VERBS[step.verb].legs
        for number in range(1, len(VARIANTS) if is_errand else 1 + VERBS[step.verb].travels):
            yield f"variant {number}", [*steps[:at], replace(step, variant=number), *steps[at + 1 :]]
        if me.posture == "stand" and me.present and not is_errand and self.finding.unit == "cm":
            yield from map(after, _steps_clear(world, who))
        named = {value for each in steps[first:] for value in each.args.values() if isinstance(value, str)}
        for name in dict.fromkeys(me.holding.values()):
            if (thing := world.set.thing(name)) and name not in named and me.present:
                if can(thing, "pocket") and not can(thing, "smoke"):
                    yield after(Step("pocket", {"target": name}, f"pockets {thing.words}"))
                elif step.verb != "exit" and VERBS[step.verb].parts:
                    yield after(Step("put_down", {"target": name}, f"puts down {thing.words}"))
        if is_errand and me.posture == "stand" and me.present:
            yield from map(after, _steps_clear(world, who)[:1])

    def _with_steps(self, who: str, steps: list[Step]) -> Take:
        def changed(sentence: Sentence) -> Sentence:
            return replace(sentence, steps=tuple(steps))

        if who == (take := self.take).who:
            return replace(take, sentence=changed(take.sentence))
        others = (
            replace(each, sentence=changed(each.sentence)) if each.who == who else each
            for each in take.others
        )
        return replace(take, others=tuple(others))

    def _in_turn(self) -> Take | None:
        """Each finds their way by where those before them end up, so two who go at once can cross."""
        performance, parts = self.performance, list[Part]()

        def going_s(spans: tuple[Span, ...]) -> float:
            legs = [each for each in spans if VERBS[each.verb].legs]
            frames = max(each.end for each in legs) - min(each.start for each in legs) if legs else 0
            return max(frames / performance.fps - ARRIVING_S, 0)

        wait_s = going_s(performance.spans)
        for part in self.take.others:
            own_s, steps = going_s(performance.others[part.who]), part.sentence.steps
            if own_s and wait_s:
                steps = (Step("idle", {}, "waits", seconds=round(wait_s, 1)), *steps)
            parts.append(replace(part, sentence=replace(part.sentence, steps=steps)))
            wait_s += own_s
        return replace(self.take, others=tuple(parts)) if tuple(parts) != self.take.others else None

    def _making_room(self, acting: Collection[str]) -> tuple[str, Take] | None:
        """A bystander who is brushed against steps away from everywhere that those who act will be."""
        moment, take, finding = self.moment, self.take, self.finding
        met = {
            who for goal in self.performance.goals for who in (goal.who, goal.other) if _meets_someone(take)
        }
        people = moment.world.people
        involved = [who for who, each in people.items() if f"{each.name}'s " in finding.detail]
        for who in (*involved, finding.who or take.who) if involved else ():
            if who in acting or who in met or people[who].posture != "stand":
                continue
            paths = np.concatenate(
                [self.performance.clips[each].posed.place("root")[:, :2] for each in acting]
            )
            if step := _step_away(moment.world, who, paths):
                part = Part(who, (), Sentence((step,)), safe_plan(fps=moment.fps, seed=take.seed))
                return who, replace(take, others=(*take.others, part))
        return None

    def _stilled(self, bystanders: list[str]) -> Take | None:
        """As they listen, people gesture, shift and turn round, and can stray into what is near."""
        moment, take = self.moment, self.take
        met = {who for goal in self.performance.goals for who in (goal.who, goal.other)}
        seconds = min(self.finding.frame / moment.fps + SETTLING_S, self.performance.seconds)
        still = Sentence((Step("idle", {"still": True}, "keeps still", seconds=seconds),))
        parts = [
            Part(who, (), still, safe_plan(fps=moment.fps, seed=take.seed))
            for who in bystanders
            if moment.world.people[who].present and not (who in met and _meets_someone(take))
        ]
        return replace(take, others=(*take.others, *parts)) if parts else None


def _meets_someone(take: Take) -> bool:
    return any("person" in VERBS[step.verb].needs for step in take.sentence.steps)


def _step_away(world: World, who: str, spots: np.ndarray) -> Step | None:
    """The one that can be made which ends furthest from these spots [N, 2], if that is further than now."""
    me, foresee = world.people[who], DryRun(world, who)

    def gap(metres: float, degrees: float = 0) -> float:
        return float(np.hypot(*(spots - _stepped(me, metres, degrees)).T).min())

    tried = sorted(
        product(FLOOR_DIRECTIONS, (ASIDE_M, ASIDE_M / 2)),
        key=lambda each: -gap(each[1], FLOOR_DIRECTIONS[each[0]]),
    )
    steps = (
        _step(way, metres) for way, metres in tried if gap(metres, FLOOR_DIRECTIONS[way]) > gap(0) + GAINED_M
    )
    return next((each for each in steps if not isinstance(foresee([each]), str)), None)


def _stepped(me: Presence, metres: float, degrees: float) -> np.ndarray:
    angle = math.radians(degrees)
    return me.to_world([metres * math.sin(angle), -metres * math.cos(angle), 0])[:2]


def _step(way: str, metres: float) -> Step:
    says, args = VERBS["step"].english.says if VERBS["step"].english else "", {"dir": way, "distance": metres}
    return Step("step", args, says.format(**args))


def _steps_clear(world: World, who: str) -> list[Step]:
    """To where there is more room than they have, the roomiest first."""
    me, others = (
        world.people[who],
        [each for key, each in world.people.items() if key != who and each.present],
    )

    def room(metres: float, degrees: float = 0) -> float:
        spot = _stepped(me, metres, degrees)
        gaps = (math.dist(spot, each.place) - ASIDE_M for each in others)
        return min([float(world.solids.clearance(spot)), *gaps])

    rooms = {way: room(ASIDE_M, degrees) for way, degrees in FLOOR_DIRECTIONS.items()}
    ways = sorted((way for way in rooms if rooms[way] > room(0)), key=rooms.__getitem__, reverse=True)
    steps, foresee = (_step(way, ASIDE_M) for way in ways), DryRun(world, who)
    # There is room beyond a wall too.
    return [each for each in steps if not isinstance(foresee([each]), str)][:WAYS_TRIED]
