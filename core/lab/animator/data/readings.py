"""The readings of a staged sentence that the animator is taught, each as often as it should be chosen."""

from dataclasses import replace
from random import Random

from core.program.planning.sentence import Sentence, Step
from grammars.shorthand import PACES
from grammars.vocabulary import GESTURES, VERBS

SIDES = {None: 6, "L": 4}
SIZES = {None: 5, 0.8: 2, 0.6: 3}
PACED = {1.0: 7, PACES["slow"]: 1.5, PACES["fast"]: 1.5}
TIMINGS = {"during": 7, "before": 2, "after": 1}
"""When a gesture comes, against the line. Mostly during it, since the others leave a silence."""
SWAP_SHARE, OVERLAP_SHARE = 0.3, 0.4
_ONE_HANDED = ("point_at", "reach", "pick_up", "take_out", "knock", "slap")


def reading(chance: Random, staged: Sentence, is_free: bool) -> Sentence:
    """With a hand, a size and a pace where staging gives none. If it `is_free`, in another order too."""
    steps = [_played(chance, each) for each in staged.steps]
    if is_free and not any(each.verb in ("say", "pause") for each in steps):
        steps = _around_the_line(chance, _rearranged(chance, steps))
    return Sentence(tuple(steps))


def _played(chance: Random, step: Step) -> Step:
    gesture = GESTURES[step.args["name"]] if step.verb == "gesture" else None
    free: dict[str, object] = {}
    if step.verb in _ONE_HANDED or (gesture and gesture["arms"] == "one"):
        free["side"] = chance.choices(list(SIDES), list(SIDES.values()))[0]
    if gesture:
        free["amount"] = chance.choices(list(SIZES), list(SIZES.values()))[0]
        if step.pace == 1 and step.seconds is None:
            step = replace(step, pace=chance.choices(list(PACED), list(PACED.values()))[0])
    return replace(step, args={**{name: each for name, each in free.items() if each}, **step.args})


def _rearranged(chance: Random, steps: list[Step]) -> list[Step]:
    """The last two steps may change places, or go on at once if they use different parts."""
    if len(steps) < 2 or steps[-1].together or steps[-2].together or VERBS[steps[-1].verb].legs:
        return steps
    *earlier, one, other = steps
    if not _parts(one) & _parts(other) and chance.random() < OVERLAP_SHARE:
        return [*earlier, one, replace(other, together=True)]
    # A look or a point may depend on where the legs have got to.
    may_swap = other.verb == "gesture" and one.verb != "stand"
    return [*earlier, other, one] if may_swap and chance.random() < SWAP_SHARE else steps


def _parts(step: Step) -> set[str]:
    if step.verb == "gesture":
        return {"head", "trunk"} if GESTURES[step.args["name"]]["arms"] == "none" else {"arms"}
    return set(VERBS[step.verb].parts)


def _around_the_line(chance: Random, steps: list[Step]) -> list[Step]:
    timing, say = chance.choices(list(TIMINGS), list(TIMINGS.values()))[0], Step("say", {}, "")
    # An errand would leave too long a silence.
    if len(steps) > 1 or steps[0].verb != "gesture" or timing == "during":
        return steps
    return [*steps, say] if timing == "before" else [say, *steps]
