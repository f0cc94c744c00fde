"""Describes a shot in words, for its caption."""

from collections.abc import Mapping

from render.shots.blocking import Blocking
from render.shots.wish import Wish

WORDS = {
    "wide": "Wide",
    "two_shot": "Two-shot",
    "over_shoulder": "Over the shoulder",
    "medium": "Medium",
    "close_up": "Close-up",
    "reaction": "Reaction",
    "insert": "Insert",
}
"""Each kind's name."""


def caption(blocking: Blocking, wish: Wish, names: Mapping[str, str], follows: bool) -> str:
    people, kind = [names.get(who, who) for who in wish.people], WORDS[wish.kind]
    if wish.kind == "over_shoulder":
        return f"Over {people[1]}'s shoulder, on {people[0]}"
    if wish.kind == "insert":
        thing = blocking.set.thing(wish.thing) if wish.thing else None
        hands = "their hands" if people[1:] else f"{people[0]}'s hand"
        return f"{kind}: {thing.words if thing else hands}"
    if len(people) > 2:
        return f"{kind}: everyone"
    return f"{kind}{', following' if follows else ':'} {' and '.join(people)}"
