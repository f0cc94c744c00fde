"""A `Cut` starts the scene afresh in a new place or at a new time. What lies between two is a stretch."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from core.base.errors import BadInput, unknown
from core.base.stored import to_stored
from core.scene.record.limits import MAX_CAST, MAX_LINE, limited
from core.scene.record.node import Node
from core.scene.staging.placing import Position, position_from_stored, require_possible
from core.world.performance import TRANSITIONS, Transition
from core.world.set_files import set_from_stored, set_to_stored
from core.world.things import Set, key


@dataclass(frozen=True)
class Cut:
    set: Set
    positions: Mapping[str, Position]
    """By id. Whoever has none finds room."""
    cast: tuple[str, ...]
    """The ids of those who are in the stretch, even if they start outside."""
    heading: str = ""
    """As in a screenplay: "INT. KITCHEN - NIGHT"."""
    transition: Transition = "cut"
    """How the stretch comes in. A fade is from black."""
    written: str = ""
    """A script's own words for that, such as "SMASH CUT TO:"."""


def cut_to_stored(cut: Cut) -> dict[str, Any]:
    """As JSON. Raises `BadInput` for a cut that could not be played."""
    _require_playable(cut)
    stored = {
        "set": set_to_stored(cut.set),
        "positions": {who: to_stored(each) for who, each in cut.positions.items() if who in cut.cast},
        "cast": cut.cast,
        "heading": limited(cut.heading, "A heading", MAX_LINE, may_be_empty=True),
        "transition": cut.transition,
        "written": cut.written,
    }
    return dict(json.loads(json.dumps(stored)))


def cut_from_stored(data: Mapping[str, Any]) -> Cut:
    positions = {who: position_from_stored(each) for who, each in data["positions"].items()}
    stage = set_from_stored(data["set"])
    return Cut(stage, positions, tuple(data["cast"]), data["heading"], data["transition"], data["written"])


def cut_node(cut: Cut, looks: Mapping[str, Any]) -> Node:
    """`looks` has the look of each of its cast as JSON, by id, and may have others' too.

    `Store.looks` gives those that a branch has had so far.
    """
    stored = cut_to_stored(cut)
    if stranger := next((who for who in cut.cast if who not in looks), None):
        raise BadInput(f"The cut has no look for {stranger!r}.")
    return Node(
        "cut",
        text=stored["heading"],
        looks={who: looks[who] for who in cut.cast},
        floor={name: stored[name] for name in ("set", "positions", "transition", "written")},
    )


def _require_playable(cut: Cut) -> None:
    if cut.transition not in TRANSITIONS:
        raise BadInput(unknown("transition", cut.transition, TRANSITIONS))
    if not 1 <= len(set(cut.cast)) <= MAX_CAST:
        raise BadInput(f"A scene has 1 to {MAX_CAST} characters in it at once, not {len(set(cut.cast))}.")
    positions = [each for who, each in cut.positions.items() if who in cut.cast]
    for each in positions:
        require_possible(each, cut.set)
    had = Counter(key(name) for each in positions for name in each.belongings)
    if twice := next((name for name, count in had.items() if count > 1), None):
        raise BadInput(f"The {twice.replace('_', ' ')} can't be in two hands or pockets at once.")
