"""Chooses opening positions, and converts a move's actions to a `Sentence` in the mover's coordinates."""

import math
from collections.abc import Mapping
from dataclasses import replace
from itertools import product
from typing import Literal

import numpy as np

from core.base.errors import BadInput, unknown
from core.body.body import Body
from core.body.look import Look
from core.motion.capture.library import best_match
from core.program.english.parse import read_into
from core.program.planning import actions, named_targets
from core.program.planning.floor import Spot, along, bearing, distance, wrapped
from core.program.planning.sentence import Sentence, Step
from core.program.planning.step_builder import Named, Note, Other, StepBuilder, Surroundings, say_in_words
from core.scene.staging.dry_run import DryRun
from core.scene.staging.line_order import insert_say, is_done_first, spoken_during, stretches
from core.scene.staging.seat_choice import sit_by_it
from core.world.move import Action, Move
from core.world.solids import has_room, is_before_a_door, solids_of
from core.world.speech import estimate_speech
from core.world.things import Set
from core.world.world import LONE, Presence, World
from grammars.vocabulary import ACTIONS, ALL_ACTIONS, SET_ACTIONS, VERBS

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
OPENING_ROOM_M, STOPPING_ROOM_M = 0.6, 0.45
"""From the furniture."""
AVERTED_S = 1.5
"""The eyes of someone who does not look stay away for this long after their line."""
LONGEST_MOTION_S = 50
"""A longer one would leave no room in a move."""
USED_ANYWHERE = ("drink", "eat", "smoke", "read", "phone", "play")
_NEARBY = np.array(sorted(product(np.arange(-20, 21) / 5, repeat=2), key=lambda each: math.hypot(*each)))
JUST_INSIDE = named_targets.JUST_INSIDE


def opening_world(
    bodies: Mapping[str, Body], stage: Set | None = None, fixed: Mapping[str, Spot] | None = None
) -> World:
    """Everyone in cast order from the audience's left, each 1.4 m from the next. The front is −Y.

    Whoever would be in the furniture, before a door or on another's `fixed` place stands as near as can be.
    """
    stage, fixed, people = stage or Set(), fixed or {}, {}
    solids, taken = solids_of(stage), list(fixed.values())
    for (who, body), (place, turn) in zip(bodies.items(), _opening_places(len(bodies)), strict=True):
        if who not in fixed and (stage.things or stage.room or fixed):
            spots = place + _NEARBY
            free = has_room(stage, solids, spots, OPENING_ROOM_M) & ~is_before_a_door(stage, spots)
            for other in taken:
                free &= np.hypot(*(spots - other).T) >= actions.ELBOW_ROOM_M
            taken.append(place := tuple(spots[free.argmax()].tolist()))
        people[who] = Presence(body, place, math.radians(turn))
    return World(people, set=stage)


def stage(move: Move, world: World, names: Mapping[str, str]) -> Sentence:
    """What the mover does, from where everyone now stands. `names` gives each character's name by id."""
    me = world.people[move.who]
    plan = start_of(move, world, names)
    if move.who == LONE:
        _perform_in_order(plan, move, me)
        return plan.sentence()
    if move.unseen and not (me.present and move.unseen == "off"):
        return _unseen(plan, move, me)
    if not me.present and (from_outside := _knocks(move, plan, me)):
        _perform(plan, from_outside, me)
        move = replace(move, actions=move.actions[len(from_outside) :])
        if not (move.line or move.actions):
            return plan.sentence()
    is_in = me.present or any(step.verb == "enter" for step in plan.steps)
    if not is_in and (why := _enter(plan, move, me)):
        plan.notes.append(Note(f"comes in: {why}"))
    opening = tuple(stretches(move)[0][0])
    _perform(trial := plan.copy(), opening, me)
    if "turn" not in trial.denied and not _reorients(opening, trial.steps[len(plan.steps) :]):
        _address(plan, may_rejoin=bool(move.line) and move.asides is None)
    addressed = len(plan.steps)
    _perform_in_order(plan, move, me)
    _join_to_address(plan.steps, addressed)
    if "look" in plan.denied and plan.others:
        _avert_eyes(plan, estimate_speech(move.line, (), plan.delivery).end_s)
    if not plan.steps:
        plan.add(*(("say", say_in_words(None)) if move.line else ("idle", "waits")))
    return plan.sentence()


def _enter(plan: StepBuilder, move: Move, me: Presence) -> str:
    """As the move's actions say, or else up to the others. Or else says why they can't."""
    _perform(read := replace(plan.copy(), foresee=None), move.actions, me)
    if step := next((each for each in read.steps if each.verb == "enter" and each.args), None):
        return named_targets.attempt(plan, "enter", step.english, **step.args)
    return named_targets.act(plan, "enter")


def _unseen(plan: StepBuilder, move: Move, me: Presence) -> Sentence:
    """With no entrance and no turn to anyone. Outside, they can be heard, but do nothing else in the set."""
    trial, possible = plan.copy(), list[Action]()
    for action in move.actions:
        _perform(after := trial.copy(), (action,), me)
        verbs = [step.verb for step in after.steps]
        is_placed = any(
            VERBS[verb].legs or VERBS[verb].needs for verb in verbs if verb not in ("knock", "sound")
        )
        if me.present or "enter" in verbs or not is_placed:
            trial, possible = after, [*possible, action]
        else:
            plan.notes.append(Note(f"{action.english({})}: they are outside, and stay there"))
    _perform_in_order(plan, replace(move, actions=tuple(possible)), me)
    if not plan.steps:
        plan.add(*(("say", say_in_words(None)) if move.line else ("idle", "waits")))
    return plan.sentence()


def _knocks(move: Move, plan: StepBuilder, me: Presence) -> tuple[Action, ...]:
    """The first action of someone who is outside, if it is done at the door, before they come in."""
    _perform(trial := plan.copy(), move.actions[:1], me)
    verbs = [step.verb for step in trial.steps if step.verb != "express"]
    is_at_the_door = {*verbs} in ({"knock"}, {"sound"}) or (
        verbs[:1] in (["knock"], ["open"]) and "enter" in verbs
    )
    return move.actions[:1] if is_at_the_door else ()


def start_of(move: Move, world: World, names: Mapping[str, str]) -> StepBuilder:
    """With no steps yet. A lone figure has no stage to keep to, and nobody to turn to."""
    me = world.people[move.who]
    plan = StepBuilder(me.body.height, me.posture, find_motion=motion_for, has_line=bool(move.line))
    plan.delivery = move.delivery if move.line else None
    if move.who != LONE:
        plan.scene, plan.foresee = _surroundings(move, world, names), DryRun(world, move.who)
    return plan


def as_asked(move: Move, world: World, names: Mapping[str, str]) -> Sentence:
    """The move's own actions, without the entrance, the turns and the wait that `stage` adds."""
    plan = start_of(replace(move, line=""), world, names)
    _perform(plan, move.actions, world.people[move.who])
    return plan.sentence()


def pronoun_of(look: Look) -> str:
    return "she" if look.proportions.gender > 0.5 else "he"


def motion_for(words: str) -> str | None:
    found = best_match(words)
    return found.name if found and found.seconds <= LONGEST_MOTION_S else None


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
        who: replace(
            _other(names.get(who, ""), them, me), id=_called(world, who), is_standing=them.posture == "stand"
        )
        for who, them in world.people.items()
        if who != move.who and them.present
    }
    places = [
        (each.name, each.kind, each.role, world.things.get(each.name, each.position))
        for each in world.set.things
    ]
    marks = [(name, "mark", "mark", spot) for name, spot in world.set.marks.items()]
    whose: dict[str, Literal["mine", "theirs"]] = {
        name: "mine" if who == move.who else "theirs"
        for who, each in world.people.items()
        for name in each.belongings
    }
    worn = {name for each in world.people.values() for name in each.wearing}
    things = tuple(
        Named(
            name,
            kind,
            role,
            tuple(me.to_own([*at[:2], 0])[:2].tolist()),
            whose.get(name, "free"),
            name in worn,
        )
        for name, kind, role, at in (*places, *marks)
    )
    solids = world.solids

    def is_clear(spot: Spot) -> bool:
        return bool(has_room(world.set, solids, me.to_world([*spot, 0])[:2], STOPPING_ROOM_M))

    x, y, _ = me.to_own([*CENTRE, 0]).tolist()
    widest = max(distance(spot, CENTRE) for spot, _ in _opening_places(len(world.people)))
    radius = max(widest + WINGS_M, SMALLEST_STAGE_M)
    return Surroundings(
        others,
        move.to,
        (x, y),
        radius,
        wrapped(-math.degrees(me.heading)),
        names.get(move.who, ""),
        things,
        is_clear,
        world.time_s == world.began_s and me.present,
        pronoun_of(me.body.look),
        not me.present,
        world.set.room is None and bool(world.set.of("door")),
        absent=tuple(names.get(who, "") for who, each in world.people.items() if not each.present),
    )


def _called(world: World, who: str) -> str:
    return world.people[who].name or who


def _reorients(chosen: tuple[Action, ...], steps: list[Step]) -> bool:
    """Whether the move opens by turning or walking, which would undo a turn to the addressee."""
    if chosen and (action := ALL_ACTIONS.get(chosen[0].kind or "")) and action.reorients:
        return True
    first = next((step for step in steps if step.verb not in ("express", "stand", "pause", "sound")), None)
    return first is not None and (VERBS[first.verb].reorients or "on" in first.args)


def _address(plan: StepBuilder, may_rejoin: bool) -> None:
    """A speaker who is far from everyone first comes closer, unless a script says where they are."""
    other = actions.addressee(plan)
    if other is None:
        return
    nearest = min(distance(plan.place, each.place) for each in plan.others.values())
    if plan.posture == "stand" and may_rejoin and nearest > OUT_OF_TOUCH_M:
        actions.approach(plan, other, short_m=REJOIN_M)
    if abs(plan.off(other.place)) <= FACING_DEG:
        return
    if plan.posture == "stand":
        plan.turn(_opened(plan, other))
    else:
        plan.look(other.eyes)


def _avert_eyes(plan: StepBuilder, speech_s: float) -> None:
    """A speaker looks at the addressee unless told otherwise, so not looking is a look away that lasts."""
    if not any(step.verb == "look_at" for step in plan.steps):
        actions.act(plan, "look_away")
        plan.steps[-1] = replace(plan.steps[-1], together=True, seconds=speech_s + AVERTED_S)


def _opened(plan: StepBuilder, other: Other) -> float:
    """The turn to someone, less a cheat towards the front that still leaves a turn worth making."""
    off = plan.off(other.place)
    to_front = wrapped(plan.scene.front_deg - bearing(plan.place, other.place)) if plan.scene else 0
    return wrapped(off + max(min(to_front, CHEAT_DEG / 2), -CHEAT_DEG / 2))


def _perform_in_order(plan: StepBuilder, move: Move, me: Presence) -> None:
    """The actions, with a `say` wherever words wait for them, or they for words."""
    *spoken, (closing, _) = stretches(move)
    for number, (chosen, words) in enumerate(spoken, 1):
        began = ready = len(plan.steps)
        is_cued = False
        for action in chosen:
            before = len(plan.steps)
            _perform(plan, (action,), me)
            ready = before + count if (count := is_done_first(action, plan.steps[before:])) else ready
            if (index := spoken_during(action, plan.steps[before:])) is not None:
                ready, is_cued = before + index, True
        says = [step for step in plan.steps[began:] if step.verb == "say"]
        if says and plan.steps[-1] is says[-1] and not says[-1].together:
            ready, says = len(plan.steps) - 1, []
            words = plan.steps.pop().args.get("words", words)
        _turn_back(plan, began)
        if not says and (is_cued or ready > began or spoken[1:] or closing):
            # The speaker's own turn to the addressee goes with the line, but their entrance comes before it.
            first = ready if is_cued or ready > began or number > 1 else int(not me.present)
            insert_say(plan, first, words if number < len(spoken) else None)
    began = len(plan.steps)
    _perform(plan, tuple(closing), me)
    _turn_back(plan, began)


def _join_to_address(steps: list[Step], first: int) -> None:
    """A seated speaker's look at the addressee delays nothing, and a turn to them fills an opening pause."""
    if 0 < first < len(steps):
        address, own = steps[first - 1].verb, steps[first].verb
        if address == "look_at" and VERBS[own].legs:
            del steps[first - 1]
        elif (address == "look_at" and own != "look_at") or (address, own) == ("turn", "pause"):
            steps[first] = replace(steps[first], together=True)


def _turn_back(plan: StepBuilder, first: int) -> None:
    """Whoever went off to a thing in the steps from `first` turns back to the conversation."""
    last = next((VERBS[step.verb] for step in reversed(plan.steps[first:]) if VERBS[step.verb].legs), None)
    is_up = plan.posture == "stand" and not any(step.verb == "exit" for step in plan.steps)
    if last and last.needs == ("thing",) and is_up and "turn" not in plan.denied:
        _address(plan, may_rejoin=False)


def _perform(plan: StepBuilder, chosen: tuple[Action, ...], me: Presence) -> None:
    for action in chosen:
        before = len(plan.steps)
        if action.kind is None:
            read_into(plan, action.text)
            sit_by_it(plan, before, action.text)
        elif action.kind in SET_ACTIONS:
            if why := _in_the_set(plan, action, me):
                names = {who: each.name for who, each in plan.others.items()}
                plan.notes.append(Note(f"{action.english(names)}: {why}"))
            _overlap(plan.steps, before)
        elif action.kind not in ACTIONS:
            raise BadInput(unknown("action", action.kind, [*ACTIONS, *SET_ACTIONS]))
        else:
            if action.kind == "stand" and plan.posture != "stand":
                plan.take_posture("stand")
                _address(plan, may_rejoin=False)
            else:
                actions.act(plan, action.kind, plan.others.get(action.target or ""))
            _overlap(plan.steps, before)
        _bring_round(plan, before)


def _bring_round(plan: StepBuilder, first: int) -> None:
    """Whoever goes to fetch a thing turns back to the conversation before they use it, and not after."""
    index = max((n for n in range(first, len(plan.steps)) if VERBS[plan.steps[n].verb].legs), default=None)
    other = actions.addressee(plan)
    if index is None or other is None or plan.posture != "stand" or "turn" in plan.denied:
        return
    use, trial = plan.steps[index], plan.copy()
    if use.verb not in USED_ANYWHERE or abs(plan.off(other.place)) <= FACING_DEG or "target" not in use.args:
        return
    del trial.steps[index:]
    things = [each for each in plan.things if each.name == use.args["target"]]
    # One that is in hand by then can't be picked up, and needs only the turn.
    if named_targets.act(trial, "pick_up", things) and things[0].whose == "theirs":
        return
    if trial.foresee and not isinstance(now := trial.foresee(trial.steps), str) and now.posture == "stand":
        trial.place, trial.heading = now.place, now.heading
        _address(trial, may_rejoin=False)
        trial.steps += [replace(use, together=False), *plan.steps[index + 1 :]]
        vars(plan).update(vars(trial))


def _in_the_set(plan: StepBuilder, action: Action, me: Presence) -> str:
    """Returns why it can't be done, if it can't."""
    kind, other = action.kind or "", plan.others.get(action.target or "")
    things = [each for each in plan.things if each.name == action.thing]
    if kind == "clip":
        return named_targets.play(plan, action.thing or "")
    if kind == "lean_on":
        return named_targets.lean_on(plan, action.thing or "")
    if kind == "cross":
        x, y, degrees = action.spot
        spot = tuple(me.to_own([x, y, 0])[:2].round(2).tolist())
        if why := named_targets.attempt(plan, "walk_to", SET_ACTIONS[kind], target=spot):
            return why
        plan.face(along(plan.place, degrees - math.degrees(me.heading), 1))
        return ""
    if action.thing and not things:
        return f"there is no {action.thing.replace('_', ' ')} here"
    if "{who}" in SET_ACTIONS[kind] and other is None:
        return "they are not here"
    return "" if kind == "enter" and not me.present else named_targets.act(plan, kind, things, other)


def _overlap(steps: list[Step], index: int) -> None:
    """A face or a look goes with its neighbour: nobody finishes smiling before they start to wave."""
    if not 0 < index < len(steps):
        return
    earlier, later = steps[index - 1].verb, steps[index].verb
    with_face = "express" in (earlier, later)
    with_look = "look_at" in (earlier, later) and not VERBS[earlier].legs and not VERBS[later].legs
    # An errand is long, and whoever is on one looks at what they are doing.
    with_look = with_look and not steps[index - 1].needs_a_world
    if earlier != later and (with_face or with_look) and not (steps[index - 1].together and not with_face):
        steps[index] = replace(steps[index], together=True)
