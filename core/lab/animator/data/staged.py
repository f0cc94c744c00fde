"""Makes training examples from random moves in a scene, worded as `core.scene.staging` words them."""

from collections.abc import Iterator
from random import Random

from core.body.build import build_body
from core.body.lookbook import looks
from core.checks.checker import rehearse
from core.lab.animator.data.example import Example
from core.lab.animator.data.sentences import sentence
from core.program.planning.planner import plan
from core.program.sketch import read_sketch, write_sketch
from core.scene.staging.stage import opening_world, stage
from core.world.move import Action, Move
from grammars.vocabulary import ACTIONS

LOOKS = ("sam", "maya")
MOVES = 10
"""In one scene."""
TYPED_SHARE = 0.3
"""Of moves whose actions a director typed. Staging words them anew, so they are staged English too."""


def staged_examples(chance: Random) -> Iterator[Example]:
    """Without end. Each has passed the checks where it was staged."""
    while True:
        cast = [f"c{number}" for number in range(chance.choice((2, 2, 3, 4)))]
        world = opening_world({who: build_body(looks()[chance.choice(LOOKS)]) for who in cast})
        for _ in range(MOVES):
            who, to = chance.sample(cast, 2)
            me, move = world.people[who], Move(who, to, to, "Well?", _actions(chance, to))
            staged = stage(move, world, dict(zip(cast, cast, strict=True)))
            if sketch := write_sketch(staged, me.body.height, me.posture):
                performance, report = rehearse(
                    plan(read_sketch(sketch, me.body.height, me.posture)), who, world
                )
                if performance and report.ok:
                    world = performance.end
                    yield Example(staged.english, sketch)


def _actions(chance: Random, to: str) -> tuple[Action, ...]:
    if chance.random() < TYPED_SHARE:
        return (Action(text=sentence(chance).text),)
    return tuple(Action(kind, to) for kind in chance.sample(list(ACTIONS), chance.choice((1, 2, 2))))
