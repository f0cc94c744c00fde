"""Converts a sketch to steps, resolving each shorthand from where the earlier steps leave the body."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from core.program.english.acting import express, repeats_in, shape_hand
from core.program.english.pose_words import pose_in_words
from core.program.english.poses import KEY_FRAMES, REST
from core.program.english.travel import USUAL_M, USUAL_MS, stride_m
from core.program.planning import actions, aiming
from core.program.planning.floor import along, distance, spot_in_words
from core.program.planning.sentence import Sentence
from core.program.planning.step_builder import StepBuilder, hand_in_words
from core.program.schema import PoseKey
from core.program.sketch.deeds import do_deed
from core.program.sketch.lines import Line, sketch_lines
from grammars.shorthand import BEARINGS, PACES
from grammars.vocabulary import MAX_POSE_KEYS, POSTURES, VERBS

SIDEWAYS_DEG = {"look_at": 55, "point_at": 75, "reach": 60}
"""How far round "left" is: as far as is easy."""
_DOES = {"look_at": "looks at", "point_at": "points at", "reach": "reaches to"}


def read_sketch(text: str, start: StepBuilder | None = None) -> Sentence:
    """The steps from that start, which by default is a lone adult's. Raises `BadProgram`."""
    plan = start.copy() if start else StepBuilder()
    for line in _legs_first(_poses_joined(sketch_lines(text))):
        first = len(plan.steps)
        (do_deed if line.has_names else _READERS.get(line.verb, do_deed))(plan, line)
        if len(plan.steps) == first:
            continue
        seconds = None if line.verb in ("walk", "run") else line.options.get("seconds")
        pace = 1.0 if line.verb == "pose" else _pace(line)
        plan.steps[first:] = (replace(step, pace=pace, seconds=seconds) for step in plan.steps[first:])
        plan.steps[first] = replace(plan.steps[first], together=line.together and _layers(plan, first))
    return plan.sentence()


def _poses_joined(lines: list[Line]) -> list[Line]:
    """Parts that are posed at the same time are one pose."""
    joined: list[Line] = []
    for line in lines:
        if joined and line.together and line.verb == joined[-1].verb == "pose":
            last = joined.pop()
            line = replace(last, options={**last.options, **line.options}, pose={**last.pose, **line.pose})
        joined.append(line)
    return joined


def _legs_first(lines: list[Line]) -> Iterator[Line]:
    """Of things done at once, what the legs do leads."""
    groups: list[list[Line]] = []
    for line in lines:
        if not (line.together and groups):
            groups.append([])
        groups[-1].append(line)
    for group in groups:
        ordered = sorted(group, key=lambda line: not VERBS[line.verb].legs)
        yield from (replace(line, together=index > 0) for index, line in enumerate(ordered))


def _layers(plan: StepBuilder, index: int) -> bool:
    """Whether a step can go on during the one before. The arms wait until a posture is taken."""
    earlier, verb = plan.steps[index - 1].verb, plan.steps[index].verb
    return not VERBS[verb].legs and (earlier not in POSTURES or verb in ("express", "look_at", "say"))


def _pace(line: Line) -> float:
    return PACES.get(line.options.get("pace", ""), 1.0)


def _manner(line: Line) -> dict[str, Any]:
    return {name: line.options[name] for name in ("speed", "mood") if name in line.options}


def _spot(options: Mapping[str, Any]) -> tuple[float, float]:
    return options.get("left", 0) - options.get("right", 0), options.get("behind", 0) - options.get(
        "ahead", 0
    )


def _travel(plan: StepBuilder, line: Line) -> None:
    gait, options = line.verb, line.options
    metres = (
        options.get("distance")
        or options.get("steps", 0) * stride_m(plan, gait)
        or options.get("seconds", 0) * options.get("speed", USUAL_MS[gait])
        or USUAL_M[gait]
    )
    toward = options.get("toward", "ahead")
    if toward == "home" and distance(plan.place, (0, 0)) > actions.SHORTEST_WALK_M:
        plan.go((0.0, 0.0), gait, **_manner(line))
    elif BEARINGS.get(toward):
        plan.go(along(plan.place, plan.heading + BEARINGS[toward], metres), gait, **_manner(line))
    else:
        plan.go_ahead(metres, gait, **_manner(line))


def _travel_to(plan: StepBuilder, line: Line) -> None:
    plan.go(_spot(line.options), line.verb.removesuffix("_to"), **_manner(line))


def _idle(plan: StepBuilder, line: Line) -> None:
    if line.options.get("still"):
        plan.add("idle", "stands still", still=True)
    else:
        actions.act(plan, "wait")


def _jump(plan: StepBuilder, line: Line) -> None:
    for _ in range(line.options.get("times", 1)):
        plan.jump(
            line.options.get("height", VERBS["jump"].args["height"].default), line.options.get("distance", 0)
        )


def _posture(plan: StepBuilder, line: Line) -> None:
    if line.verb == plan.posture:
        actions.act(plan, line.verb)
        return
    times = line.options.get("times", 1)
    for count in range(1, times + 1):
        plan.take_posture(line.verb, stay=line.options.get("stay", False) and count == times)


def _aim(plan: StepBuilder, line: Line) -> None:
    verb, options = line.verb, line.options
    toward, side = options.get("toward", "ahead"), options.get("side")
    aimed = [step.args["target"] for step in plan.steps if step.verb in _DOES]
    if toward == "there" and aimed:
        target = aimed[-1]
    elif "toward" not in options and ("height" in options or any(_spot(options))):
        target = (*_spot(options), options.get("height", VERBS[verb].args["target"].height_m))
    else:
        degrees = BEARINGS.get(toward, 0) / 90 * SIDEWAYS_DEG[verb]
        rise = {"up": 1, "down": -1}.get(toward, 0)
        if verb == "look_at":
            aiming.look_toward(plan, degrees, rise)
        else:
            (aiming.point_toward if verb == "point_at" else aiming.reach_toward)(plan, degrees, rise, side)
        return
    hold = actions.REACH_HOLD_FRAMES if verb == "reach" else None
    for index, each in enumerate("LR" if side == "both" else [side]):
        english = f"{_DOES[verb]} {spot_in_words(target)}{hand_in_words(each)}"
        plan.add(verb, english, together=index > 0, side=each, target=target, hold=hold)


def _express(plan: StepBuilder, line: Line) -> None:
    for _ in range(line.options.get("times", 1)):
        express(plan, line.options["key"], line.options.get("amount"))


def _gesture(plan: StepBuilder, line: Line) -> None:
    options, name = line.options, line.options["name"]
    times = options.get("times") or repeats_in(name, options.get("seconds"))
    plan.gesture(name, options.get("side"), times, options.get("amount"))


def _pose(plan: StepBuilder, line: Line) -> None:
    """Poses in a row are one beat, so that a raised arm stays up while the head turns."""
    rest = {part: REST[part] for part in line.pose}
    poses = [line.pose, *[rest, line.pose] * (min(line.options.get("times", 1), MAX_POSE_KEYS // 2) - 1)]
    english, keys, last = pose_in_words(line.pose), list[PoseKey](), plan.steps[-1] if plan.steps else None
    if last and last.verb == "pose" and not (last.seconds or last.together or "seconds" in line.options):
        keys = list(last.args["keys"]) if len(last.args["keys"]) + len(poses) <= MAX_POSE_KEYS else []
    if keys:
        english = f"{plan.steps.pop().english}, then {english}"
    for pose in poses:
        keys.append(PoseKey((keys[-1].at if keys else 0) + round(KEY_FRAMES / _pace(line)), spec=pose))
    plan.add("pose", english, keys=tuple(keys))


_READERS: Mapping[str, Callable[[StepBuilder, Line], None]] = {
    **dict.fromkeys(("walk", "run"), _travel),
    **dict.fromkeys(("walk_to", "run_to"), _travel_to),
    **dict.fromkeys(POSTURES, _posture),
    **dict.fromkeys(_DOES, _aim),
    "turn": lambda plan, line: plan.turn(line.options["deg"]),
    "jump": _jump,
    "idle": _idle,
    "say": lambda plan, line: plan.say(line.options.get("words")),
    "express": _express,
    "hand": lambda plan, line: shape_hand(plan, line.options["shape"], line.options.get("side")),
    "gesture": _gesture,
    "pose": _pose,
}
