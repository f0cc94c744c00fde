"""Writes the living base for one person and one move, and reads off what they carry into the next."""

import numpy as np

from core.body.skeleton import Array
from core.motion.base.arm_rests import rest_arms
from core.motion.base.delivery import deliver, delivering
from core.motion.base.feeling import Feeling, expressed, faded, renewed, stirred_by
from core.motion.base.gesturing import gesture
from core.motion.base.glancing import glance
from core.motion.base.hearing import hear
from core.motion.base.listening import REACTION_TICKS, listen, telling_tick
from core.motion.base.manner import manner_of
from core.motion.base.sitting import sit
from core.motion.base.situation import Situation, Talk
from core.motion.base.standing import feet_at, stand
from core.motion.base.sway import sway
from core.motion.tracks.base_tracks import Movements
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.verbs.gestures.emotes import fall_asleep
from core.motion.verbs.resume import LONG_AGO
from core.program.moods import NEUTRAL, mixed_style, mood_face, moods_of
from core.world.curves import TICKS_PER_S
from core.world.demeanour import Demeanour
from core.world.expressions import face_of
from core.world.world import Presence

ONSET_TICKS, BEARING_TICKS = 9, 22


def enliven(sheet: GoalTracks, ticks: Array, talk: Talk) -> None:
    """Call it once, when all of this person's beats are written. The base fills what they leave free."""
    is_roused = sheet.program.beats or sheet.exact or sheet.stretches or talk.speaker is None
    if sheet.scenery.me.demeanour.asleep and not is_roused:
        fall_asleep(sheet, LONG_AGO)
        talk = Talk(None, talk.speaker, stirs=False)
    me, speech, base = sheet.scenery.me, talk.speech, sheet.base
    was, is_heard = me.demeanour, bool(talk.speaker and speech and speech.words)
    own: Feeling = moods_of(sheet.style) if _has_own_style(sheet, talk) else {}
    turning = telling_tick(speech) if speech and is_heard else 0.0
    if talk.speaker and talk.stirs:
        seen, since = expressed(talk.speaker.faces)
        turning = turning if is_heard or not seen else since + REACTION_TICKS
        theirs = {**seen, **moods_of(talk.speaker.style)} if is_heard else seen
        own = renewed(stirred_by(theirs, sheet.stirred if is_heard else {}), own)
    feeling = renewed(faded(was.feeling, turning / TICKS_PER_S), own)
    manner, delivery = manner_of(me, feeling), speech.delivery if speech and not talk.speaker else None
    now = Situation(sheet, ticks, talk, was, delivering(manner, delivery) if delivery else manner, turning)
    base.note(-np.inf, feeling=(0.0, {}))
    base.note(turning, feeling=(now.ends, own))
    base.free, base.lively = now.eased(now.trunk_busy), now.eased(now.still)
    _show(now, feeling)
    stand(now)
    sit(now)
    rest_arms(now)
    for sound in talk.sounds if me.present else ():
        hear(now, sound)
    if now.speaks and delivery:
        deliver(now, delivery)
    if now.speaks or not now.is_alone:
        sway(now)
        glance(now)
    if now.speaks:
        gesture(now)
    elif is_heard:
        listen(now, max((share - was.feeling.get(mood, 0) for mood, share in feeling.items()), default=0))


def _has_own_style(sheet: GoalTracks, talk: Talk) -> bool:
    """Someone with no program only keeps the style that they had."""
    return talk.speaker is None or bool(sheet.program.beats)


def _show(now: Situation, feeling: Feeling) -> None:
    """In the bearing and on the face. While someone acts, their program has the face."""
    sheet, base, before = now.sheet, now.sheet.base, now.was.feeling
    base.bearing = Movements(
        manner_of(sheet.scenery.me, feeling if now.is_new and not now.turning else before).bearing
    )
    base.bearing.go(now.turning, BEARING_TICKS / now.manner.tempo**0.5, now.manner.bearing)
    base.face = face = Movements(face_of(mood_face(before)))
    expressions = [each.end for each in sheet.faces] if _has_own_style(sheet, now.talk) else []
    if not _has_own_style(sheet, now.talk):
        face.go(now.turning, ONSET_TICKS, face_of(mood_face(feeling)))
    elif expressions:
        face.go(0, ONSET_TICKS, 0 * face.last)
        face.go(max(max(expressions) - 2 * ONSET_TICKS, 0), ONSET_TICKS, face_of(mood_face(feeling)))
    else:
        face.go(0, 4 * ONSET_TICKS, 0.5 * face.last)


def demeanour_at(sheet: GoalTracks, tick: float) -> Demeanour:
    noted = sheet.base.noted(tick)
    since, fresh = noted["feeling"]
    old, pose = sheet.scenery.me.demeanour.feeling, sheet.footwork.pose_at(tick)
    is_up = (
        sheet.footwork.perched.at(np.array([tick]))[0] + sheet.footwork.seated.at(np.array([tick]))[0] < 1e-3
    )
    return Demeanour(
        renewed(faded(old, tick / TICKS_PER_S), faded(fresh, max(tick - since, 0) / TICKS_PER_S)),
        noted["leg"],
        feet_at(sheet.footwork, tick) if is_up else {},
        noted["arms"],
        noted["seat"],
        {what: noted[f"{what} until"] for what in ("leg", "arms", "seat") if f"{what} until" in noted},
        tuple(sheet.base.sway.at(np.array([tick]))[0].round(5).tolist()),
        pose=pose.name if pose else "",
        pose_on=pose.on if pose else "",
    )


def lingering_style(person: Presence) -> dict[str, float]:
    """Of someone with no program: their last style, on its way to that of what they now feel."""
    felt = {**NEUTRAL, **mixed_style(person.demeanour.feeling)}
    return {name: round((2 * value + person.style.get(name, value)) / 3, 2) for name, value in felt.items()}
