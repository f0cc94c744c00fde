"""Where people stand, and how a move's actions become a sentence in the mover's own frame."""

import math
from collections.abc import Mapping
from dataclasses import replace

from core.body.body import Body
from core.errors import BadInput, unknown
from core.motion.world import Presence, World
from core.program import actions
from core.program.blocking import Blocking, Other, Surroundings
from core.program.floor import Spot, along, bearing, distance, wrapped
from core.program.phrases import read_into
from core.program.sentence import Sentence, Step
from core.scene.move import Action, Move
from grammars.vocabulary import ACTIONS, VERBS

APART_M = 1.4
CHEAT_DEG = 22
"""Actors who talk face a little towards the audience, so that it sees more than two profiles."""
FACING_DEG = 30
"""A speaker turns to an addressee who is further off than this."""
ARC_DEG = 165
"""A large cast opens on a little under a half circle, with the gap towards the front."""
WIDEST_ARC_STEP_DEG = 75
WINGS_M, SMALLEST_STAGE_M = 0.8, 2.2
"""How far beyond the opening places people may wander, and the least radius that this gives."""
OUT_OF_TOUCH_M = 3.0
"""A speaker further than this from everyone comes back to talk."""
REJOIN_M = 1.8
CENTRE: Spot = (0.0, 0.0)


def opening_world(bodies: Mapping[str, Body]) -> World:
    """Everyone in cast order from the audience's left, each 1.4 m from the next. The front is −Y."""
    places = _opening_places(len(bodies))
    people = zip(bodies.items(), places, strict=True)
    return World({who: Presence(body, place, math.radians(turn)) for (who, body), (place, turn) in people})


def with_newcomer(world: World, who: str, body: Body) -> World:
    """The world with one more person, at the edge of the group and facing it. Nobody else moves."""
    others = [_other("", each, Presence(body)) for name, each in world.people.items() if name != who]
    if not others:
        return world.with_person(who, Presence(body))
    taken = [spot for other in others for spot in (other.place, *other.covers)]
    middle = (sum(x for x, _ in taken) / len(taken), sum(y for _, y in taken) / len(taken))
    ring = [along(spot, degrees, APART_M) for spot in taken for degrees in range(0, 360, 15)]
    free = [spot for spot in ring if all(distance(spot, each) > APART_M - 0.01 for each in taken)]

    def cost(spot: Spot) -> float:
        hides_someone = any(abs(spot[0] - x) < 0.6 for x, _ in taken)
        return distance(spot, middle) + 2 * max(middle[1] - spot[1], 0) + hides_someone

    place = min(free, key=cost)
    return world.with_person(who, Presence(body, place, math.radians(_cheated(bearing(place, middle)))))


def stage(move: Move, world: World, names: Mapping[str, str]) -> Sentence:
    """What the mover does, from where everyone now stands. `names` gives each character's name by id."""
    me = world.people[move.who]
    plan = Blocking(me.body.height, me.posture, _surroundings(move, world, names))
    trial = replace(plan, steps=[], unsupported=[], moods={})
    _perform(trial, move.actions)
    if not _reorients(move.actions, trial.steps):
        _address(plan, is_speaking=bool(move.line))
    _perform(plan, move.actions)
    if not plan.steps:
        actions.act(plan, "wait")
    return plan.sentence()


def _opening_places(count: int) -> list[tuple[Spot, float]]:
    if count <= 1:
        return [(CENTRE, 0.0)] * count
    if count == 2:
        return [((-APART_M / 2, 0.0), _cheated(90)), ((APART_M / 2, 0.0), _cheated(-90))]
    step = min(ARC_DEG / (count - 1), WIDEST_ARC_STEP_DEG)
    radius = APART_M / 2 / math.sin(math.radians(step / 2))
    spots = [along(CENTRE, 180 - step * (index - (count - 1) / 2), radius) for index in range(count)]
    depth = (max(y for _, y in spots) + spots[0][1]) / 2
    # Each faces the arc's centre, and those at its ends open a little to the front.
    turns = [bearing(spot, CENTRE) for spot in spots]
    return [((x, y - depth), max(min(turn, 75), -75)) for (x, y), turn in zip(spots, turns, strict=True)]


def _cheated(degrees: float) -> float:
    return degrees - max(min(degrees, CHEAT_DEG), -CHEAT_DEG)


def _other(name: str, them: Presence, viewer: Presence) -> Other:
    covered = []
    if them.posture != "stand" and them.tail is not None:
        covered = [them.tail.posed.place(bone)[-1] for bone in ("head", "foot.L", "foot.R")]
    points = them.to_world((0, 0, 0)), them.eyes, *covered
    place, eyes, *covers = (viewer.to_own(each).tolist() for each in points)
    return Other(name, (place[0], place[1]), (eyes[0], eyes[1], eyes[2]), tuple((x, y) for x, y, _ in covers))


def _surroundings(move: Move, world: World, names: Mapping[str, str]) -> Surroundings:
    me = world.people[move.who]
    others = {
        who: _other(names.get(who, ""), them, me) for who, them in world.people.items() if who != move.who
    }
    x, y, _ = me.to_own([*CENTRE, 0]).tolist()
    widest = max(distance(spot, CENTRE) for spot, _ in _opening_places(len(world.people)))
    radius = max(widest + WINGS_M, SMALLEST_STAGE_M)
    return Surroundings(
        others, move.to, (x, y), radius, wrapped(-math.degrees(me.heading)), names.get(move.who, "")
    )


def _reorients(chosen: tuple[Action, ...], steps: list[Step]) -> bool:
    """Whether the move opens by turning or walking, which would undo a turn to the addressee."""
    if chosen and chosen[0].kind in actions.REORIENTING:
        return True
    first = next((step.verb for step in steps if step.verb not in ("express", "stand")), "")
    return first in ("turn", "walk_to", "run_to")


def _address(plan: Blocking, is_speaking: bool) -> None:
    other = actions.addressee(plan)
    if other is None:
        return
    nearest = min(distance(plan.place, each.place) for each in plan.others.values())
    if plan.posture == "stand" and is_speaking and nearest > OUT_OF_TOUCH_M:
        actions.approach(plan, other, short_m=REJOIN_M)
    if abs(plan.off(other.place)) <= FACING_DEG:
        return
    if plan.posture == "stand":
        plan.turn(_opened(plan, other))
    else:
        plan.look(other.eyes)


def _opened(plan: Blocking, other: Other) -> float:
    """The turn to someone, less a cheat towards the front that still leaves a turn worth making."""
    off = plan.off(other.place)
    to_front = wrapped(plan.scene.front_deg - bearing(plan.place, other.place)) if plan.scene else 0
    return wrapped(off + max(min(to_front, CHEAT_DEG / 2), -CHEAT_DEG / 2))


def _perform(plan: Blocking, chosen: tuple[Action, ...]) -> None:
    for action in chosen:
        before = len(plan.steps)
        if action.kind is None:
            read_into(plan, action.text)
        elif action.kind not in ACTIONS:
            raise BadInput(unknown("action", action.kind, ACTIONS))
        else:
            if action.kind == "stand" and plan.posture != "stand":
                plan.take_posture("stand")
                _address(plan, is_speaking=False)
            else:
                actions.act(plan, action.kind, plan.others.get(action.target or ""))
            _overlap(plan.steps, before)


def _overlap(steps: list[Step], index: int) -> None:
    """A face or a look goes with its neighbour: nobody finishes smiling before they start to wave."""
    if not 0 < index < len(steps):
        return
    earlier, later = steps[index - 1].verb, steps[index].verb
    with_face = "express" in (earlier, later)
    with_look = "look_at" in (earlier, later) and not VERBS[earlier].legs and not VERBS[later].legs
    if earlier != later and (with_face or with_look) and not (steps[index - 1].together and not with_face):
        steps[index] = replace(steps[index], together=True)
