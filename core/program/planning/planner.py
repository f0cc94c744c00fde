"""The rule planner: from a sentence and a mood to a program."""

import math
import random
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from core.program.moods import mixed_style, mood_face
from core.program.planning.floor import Spot, along, bearing, distance, wrapped
from core.program.planning.sentence import Sentence, Step
from core.program.schema import Beat, ClipSettings, Program
from core.program.syntax.format import program_to_json
from core.program.syntax.validation import validate
from grammars.vocabulary import GESTURES, MAX_FRAMES, MOODS, SOUNDS, STYLE, VERBS

WIND_UP_S = 0.2
"""The arms start a moment after the face and the eyes."""
ERRAND_S, QUICKEST_ERRAND_S, WORD_S = 5.0, 2.0, 0.35
TURN_DEG_PER_S = 110
QUICKEST_QUARTER_TURN_S = 0.58
GESTURE_RETURN_FRAMES = 14
RUN_MS = 3.0
LONGEST_WALK_S = 45
"""A long walk is sped up to this, so that it fits in one clip."""
_LEADS = {"express": 0, "look_at": 0, "sound": 1}
"""Of steps done together, any other leads before these do. A sound that does not lead takes no time."""


def plan(
    sentence: Sentence,
    moods: Mapping[str, float] | None = None,
    *,
    fps: int = 24,
    seed: int = 0,
    attempt: int = 0,
    speech_s: float = 0.0,
) -> Program:
    """Attempt 0 is the plain reading; later ones vary the hand, the timing and the size by `seed`.

    `moods` holds a probability for each mood, `neutral` too. The mood's face lasts to the end of the line,
    which takes `speech_s`.
    """
    weights = _weights(moods or {}, sentence.moods)
    style = mixed_style(weights)
    chance = random.Random(f"{seed}/{attempt}") if attempt else None
    steps = [_varied(step, chance) if chance else step for step in sentence.steps]
    speed = style.get("speed_ms", STYLE["speed_ms"].neutral)
    steps = _fitted(steps or [Step("idle", {}, "")], speed, fps)
    delay_s = chance.uniform(0, 3 * WIND_UP_S) if chance else WIND_UP_S
    beats, seconds, said_s = _beats(steps, _lengths(steps, speed, speech_s), fps, delay_s)
    face = {key: value for key, value in mood_face(weights).items() if key not in sentence.doubts.denied}
    if face and not any(step.verb == "express" for step in steps):
        # A face that outlasted the errands would hold up the scene.
        spare = (ERRAND_S - QUICKEST_ERRAND_S) * sum(
            _is_errand(each) and not _is_timed(each) for each in steps
        )
        seconds = max(seconds - spare, min(seconds, QUICKEST_ERRAND_S))
        frames = min(round(((said_s or speech_s) if speech_s else seconds) * fps) or 1, MAX_FRAMES)
        beats.append(Beat(f"b{len(beats)}", "express", {"keys": face}, start=0, dur=frames))
    clip = ClipSettings(fps, None, chance.randrange(1000) if chance else seed % 1000)
    program = Program(_plan_line(weights, beats), clip, style, tuple(beats))
    return validate(program_to_json(program))


def safe_plan(moods: Mapping[str, float] | None = None, *, fps: int = 24, seed: int = 0) -> Program:
    """The last resort after failed takes: stay put in a neutral body, with the mood on the face alone."""
    program = plan(Sentence(), moods, fps=fps, seed=seed)
    return replace(program, plan=_plan_line({}, program.beats), style={})


def _weights(probabilities: Mapping[str, float], named: Mapping[str, float]) -> dict[str, float]:
    """Moods that the sentence names come first, and the model's share what is left."""
    said = sum(named.values())
    left = max(1 - said, 0) / max(sum(probabilities.values()), 1)
    return {mood: named.get(mood, 0) / max(said, 1) + left * probabilities.get(mood, 0) for mood in MOODS}


def _plan_line(weights: Mapping[str, float], beats: Sequence[Beat]) -> str:
    mood = max(weights, key=weights.__getitem__, default="neutral")
    share = weights.get(mood, 0)
    is_neutral = share < 0.05 or (share < 0.3 and share <= 1 - sum(weights.values()))
    opening = "neutral" if is_neutral else f"{mood} at {round(share, 1):g}"
    return f"{opening}: {'; '.join(beat.verb for beat in beats)}"


def _varied(step: Step, chance: random.Random) -> Step:
    """Another way to do the same thing. What the sentence specifies is kept."""
    free: dict[str, Any] = {}
    if step.verb == "gesture":
        gesture = GESTURES[step.args["name"]]
        free["amount"] = round(chance.uniform(0.7, 1), 2)
        if gesture["arms"] == "one":
            free["side"] = chance.choice("LR")
        if "times" in gesture:
            free["times"] = max(gesture["times"] + chance.choice((-1, 0, 1)), 1)
    args = {**free, **step.args}
    if step.verb == "express":
        strength = chance.uniform(0.75, 1.2)
        args["keys"] = {key: round(min(value * strength, 1), 2) for key, value in args["keys"].items()}
    return replace(step, args=args, pace=step.pace * chance.uniform(0.8, 1.1))


def _fitted(steps: Sequence[Step], speed: float, fps: int) -> list[Step]:
    """The steps with their walks sped up, if they would otherwise outlast the longest clip."""
    walks = [s for step, s in zip(steps, _lengths(steps, speed), strict=True) if step.verb.startswith("walk")]
    hurry = sum(walks) / (LONGEST_WALK_S * 24 / fps)
    fastest = VERBS["walk"].args["speed"].high
    return [
        replace(
            step, args={**step.args, "speed": round(min(step.args.get("speed", speed) * hurry, fastest), 2)}
        )
        if hurry > 1 and step.verb.startswith("walk")
        else step
        for step in steps
    ]


def _lengths(steps: Sequence[Step], speed: float, speech_s: float = 0.0) -> list[float]:
    """About how many seconds each step takes. Only the compiler knows exactly."""
    place: Spot = (0.0, 0.0)
    heading, lengths = 0.0, []
    for step in steps:
        args = step.args
        if _is_errand(step):
            seconds = (step.seconds if _is_timed(step) else None) or ERRAND_S
        elif step.verb.startswith(("walk", "run")):
            end = args.get("target") or along(place, heading, args["distance"])
            turn = wrapped(bearing(place, end) - heading)
            pace = args.get("speed", speed if step.verb.startswith("walk") else RUN_MS)
            seconds = 0.8 + distance(place, end) / pace + abs(turn) / TURN_DEG_PER_S
            place, heading = end, heading + turn
        elif step.verb == "turn":
            heading += args["deg"]
            seconds = step.seconds or max(abs(args["deg"]) / TURN_DEG_PER_S, 0.9) / step.pace
            seconds = max(seconds, math.ceil(abs(args["deg"]) / 90) * QUICKEST_QUARTER_TURN_S)
        elif step.verb == "say":
            seconds = min(args["words"] * WORD_S, speech_s) if "words" in args else speech_s
            speech_s -= seconds
        elif step.verb == "sound":
            seconds = step.seconds or SOUNDS[args["name"]].seconds
        elif step.verb == "gesture":
            seconds = step.seconds or _gesture_s(args) / step.pace
        elif step.verb == "pose":
            seconds = args["keys"][-1].at / 24 / step.pace + (step.seconds or 1.0) + 0.5
        else:
            verb = VERBS[step.verb]
            usual_m = verb.args["distance"].default if "distance" in args else None
            share = max(args["distance"] / usual_m, 1) if usual_m else 1
            seconds = step.seconds or verb.seconds * share / step.pace
        lengths.append(seconds)
    return lengths


def _gesture_s(args: Mapping[str, Any]) -> float:
    gesture = GESTURES[args["name"]]
    once = [*gesture["keys"], *gesture.get("last", ())] if "repeat" in gesture else []
    repeated = gesture.get("repeat", gesture["keys"]) * args.get("times", gesture.get("times", 1))
    frames = sum(key["ticks"] for key in (*once, *repeated))
    return float(frames + gesture.get("hold", 0) + gesture.get("back", GESTURE_RETURN_FRAMES)) / 24


def _beats(
    steps: Sequence[Step], lengths: Sequence[float], fps: int, delay_s: float
) -> tuple[list[Beat], float, float]:
    """The beats, their rough length, and about when the last `say` ends.

    Steps done together start together, and the next waits for their lead: a `say`, or else the longest.
    """
    groups: list[list[int]] = []
    for index, step in enumerate(steps):
        if step.together and groups:
            groups[-1].append(index)
        else:
            groups.append([index])
    beats, after, total, said_s = [], None, 0.0, 0.0
    for group in groups:
        longest = max(group, key=lambda n: (_LEADS.get(steps[n].verb, 2), lengths[n]))
        lead = next((index for index in group if steps[index].verb == "say"), longest)
        for index in group:
            step, verb = steps[index], VERBS[steps[index].verb]
            waits = after is None and not verb.legs and bool({"arms", "fingers"} & set(verb.parts))
            start = None if after else round(delay_s * fps) * waits
            # A hand keeps its shape anyway, so its beat need not last as long as the lead.
            is_held = verb.timing == "held" and "fingers" not in verb.parts
            seconds = max(lengths[index], lengths[longest]) if is_held else lengths[index]
            dur = min(max(round(seconds * fps), 1), MAX_FRAMES) if _is_timed(step) else None
            dur = dur or (1 if step.verb == "sound" and steps[longest].verb != "sound" else None)
            beats.append(Beat(f"b{index}", step.verb, _args(step, fps), start, after, dur, step.variant))
            said_s = total + lengths[index] if step.verb == "say" else said_s
        after, total = f"b{lead}", total + lengths[lead]
    return beats, total, said_s


def _is_errand(step: Step) -> bool:
    return step.needs_a_world and VERBS[step.verb].legs


def _is_timed(step: Step) -> bool:
    if _is_errand(step):
        verb = VERBS[step.verb]
        return step.seconds is not None and (verb.goes_on or bool({"person", "support"} & set(verb.needs)))
    if (timing := VERBS[step.verb].timing) == "held":
        return step.args.get("shape") != "relaxed"
    if timing == "paced":
        # A reroll's small change of pace is not worth overruling their own timing.
        return not 0.75 <= step.pace <= 1.15 or step.seconds is not None
    return step.seconds is not None and timing == "stated"


def _args(step: Step, fps: int) -> Mapping[str, Any]:
    if step.verb != "pose":
        return step.args
    return {"keys": tuple(replace(key, at=round(key.at * fps / 24 / step.pace)) for key in step.args["keys"])}
