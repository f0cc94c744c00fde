"""How many first takes pass in scenes: random actions and moods, staged and planned, with a spoken line.

python benchmarks/staged_moves.py [SCENES]
"""

import random
import sys
from collections import Counter

from core.body.build import build_body
from core.body.lookbook import looks
from core.checks.checker import rehearse
from core.program.planning.planner import plan
from core.scene.staging.stage import opening_world, stage
from core.world.move import Action, Move
from core.world.speech import estimate_speech
from grammars.vocabulary import ACTIONS, MOODS

MOVES = 12
LINES = ("No.", "Where did you put the keys?", "I told you twice already, and you never listen to a word!")


def main(scenes: int = 40) -> None:
    failures, passed = Counter[str](), 0
    for seed in range(scenes):
        rng = random.Random(seed)
        cast = rng.sample(list(looks()), rng.choice((2, 2, 3)))
        world = opening_world({name: build_body(looks()[name]) for name in cast})
        for number in range(MOVES):
            who, to = cast[number % len(cast)], cast[(number + 1) % len(cast)]
            kinds, speech = rng.sample(list(ACTIONS), rng.choice((1, 2))), estimate_speech(rng.choice(LINES))
            move = Move(who, to, to, speech.line, tuple(Action(kind, to) for kind in kinds))
            sentence = stage(move, world, {name: name for name in cast})
            program = plan(
                sentence, {rng.choice(MOODS): 0.8, "neutral": 0.2}, seed=seed, speech_s=speech.end_s
            )
            performance, report = rehearse(program, who, world, speech, to)
            failures.update(report.failed.keys())
            for name, each in report.failed.items():
                print(
                    f"scene {seed}, {who} {kinds}: {each.who} {name} {each.value} at {each.frame}:",
                    each.detail,
                )
            if performance and report.ok:
                passed, world = passed + 1, performance.end
    print(f"{passed} of {scenes * MOVES} first takes pass ({passed / scenes / MOVES:.1%}).", dict(failures))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
