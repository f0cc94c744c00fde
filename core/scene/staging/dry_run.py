"""Predicts where a character's steps end, by running only the compiler's first pass. No frame is made."""

import math
from collections.abc import Sequence
from dataclasses import replace

from core.motion.making_way import scheduled
from core.motion.passes import Actor
from core.motion.timing import once_done
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.verbs.postures.seat_fit import seen_as
from core.program.moods import NEUTRAL
from core.program.planning.planner import plan
from core.program.planning.sentence import Sentence, Step
from core.program.planning.step_builder import Outcome
from core.program.problems import BadProgram
from core.world.world import World


class DryRun:
    def __init__(self, world: World, who: str) -> None:
        self._world, self._who = world, who
        self._known: dict[str, Outcome | str] = {}

    def __call__(self, steps: Sequence[Step]) -> Outcome | str:
        """Or why they can't be done."""
        if (key := repr([(step.verb, step.args) for step in steps])) not in self._known:
            self._known[key] = self._outcome(steps)
        return self._known[key]

    def _outcome(self, steps: Sequence[Step]) -> Outcome | str:
        try:
            sheet = _scheduled(self._world, self._who, steps)
        except BadProgram as bad:
            return bad.problems[0].message.removeprefix(f"{steps[-1].verb}: ").rstrip(".")
        (x, y, heading), posture = sheet.footwork.station.tolist(), seen_as(sheet.footwork)
        holding, moved = (
            tuple(sheet.scenery.holding.items()),
            tuple(each.thing for each in sheet.scenery.handovers),
        )
        scenery, outcome = (
            sheet.scenery,
            Outcome((x, y), math.degrees(heading), posture, holding, sheet.footwork.free_at, moved),
        )
        windows = (each for each in scenery.world.set.things if each.kind == "window")
        return replace(
            outcome,
            inside=tuple((name, kept.by) for name, kept in scenery.kept.items() if not kept.pose),
            curtained=tuple(each.name for each in windows if scenery.fitting(each).last > 0.5),
            is_on_a_seat=sheet.footwork.perch is not None,
        )


def world_after(world: World, who: str, sentence: Sentence) -> World:
    """Roughly. Steps that can't be done leave it as it is."""
    try:
        return once_done(world, _scheduled(world, who, sentence.steps))
    except BadProgram:
        return world


def _scheduled(world: World, who: str, steps: Sequence[Step]) -> GoalTracks:
    program = plan(Sentence(tuple(steps)))
    return scheduled(lambda: Actor(program, who, world, dict(NEUTRAL)).sheet)[0]
