"""Steps that name a thing, a mark, a person or a motion. Only the compiler knows where they end."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from core.program.blocking import WIDEST_LOOK_DEG, Blocking, Named, Other
from core.program.floor import distance
from grammars.vocabulary import SET_ACTIONS

_VERBS = {"sit_on": "sit", "go_to": "walk_to", "look_toward": "look_at", "point_toward": "point_at"}
_MEETINGS = ("shake_hands", "touch")


def attempt(plan: Blocking, verb: str, english: str, **args: Any) -> str:
    """Add the step if it can be done. Otherwise return why not."""
    plan.add(verb, english, **args)
    if plan.foresee is None:
        return ""
    outcome = plan.foresee(plan.steps)
    if isinstance(outcome, str):
        plan.steps.pop()
        return outcome
    plan.place, plan.heading, plan.posture = outcome.place, outcome.heading, outcome.posture
    return ""


def act(
    plan: Blocking, kind: str, things: Sequence[Named] = (), other: Other | None = None, **args: Any
) -> str:
    """One of `SET_ACTIONS`, done with the first of these things that allows it. Or else says why not."""
    refusals = []
    for thing in (*things,) or (None,):
        name, before = thing.name if thing else None, replace(plan, steps=list(plan.steps))
        words = {"thing": in_words(name) if name else "it", "who": other.name if other else "someone"}
        named = {"on" if kind == "sit_on" else "target": other.id if other and kind in _MEETINGS else name}
        if thing and kind in ("look_toward", "point_toward") and plan.posture == "stand":
            _turn_to_see(plan, thing)
        english = SET_ACTIONS[kind].format(**words).replace("down it", "it down")
        given = {**named, **({"to": other.id} if other and kind == "give" else {}), **args}
        if not (why := attempt(plan, _VERBS.get(kind, kind), english, **given)):
            return ""
        refusals.append(why)
        plan.steps, plan.heading = before.steps, before.heading
    return refusals[0]


def play(plan: Blocking, motion: str) -> str:
    return attempt(plan, "clip", SET_ACTIONS["clip"].format(motion=motion.replace("_", " ")), name=motion)


def nearest_first(plan: Blocking, things: Sequence[Named]) -> list[Named]:
    return sorted(things, key=lambda each: distance(plan.place, each.place))


def in_words(name: str) -> str:
    return f"the {name.replace('_', ' ')}"


def _turn_to_see(plan: Blocking, thing: Named) -> None:
    """No further than is needed, so that they stay in the conversation."""
    if abs(off := plan.off(thing.place)) > WIDEST_LOOK_DEG and distance(plan.place, thing.place) > 0.3:
        plan.turn(off - 0.6 * WIDEST_LOOK_DEG * off / abs(off))
