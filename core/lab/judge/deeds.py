"""Judges what is done with things and people, from the beats that were played and their contacts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from core.lab.judge.asks import Ask
from core.world.performance import Performance

GETTING_READY = ("turn", "stand", "idle")
"""They may come unasked."""
SLAM = 0.85
_VERBS = {"look": "look_at", "point": "point_at", "face": "express"}


@dataclass(frozen=True)
class Deed:
    verb: str
    args: Mapping[str, Any]
    names: frozenset[str]
    """The things and people that it names, or has to do with."""


def deeds_of(performance: Performance, args: Mapping[str, Mapping[str, Any]]) -> list[Deed]:
    """In the order in which they begin. `args` are each beat's, by its id."""
    deeds = []
    for span in sorted(performance.spans, key=lambda each: each.start):
        goals = [each for each in performance.goals if each.first < span.end and each.last >= span.start]
        met = {name for each in goals for name in (each.thing, each.onto, each.other)}
        named = (each for each in (*args[span.beat].values(), *met) if isinstance(each, str))
        deeds.append(Deed(span.verb, args[span.beat], frozenset(each.lower() for each in named)))
    return deeds


def judge_deeds(deeds: Sequence[Deed], asks: Sequence[Ask]) -> tuple[str, ...]:
    """The faults: each ask that is not done in its turn, and each deed that was not asked for."""
    left, faults, start = list(deeds), [], 0
    for ask in asks:
        place = next((at for at in range(start, len(left)) if _does(left[at], ask)), None)
        if place is None:
            faults.append(f"not seen: {' '.join(filter(None, (ask.do, ask.way, *ask.names)))}")
        else:
            start = place
            del left[place]
    return (*faults, *(f"not asked for: {each.verb}" for each in left if each.verb not in GETTING_READY))


def _does(deed: Deed, ask: Ask) -> bool:
    is_slammed = deed.verb == "close" and deed.args.get("amount", 0) >= SLAM
    ways = deed.args.get("name"), deed.args.get("dir"), *deed.args.get("keys", ())
    return (
        deed.verb == _VERBS.get(ask.do, ask.do)
        and {each.lower() for each in ask.names} <= deed.names
        and ask.way in (None, *ways)
        and ask.side in (None, deed.args.get("side", "R"))
        and is_slammed == (ask.do == "close" and (ask.amount or 0) >= SLAM)
    )
