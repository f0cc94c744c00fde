"""The emote verb: a gesture that needs its hands empty, and may be aimed or may last."""

from dataclasses import replace

import numpy as np

from core.motion.tracks.goal_tracks import Glance, GoalTracks
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.feet.approach import seen
from core.motion.verbs.gestures.poses import play_keys
from core.motion.verbs.things.freeing import free_up
from core.motion.verbs.things.using import line_ends
from core.program.schema import Beat
from grammars.vocabulary import EMOTES

HANDS = {"none": 0, "one": 1, "both": 2}
FOR_EVER = 1e5


def emote(sheet: GoalTracks, beat: Beat, start: float) -> float:
    data, side = EMOTES[beat.args["name"]], beat.arg("side")
    hands, holding = HANDS[data["arms"]], sheet.scenery.holding
    perch = sheet.footwork.perch
    if data.get("stands") and sheet.footwork.posture != "stand":
        raise Refusal("that is done standing")
    if data.get("low") and perch and perch.back_m:
        raise Refusal("the table is in the way")
    start = free_up(sheet, beat, start, hands, walks=False)
    if len(holding) + hands > 2:
        raise Refusal("that takes empty hands, and there is nowhere within reach to put anything")
    if hands == 1 and (side or "R") in holding:
        side = "L" if "R" in holding else "R"
    if target := beat.arg("target"):
        side = side if hands else "L" if seen(sheet, np.array(target))[0] > 0 else "R"
    if data.get("lasts") and not any(each.after == beat.id for each in sheet.program.beats):
        return fall_asleep(sheet, max(start, line_ends(sheet, beat, start)))
    end = play_keys(sheet, replace(beat, args={**beat.args, "side": side}), start, data)
    if target:
        sheet.glimpses.append(Glance(start, end, target, 0.9 if hands else 0.45))
    return end


def fall_asleep(sheet: GoalTracks, start: float) -> float:
    """For the rest of the move. Returns when it has been seen."""
    data = EMOTES["sleep"]
    play_keys(sheet, Beat("", "emote", {}), start, {**data, "hold": FOR_EVER})
    sheet.still.append((start, FOR_EVER))
    sheet.is_asleep = True
    return float(start + data["keys"][0]["ticks"] + data["hold"])
