"""The room in which a prompt about things and people is acted, set as the prompt needs to find it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from core.body.build import build_body
from core.body.lookbook import looks
from core.lab.judge.asks import Ask
from core.motion.compiler import compile_program
from core.program.syntax.parse import read_program
from core.scene.staging.stage import opening_world
from core.world.move import Move
from core.world.set_files import read_set
from core.world.world import World

DOER, OTHER = "Sam", "Maya"
MOVE = Move(DOER, OTHER, OTHER, "There is something that you should know.")
NAMES = {DOER: DOER, OTHER: OTHER}
_BEFORE = {
    "take_out": (DOER, "pocket target={}"),
    "put_down": (DOER, "pick_up target={}"),
    "give": (DOER, "pick_up target={}"),
    "close": (DOER, "open target={}"),
    "take": (OTHER, "pick_up target={}"),
    "help_up": (OTHER, "sit stay=true"),
    "enter": (DOER, "exit"),
    "stand": (DOER, "sit on=chair"),
}
"""Who must have done what, before each of these can be done."""


def room_for(asks: Sequence[Ask]) -> World:
    return _after(tuple(_prologue(asks)))


def _prologue(asks: Sequence[Ask]) -> Iterator[tuple[str, str]]:
    needed = []
    for number, ask in enumerate(asks):
        earlier = asks[:number]
        is_seen_to = any(each.target == ask.target for each in earlier) and ask.do != "help_up"
        is_seen_to |= ask.do == "stand" and bool(earlier)
        if ask.do in _BEFORE and not is_seen_to:
            who, beat = _BEFORE[ask.do]
            needed.append((who, beat.format(ask.target or "door")))
    # Whoever is to start seated or outside gets there last.
    yield from sorted(needed, key=lambda each: each[1].startswith(("sit", "exit")))


@lru_cache(maxsize=64)
def _after(prologue: tuple[tuple[str, str], ...]) -> World:
    if prologue:
        who, beat = prologue[-1]
        return compile_program(read_program(f"neutral\n{beat}"), who, _after(prologue[:-1])).end
    bodies = {name: build_body(looks()[name.lower()]) for name in NAMES}
    world = opening_world(bodies, read_set(Path(__file__).with_suffix(".toml")))
    return replace(world, people={name: replace(each, name=name) for name, each in world.people.items()})
