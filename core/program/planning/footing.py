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
SPOTS_TRIED = 8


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
                vars(plan).update(vars(trial))
                return ""
    plan.face(target.place)
    plan.gesture("lean_in")
    return ""


def _locate(plan: StepBuilder) -> None:
    """Getting up from a seat moves them, by as much as only the compiler knows."""
    if plan.foresee and not isinstance(now := plan.foresee(plan.steps), str):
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
    spots = (
        along(plan.place, inward + swing, metres)
        for metres in CROSSINGS_M
        for swing in sorted(range(-160, 181, 20), key=abs)
    )
    for spot in [each for each in spots if actions.is_free(plan, each)][:SPOTS_TRIED]:
        (trial := plan.copy()).go(spot)
        if not (trial.foresee and isinstance(trial.foresee(trial.steps), str)):
            vars(plan).update(vars(trial))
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
