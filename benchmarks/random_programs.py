"""How many seeded random programs pass every check, and how fast they compile and check.

python benchmarks/random_programs.py [COUNT] [FIRST_SEED]
"""

import math
import random
import sys
from collections import Counter
from typing import Any

from core.body.body import Body
from core.body.build import build_body
from core.body.lookbook import looks
from core.checks.checker import rehearse
from core.program.schema import Program
from core.program.syntax.parse import program_from_json
from core.world.world import LONE, World
from grammars import vocabulary as words

LAYERED = ("look_at", "express", "hand", "gesture", "pose")
"""These may start along with the beat before them."""


def random_program(seed: int, body: Body) -> Program:
    """One to five beats of any verb, with arguments and style values drawn from their whole ranges."""
    rng = random.Random(seed)
    names = rng.sample(list(words.STYLE), rng.choice((0, 4, 10, 25)))
    style = {name: rng.uniform(words.STYLE[name].low, words.STYLE[name].high) for name in names}
    walker, beats = _Walker(), list[dict[str, Any]]()
    for number in range(rng.randint(1, 5)):
        verb = rng.choice([name for name, each in words.VERBS.items() if not each.needs and name != "pause"])
        if walker.down and verb in ("reach", "point_at", "look_at"):
            verb = "stand"  # What is within reach is only worked out for someone standing.
        beat = {"id": f"b{number}", "verb": verb, "args": _arguments(rng, verb, walker, body)}
        timing = {"after": beats[-1]["id"]} if beats else {"start": rng.choice((0, 0, 7))}
        if beats and verb in LAYERED and beats[-1]["verb"] not in ("reach", "look_at") and rng.random() < 0.4:
            together = {key: beats[-1][key] for key in ("start", "after") if key in beats[-1]}
            if verb != "look_at" or not words.VERBS[beats[-1]["verb"]].legs:
                beats.insert(-1, beat | together)
                continue
        beats.append(beat | timing)
    clip = {"fps": rng.choice(words.FRAME_RATES), "seed": seed, "variation": rng.random()}
    return program_from_json({"plan": "neutral", "clip": clip, "style": style, "beats": beats})


class _Walker:
    """Roughly where the beats so far leave the body, so that targets can be put within its reach."""

    def __init__(self) -> None:
        self.x = self.y = self.heading = 0.0
        self.down = False

    def at(self, bearing: float, distance: float) -> list[float]:
        angle = self.heading + math.radians(bearing)
        return [self.x + distance * math.sin(angle), self.y - distance * math.cos(angle)]

    def go(self, bearing: float, distance: float) -> list[float]:
        self.x, self.y = self.at(bearing, distance)
        self.heading += math.radians(bearing)
        return [self.x, self.y]


def _arguments(rng: random.Random, verb: str, walker: _Walker, body: Body) -> dict[str, Any]:
    args = {
        name: _value(rng, arg)
        for name, arg in words.VERBS[verb].args.items()
        if arg.kind != "name"
        if name != "target" and (arg.required or rng.random() < 0.5)
    }
    if verb in ("walk", "run"):
        args["distance"] = rng.choice((rng.uniform(0.2, 2), rng.uniform(2, 8)))
    if verb in ("walk_to", "run_to"):
        args["target"] = walker.go(rng.uniform(-180, 180), rng.uniform(0.3, 5))
    elif verb == "reach":
        out = {"L": 1, "R": -1}.get(args.get("side", ""), rng.choice((1, -1)))
        spot = walker.at(out * rng.uniform(-10, 70), rng.uniform(0.3, 0.55) * body.scale)
        args["target"] = [*spot, rng.uniform(0.7, 1.8) * body.scale]
    elif verb in ("look_at", "point_at"):
        args["target"] = [*walker.at(rng.uniform(-110, 110), rng.uniform(1, 5)), rng.uniform(0, 2.5)]
    if verb == "step":
        way, metres = (args.get(name, words.VERBS[verb].args[name].default) for name in ("dir", "distance"))
        walker.x, walker.y = walker.at(words.FLOOR_DIRECTIONS[way], metres)
    else:
        walker.go(args.get("deg", 0), args.get("distance", 0))
    if words.VERBS[verb].legs:
        walker.down = args.get("stay", False)
    return args


def _value(rng: random.Random, arg: words.Arg) -> Any:
    match arg.kind:
        case "number":
            return rng.uniform(arg.low, arg.high)
        case "integer":
            return rng.randint(int(arg.low), min(int(arg.high), 40))
        case "flag":
            return rng.random() < 0.5
        case "face":
            return {name: rng.random() for name in rng.sample(arg.choices, 2)}
        case "poses":
            return [{"at": at, **_pose(rng)} for at in sorted(rng.sample(range(1, 60), rng.randint(1, 3)))]
    return rng.choice(arg.choices)


def _pose(rng: random.Random) -> dict[str, Any]:
    if rng.random() < 0.25:
        side = rng.choice(words.SIDES)
        ranges = {
            "head": ((-70, 70), (-80, 80), (-70, 70)),
            "chest": ((-20, 45), (-40, 40), (-25, 25)),
            f"upper_arm_fk.{side}": ((-40, 170), (-60, 60), (-20, 90)),
            f"forearm_fk.{side}": ((0, 150), (-80, 80), (0, 0)),
        }
        chosen = rng.sample(list(ranges), 2)
        return {"set": {name: {"rot": [rng.uniform(*span) for span in ranges[name]]} for name in chosen}}
    spec: dict[str, Any] = {}
    for part in rng.sample([*words.BODY_WORDS, "hands", "shoulders"], rng.randint(1, 3)):
        if phrases := words.BODY_WORDS.get(part):
            spec[part] = {name: rng.choice(phrases[name]) for name in rng.sample(list(phrases), 2)}
        else:
            spec[part] = rng.choice(words.PLAIN_BODY_WORDS[part])
    return {"spec": spec}


def main(count: int = 500, first: int = 0) -> None:
    bodies = [build_body(look) for look in looks().values()]
    failures, passed, made_s, played_s = Counter[str](), 0, 0.0, 0.0
    for seed in range(first, first + count):
        body = bodies[seed % len(bodies)]
        program = random_program(seed, body)
        _, report = rehearse(program, LONE, World.of_one(body))
        passed += report.ok
        made_s, played_s = made_s + report.compile_s + report.check_s, played_s + report.frames / report.fps
        failures.update([*report.failed, *("did not compile" for _ in report.errors[:1])])
        verbs = {beat.id: beat.args.get("name", beat.verb) for beat in program.beats}
        for name, each in report.failed.items():
            verb = verbs.get(each.beat or "", "-")
            print(
                f"seed {seed} {body.look.name} {verb}:", name, each.value, f"at {each.frame}: {each.detail}"
            )
    print(f"{passed} of {count} pass every check ({passed / count:.1%}). Failures: {dict(failures)}")
    print(f"Compile and check together run {played_s / made_s:.0f} times faster than the clips play.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
