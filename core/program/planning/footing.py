"""The steps for places, ways of walking, lasting poses and the feet. A function returns why it failed."""

from functools import partial
from typing import Any

from core.program.planning import actions, named_targets
from core.program.planning.floor import along, bearing, distance
from core.program.planning.named_targets import attempt, in_words
from core.program.planning.step_builder import Named, Other, StepBuilder
from grammars.vocabulary import SET_ACTIONS
from grammars.vocabulary.footing_verbs import footing_english

Target = Named | Other
WALL = "wall"
RUNS_FROM_M, HURRIED_MS = 2.4, 1.6
STEPS_M, NEAREST_M = (0.55, 0.35, 0.2), 0.7
CROSSINGS_M = (3.2, 2.6, 2.0, 1.4, 0.9, 0.5)
SPOTS_TRIED, SEATS_TRIED, FOOTREST_M = 8, 3, 1.6


def do(verb: str, plan: StepBuilder, *targets: Target, **args: Any) -> str:
    """The first target is the verb's `target`, and a second its `and`. Any argument may be a target too."""
    args = dict(zip(("target", "and"), targets, strict=False)) | args
    named = {name: each for name, each in args.items() if isinstance(each, Named | Other)}
    english = footing_english(verb, args, {name: _words(each) for name, each in named.items()})
    return attempt(plan, verb, english, **args | {name: _id(each) for name, each in named.items()})


def _words(target: Target) -> str:
    return in_words(target.name) if isinstance(target, Named) else target.name


def _id(target: Target) -> str:
    return target.name if isinstance(target, Named) else target.id


def behind(posture: str, plan: StepBuilder, target: Target) -> str:
    """What has its back to a wall can only be stood by."""
    place = partial(do, "place", plan, target, posture=posture)
    return place(where="behind") and place(where="by")


def run_to(plan: StepBuilder, target: Target) -> str:
    """With no room to get into a run, they hurry."""
    to = f"{'to' if isinstance(target, Named) else 'up to'} {_words(target)}"
    if distance(plan.place, target.place) >= RUNS_FROM_M:
        return attempt(plan, "run_to", f"runs {to}", target=_id(target))
    if isinstance(target, Other):
        return (
            step_toward(plan, target)
            if distance(plan.place, target.place) < 1.6
            else _hurry(plan, to, target)
        )
    return _hurry(plan, to, target)


def _hurry(plan: StepBuilder, to: str, target: Target) -> str:
    return attempt(plan, "walk_to", f"hurries {to}", target=_id(target), speed=HURRIED_MS)


def step_toward(plan: StepBuilder, target: Target) -> str:
    """Straight, or else to one side of what is in the way. Someone who is close already leans in."""
    plan.take_posture("stand")
    _locate(plan)
    room = distance(plan.place, target.place) - NEAREST_M
    for swing in (0, 40, -40, 70, -70):
        for metres in (each for each in STEPS_M if each <= room):
            trial = plan.copy()
            trial.face(along(plan.place, bearing(plan.place, target.place) + swing, 1))
            if not attempt(trial, "step", f"steps forward {metres:.1f} m", dir="forward", distance=metres):
                trial.face(target.place)
                plan.adopt(trial)
                return ""
    plan.face(target.place)
    plan.gesture("lean_in")
    return ""


def _locate(plan: StepBuilder) -> None:
    """Getting up from a seat moves them, by as much as only the compiler knows."""
    if now := plan.outcome():
        plan.place, plan.heading = now.place, now.heading


def turn_to(plan: StepBuilder, thing: Named) -> str:
    """Someone who is not on their feet turns the head, unless the thing is behind them."""
    if thing.whose != "free" or thing.name == WALL:
        return named_targets.act(plan, "look_toward", [thing])
    if abs(plan.off(thing.place)) > actions.WIDEST_POINT_DEG:
        plan.take_posture("stand")
        _locate(plan)
    before = len(plan.steps)
    if plan.posture == "stand":
        plan.face(thing.place)
    english = SET_ACTIONS["look_toward"].format(thing=_words(thing))
    return attempt(plan, "look_at", english, together=len(plan.steps) > before, target=thing.name)


def cross_the_room(plan: StepBuilder) -> str:
    """To a free spot on the far side, or as far as there is room. With none at all, they pace."""
    assert plan.scene
    inward = bearing(plan.place, plan.scene.centre)
    for spot in list(actions.free_spots(plan, inward, CROSSINGS_M))[:SPOTS_TRIED]:
        (trial := plan.copy()).go(spot)
        if not (trial.foresee and isinstance(trial.foresee(trial.steps), str)):
            plan.adopt(trial)
            return ""
    actions.act(plan, "pace")
    return ""


def walk_with(plan: StepBuilder, other: Other, thing: Named) -> str:
    return do("accompany", plan, thing, **{"with": other})


def follow_out(plan: StepBuilder) -> str:
    return named_targets.act(plan, "exit")


def leave_with(plan: StepBuilder, other: Other) -> str:
    if not (why := follow_out(plan)):
        plan.companions = (*plan.companions, *(who for who, each in plan.others.items() if each is other))
    return why


def lie_on(plan: StepBuilder, thing: Named) -> str | None:
    return do("lie_on", plan, thing) if thing.role == "seat" else None


def perch_on(plan: StepBuilder, thing: Named) -> str | None:
    return named_targets.act(plan, "sit_on", [thing]) if thing.role == "surface" else None


def settle(how: str, plan: StepBuilder, on: Named | None = None) -> str:
    """Where they are, or else on the nearest seat on which it can be done."""
    if not (why := do("settle", plan, how=how, on=on)):
        return ""
    if plan.posture != "stand" and on is None and how != "upright" and _is_on_a_seat(plan):
        return why
    seats = [each for each in plan.things if each.role == "seat" and each is not on]
    for seat in sorted(seats, key=lambda each: distance(each.place, (on or plan).place))[:SEATS_TRIED]:
        trial = plan.copy()
        if not (named_targets.act(trial, "sit_on", [seat]) or do("settle", trial, how=how, on=on)):
            plan.adopt(trial)
            return ""
    return why if _is_on_a_seat(plan) else "there is no seat here on which that can be done"


def _is_on_a_seat(plan: StepBuilder) -> bool:
    return bool((now := plan.outcome()) and now.is_on_a_seat)


def settle_if_seated(how: str, plan: StepBuilder) -> str | None:
    """On their feet, or with no room for it to last, it is a passing movement of the trunk."""
    return None if plan.posture != "sit" or do("settle", plan, how=how) else ""


def sit_up(plan: StepBuilder) -> str:
    return settle("upright", plan)


def head_down(plan: StepBuilder, table: Named) -> str | None:
    return settle("head_down", plan, table) if table.role == "surface" else None


def feet_up(plan: StepBuilder, on: Named | None = None) -> str:
    """On whatever is in reach. Or else the legs go out or are crossed, or they only lean back."""
    if on and not settle("feet_up", plan, on):
        return ""
    if not _is_on_a_seat(plan):
        seats = [each for each in plan.things if each.role == "seat" and each is not on]
        if not seats or (why := named_targets.act(plan, "sit_on", named_targets.nearest_first(plan, seats))):
            return why if seats else "there is no seat here"
    rests = [each for each in plan.things if each.role in ("seat", "surface")]
    near = [each for each in rests if distance(plan.place, each.place) < FOOTREST_M]
    for each in named_targets.nearest_first(plan, near):
        if not do("settle", plan, how="feet_up", on=each):
            return ""
    settled = partial(do, "settle", plan)
    return settled(how="legs_out") and settled(how="crossed") and settled(how="back") and settled(how="slump")


def feet_down(plan: StepBuilder) -> str:
    if do("settle", plan, how="easy"):
        plan.add("idle", "waits")
    return ""


def dance(plan: StepBuilder, partner: Other | None = None) -> str | None:
    """A dance of the library is better than ours."""
    if partner is None and plan.find_motion("dances"):
        return None
    return do("dance", plan, **{"with": partner})


def spin(plan: StepBuilder) -> str:
    plan.turn(360)
    return ""
