"""Steps that name a thing, a mark, a person or a motion. Only the compiler knows where they end."""

from collections.abc import Sequence
from typing import Any

from core.program.planning.floor import along, distance
from core.program.planning.step_builder import WIDEST_LOOK_DEG, Named, Other, StepBuilder
from grammars.vocabulary import ACTION_VERBS, ALL_ACTIONS, FLOOR_DIRECTIONS, SET_ACTIONS, VERBS

JUST_INSIDE = "just inside"
"""The English for an `enter` whose target is the door."""


def attempt(plan: StepBuilder, verb: str, english: str, **args: Any) -> str:
    """Add the step if it can be done. Otherwise return why not."""
    plan.add(verb, english, **args)
    if plan.foresee is None:
        if "distance" in args:
            way = FLOOR_DIRECTIONS[args.get("dir") or "forward"]
            plan.place, plan.posture = along(plan.place, plan.heading + way, args["distance"]), "stand"
        plan.posture = VERBS[verb].ends_in or plan.posture
        return ""
    outcome = plan.foresee(plan.steps)
    if isinstance(outcome, str):
        plan.steps.pop()
        return outcome
    plan.place, plan.heading, plan.posture = outcome.place, outcome.heading, outcome.posture
    return ""


def act(
    plan: StepBuilder, kind: str, things: Sequence[Named] = (), other: Other | None = None, **args: Any
) -> str:
    """One of `SET_ACTIONS`, done with the first of these things that allows it. Or else says why not."""
    action = ALL_ACTIONS[kind]
    return do(plan, ACTION_VERBS[kind], action.english, things, other, **action.args, **args)


def do(
    plan: StepBuilder,
    verb: str,
    says: str,
    things: Sequence[Named] = (),
    other: Other | None = None,
    **args: Any,
) -> str:
    """As `act`, for any verb. `says` is its English, with blanks for the names and the arguments."""
    specs, refusals = VERBS[verb].args, []
    slots = {spec.names: name for name, spec in specs.items()}
    if other and "person" in slots:
        args[slots["person"]] = other.id
    for thing in (*things,) or (None,):
        steps, heading = list(plan.steps), plan.heading
        if thing and not VERBS[verb].legs and plan.posture == "stand":
            _turn_to_see(plan, thing)
        named = {slots.get("thing", "target"): thing.name} if thing else {}
        words = {"thing": in_words(thing.name) if thing else "it", "who": other.name if other else "someone"}
        said = {**dict.fromkeys(specs, ""), **{name: each for name, each in args.items() if each is not None}}
        english = says.format(**said | words).replace("down it", "it down").strip()
        if not (why := attempt(plan, verb, english, **named, **args)):
            return ""
        refusals.append(why)
        plan.steps, plan.heading = steps, heading
    return refusals[0]


def from_the_hand(
    plan: StepBuilder, verb: str, says: str, things: Sequence[Named], other: Other | None = None, **args: Any
) -> str:
    """As `do`, for a thing that is let go of. Whoever does not hold it gets it first."""
    if (why := do(plan, verb, says, things, other, **args)) and things:
        fetch(trial := plan.copy(), things[0])
        if trial.steps != plan.steps and not do(trial, verb, says, things[:1], other, **args):
            plan.adopt(trial)
            return ""
    return why


def fetch(plan: StepBuilder, thing: Named) -> str | None:
    """Get it in hand, from wherever it is, unless it is there already. Returns that hand's side, if known."""
    for verb in ("take_out", "pick_up", "take"):
        if not do(plan, verb, ALL_ACTIONS[verb].english.replace(" from {who}", ""), [thing]):
            break
    now = plan.outcome()
    return next((side for side, name in now.holding if name == thing.name), None) if now else None


def get_anyhow(plan: StepBuilder, things: Sequence[Named]) -> bool:
    """The first, though it is not where the words have it: it may have been put away to free a hand.

    Returns whether it is then in hand. If it was already, they at most look at it.
    """
    if not (things and fetch(plan, things[0])):
        return False
    return bool(plan.steps) or not act(plan, "look_toward", things[:1])


def lean_on(plan: StepBuilder, name: str) -> str:
    """A room's wall is no thing of the set, so this goes by a name alone."""
    return attempt(plan, "lean", SET_ACTIONS["lean_on"].format(thing=in_words(name)), on=name)


def play(plan: StepBuilder, motion: str) -> str:
    return attempt(plan, "clip", SET_ACTIONS["clip"].format(motion=motion.replace("_", " ")), name=motion)


def nearest_first(plan: StepBuilder, things: Sequence[Named]) -> list[Named]:
    return sorted(things, key=lambda each: distance(plan.place, each.place))


def in_words(name: str) -> str:
    return f"the {name.replace('_', ' ')}"


def _turn_to_see(plan: StepBuilder, thing: Named) -> None:
    """No further than is needed, so that they stay in the conversation."""
    if abs(off := plan.off(thing.place)) > WIDEST_LOOK_DEG and distance(plan.place, thing.place) > 0.3:
        plan.turn(off - 0.6 * WIDEST_LOOK_DEG * off / abs(off))
