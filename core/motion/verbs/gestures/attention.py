"""The verbs for idling, pausing, speaking, hearing, looking at something and making a face."""

from core.motion.tracks.goal_tracks import Glance, GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.program.schema import Beat
from core.world.curves import TICKS_PER_S
from core.world.expressions import face_of
from core.world.speech import LEAD_IN_S
from grammars.vocabulary import SOUNDS, VERBS

ONSET_TICKS, OFFSET_TICKS = 7, 11
SHORTEST_LOOK_TICKS = 24
FOLLOW_THROUGH_TICKS = 19
"""Words that follow an errand, or getting up, begin this long before its end, as the body comes to rest."""


def idle(sheet: GoalTracks, beat: Beat, start: float) -> float:
    """A body breathes, blinks and shifts its weight whatever else it does, so this only takes time."""
    end = start + sheet.lasting(beat, VERBS["idle"].frames or 0)
    if beat.arg("still"):
        sheet.still.append((start, end))
    return end


def pause(sheet: GoalTracks, beat: Beat, start: float) -> float:
    """One that opens the move counts from the move's start, even for someone who is still busy then."""
    ticks = sheet.lasting(beat, VERBS["pause"].frames or 0)
    early = 0 if start else min(ticks, sheet.head_start_s * TICKS_PER_S)
    sheet.head_start_s -= early / TICKS_PER_S
    return start + ticks - early


def sound(sheet: GoalTracks, beat: Beat, start: float) -> float:
    """It only marks the time and the source. Everyone's living base then reacts to it."""
    name, things = beat.args["name"], sheet.scenery.world.set.things
    sources = (each.name for kind in SOUNDS[name].sources for each in things if each.kind == kind)
    end = start + sheet.lasting(beat, SOUNDS[name].seconds * TICKS_PER_S)
    sheet.want("sound", name, start, end, thing=next(sources, None))
    return end


def say(sheet: GoalTracks, beat: Beat, start: float) -> float:
    """The last `say` speaks all that is left. Speech is never slowed or hurried, so `dur` has no effect."""
    deeds = (each for each in sheet.program.beats if each.id == beat.after and VERBS[each.verb].legs)
    early = FOLLOW_THROUGH_TICKS * any(
        VERBS[each.verb].needs or "on" in each.args or each.verb == "stand" for each in deeds
    )
    speech, start_s = sheet.speech, max(start - early, sheet.words_wait) / TICKS_PER_S
    if speech is None or (first := speech.said_within(sheet.said)) == len(speech.words):
        sheet.warnings.append(f"{beat.id} (say) has no words to say.")
        return start
    start_s = max(start_s, speech.words[first - 1].end_s if first else 0)
    if not first:
        speech = speech.later(start_s or -sheet.head_start_s)
    else:
        speech = speech.resumed(first, start_s + LEAD_IN_S)
    is_last = beat is [each for each in sheet.program.beats if each.verb == "say"][-1]
    count = None if is_last else beat.arg("words")
    sheet.speech, sheet.said = speech, sheet.said + (count or len(speech.line.split()))
    last = speech.said_within(sheet.said)
    return max(speech.words[last - 1].end_s * TICKS_PER_S, start) if last > first else start


def look_at(sheet: GoalTracks, beat: Beat, start: float) -> float:
    end = start + max(sheet.lasting(beat, VERBS["look_at"].frames or 0), SHORTEST_LOOK_TICKS)
    sheet.glances.append(Glance(start, end, beat.args["target"], beat.arg("amount")))
    return end


def express(sheet: GoalTracks, beat: Beat, start: float) -> float:
    given = {name: sheet.ticks(beat.args[name]) for name in ("onset", "apex", "offset") if name in beat.args}
    whole = sheet.lasting(beat, VERBS["express"].frames or 0)
    onset = max(given.get("onset", min(ONSET_TICKS, whole / 3)), 0.5)
    offset = max(given.get("offset", min(OFFSET_TICKS, whole / 3)), 0.5)
    apex = max(whole - onset - offset, 0)
    if "apex" in given:
        apex = given["apex"] if beat.dur is None else max(given["apex"], apex)
    face, end = face_of(beat.args["keys"]), start + onset + apex + offset
    sheet.faces.append(Phrase(start, [(start + onset, face), (start + onset + apex, face)], end))
    if laugh := beat.args["keys"].get("laugh"):
        sheet.laughs.append((start, end, laugh))
    return end
