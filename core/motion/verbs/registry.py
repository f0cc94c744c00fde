"""Maps each verb to the function that writes it.

A writer takes the `GoalTracks`, a beat and the tick at which the beat starts. It writes timed goals, never
frames, and returns the tick at which the beat ends.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace

from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.verbs.clips import clip
from core.motion.verbs.clothes import dressing
from core.motion.verbs.feet import approach, fall, foot, jump, lean, step, stumble, travel, turn
from core.motion.verbs.gestures import attention, emotes, hands, poses
from core.motion.verbs.people import affection, dancing, fights, help_up, two_person
from core.motion.verbs.places import accompanying, backing, circling, lunging, place
from core.motion.verbs.postures import chairs, lying, postures, settling
from core.motion.verbs.things import doors, fetching, folding, opening, passing, using, working
from core.motion.verbs.things.freeing import POCKETED, free_if_easy, free_up
from core.motion.verbs.things.hands import bring_both_out
from core.motion.verbs.things.handwork import handle
from core.motion.verbs.things.sending import drop, slide, throw, topple, toss
from core.motion.verbs.things.stowing import hatches, putting, switches
from core.motion.verbs.touches import other_body, own_body, together
from core.program.schema import Beat
from grammars.vocabulary import GESTURES, POSTURES, VERBS

WRITERS: Mapping[str, Callable[[GoalTracks, Beat, float], float]] = {
    **dict.fromkeys(("walk", "walk_to", "run", "run_to"), travel.travel),
    **dict.fromkeys(POSTURES, postures.posture),
    "turn": turn.turn,
    "step": step.step,
    "lean": lean.lean,
    "place": place.place,
    "back": backing.back,
    "circle": circling.circle,
    "accompany": accompanying.accompany,
    "lunge": lunging.lunge,
    "bend": lunging.bend,
    "lie_on": lying.lie_on,
    "settle": settling.settle,
    "foot": foot.foot,
    "kick": foot.kick,
    "dance": dancing.dance,
    "stumble": stumble.stumble,
    "fall": fall.fall,
    "jump": jump.jump,
    "idle": attention.idle,
    "say": attention.say,
    "pause": attention.pause,
    "sound": attention.sound,
    "look_at": attention.look_at,
    "express": attention.express,
    "hand": hands.hand,
    "reach": hands.reach,
    "point_at": hands.point_at,
    "pose": poses.pose,
    "gesture": poses.gesture,
    "clip": clip.clip,
    "sit": fetching.sit,
    "pick_up": fetching.pick_up,
    "put_down": fetching.put_down,
    "give": passing.give,
    "take": fetching.take,
    "pocket": fetching.pocket,
    "take_out": fetching.take_out,
    "put_on": dressing.put_on,
    "take_off": dressing.take_off,
    "adjust": dressing.adjust,
    "fold": folding.fold,
    "hide": fetching.hide,
    "handle": handle.handle,
    **dict.fromkeys(("drink", "smoke"), using.sip),
    "phone": using.phone,
    "read": using.read,
    "play": using.play,
    "eat": working.eat,
    "write": working.write,
    "pour": working.pour,
    "drop": drop.drop,
    "throw": throw.throw,
    "slide": slide.slide,
    "move_seat": chairs.move_seat,
    "put": putting.put,
    "toss": toss.toss,
    "knock_over": topple.knock_over,
    "switch": switches.switch,
    "draw_curtains": hatches.draw_curtains,
    "shake_hands": two_person.shake_hands,
    "touch": two_person.touch,
    "lay_hand": other_body.lay_hand,
    "touch_self": own_body.touch_self,
    "interact": together.interact,
    "emote": emotes.emote,
    "hug": affection.hug,
    "kiss": affection.kiss,
    "hold_hands": affection.hold_hands,
    "help_up": help_up.help_up,
    "shove": fights.shove,
    "slap": fights.slap,
    "grab": fights.grab,
    "open": opening.open_,
    "close": opening.close,
    "knock": opening.knock,
    "enter": doors.enter,
    "exit": doors.leave,
}


def write(sheet: GoalTracks, beat: Beat, start: float) -> float:
    """Raises `Refusal`."""
    start, name = _hands_ready(sheet, beat, settling.ready_for(sheet, beat, start)), beat.args.get("target")
    kind = VERBS[beat.verb].args["target"].kind if name is not None else None
    if isinstance(name, str) and kind == "floor":
        return approach.go_to(sheet, beat, start)
    if isinstance(name, str) and kind == "point":
        point = approach.within_reach(sheet, name) if beat.verb == "reach" else sheet.scenery.point(name)
        beat = replace(beat, args={**beat.args, "target": tuple(point.tolist())})
    return WRITERS[beat.verb](sheet, beat, start)


def _hands_ready(sheet: GoalTracks, beat: Beat, start: float) -> float:
    """For the verbs that have nothing to do with things. None of them walks off to put one down."""
    if beat.verb in ("lie", "lean", "fall", "kiss", "clip") or (beat.verb == "sit" and "on" not in beat.args):
        return bring_both_out(sheet, start)
    if beat.verb == "gesture" and GESTURES[beat.args["name"]].get("empty_handed"):
        return free_if_easy(sheet, beat, start)
    if beat.verb == "reach":
        return free_up(sheet, beat, start, walks=False, most=POCKETED)
    return start
