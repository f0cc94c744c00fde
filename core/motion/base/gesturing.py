"""A speaker's gestures, in phrases: a preparation, strokes on the stressed words, a hold, and a return."""

import math
from dataclasses import dataclass

import numpy as np

from core.body.rotations import about_x, about_z
from core.body.skeleton import SIGN, Array
from core.motion.base.arm_rests import TIED
from core.motion.base.manner import choose
from core.motion.base.meanings import STROKES, is_question, meanings, split
from core.motion.base.situation import Situation
from core.motion.solve.arms.fingers import hand_shape
from core.motion.solve.arms.kinematics import arm_of, from_degrees
from core.motion.tracks.arm_goals import Aim, Angles, Touch
from core.motion.tracks.base_tracks import CHEST, attitude
from core.motion.tracks.figures import FIGURES, drawn, drawn_ticks
from core.motion.tracks.footwork import OTHER
from core.motion.tracks.key_blending import Phrase
from core.world.curves import TICKS_PER_S
from core.world.expressions import face_of
from core.world.speech import Word

PEAK_S = 0.1
"""From the start of a stressed word to its vowel."""
CENTRE = np.array([12, 13, -20, 92, 24, 0, 0])
"""Where a talking hand is when it says nothing. A stroke's reach is measured from here."""
JITTER = np.array([7, 3, 10, 11, 24, 18, 7])
TWIST, ELBOW = 2, 3
SOONEST_TICKS = 11
"""A hand can't be up for a stroke before this."""
LINGER_TICKS = 44
"""A hand stays up for the next stroke if that comes within this."""
LIST_STEP_DEG = 17
LEAN_DEG, LEAN_TICKS = np.array([10, 11, 7]), 17
ROOM_M = 0.13
UNMARKED = {"you": 0.35, "me": 0.65}
"""So often, "you" or "me" passes with a plain stroke."""


@dataclass(frozen=True)
class Stroke:
    tick: float
    name: str
    size: float
    both: bool
    repeats: bool = False
    """Whether it only beats time where the last stroke left the hand."""
    item: int = 0


def peak_of(word: Word) -> float:
    return (word.start_s + PEAK_S) * TICKS_PER_S


def gesture(now: Situation) -> None:
    assert now.talk.speech
    sentences, rng = split(now.talk.speech.words), now.sheet.random(f"talk {now.talk.speech.line}")
    strokes: list[Stroke] = []
    for sentence in sentences:
        called = meanings(sentence)
        _mark_with_head(now, sentence, called, rng)
        strokes += _strokes(now, called, strokes[-1].tick if strokes else -np.inf, rng)
    hand, free = (
        now.manner.hand,
        {side: [each for each in strokes if _is_free(now, side, each)] for side in SIGN},
    )
    hand = OTHER[hand] if len(free[OTHER[hand]]) > len(free[hand]) else hand
    for side in SIGN:
        own = [each for each in free[side] if side == hand or each.both]
        gaps = np.flatnonzero(np.diff([each.tick for each in own]) > LINGER_TICKS) + 1
        for first, end in zip([0, *gaps], [*gaps, len(own)], strict=True):
            if first < end:
                _phrase(now, side, own[first:end], leads=side == hand)


def shrug(now: Situation, tick: float, both: bool) -> None:
    """A listener's hand turns out, low down."""
    stroke = Stroke(tick, "turn_out", 1, both)
    if (
        tick > 2 * SOONEST_TICKS
        and now.standing.all()
        and now.sheet.base.noted(tick + LINGER_TICKS)["arms"] == "hanging"
    ):
        for side in (
            each for each in SIGN if (both or each == now.manner.hand) and _is_free(now, each, stroke)
        ):
            _phrase(now, side, [stroke], leads=side == now.manner.hand)


def _strokes(now: Situation, called: dict[Word, str], last: float, rng: np.random.Generator) -> list[Stroke]:
    manner, strokes = now.manner, list[Stroke]()
    closest = drawn_ticks(FIGURES["strokes"]["between_strokes_s"], 0.3) / min(manner.tempo, 1.15)
    usual, two_handed = choose(rng, manner.strokes, manner.strokes, "offer"), rng.random()
    for word, name in called.items():
        tick, is_item = peak_of(word), name == "list"
        odds = manner.gestures * (1.5 if name else 1)
        if (
            tick < SOONEST_TICKS
            or tick - last < (0.7 * closest if is_item else closest)
            or rng.random() > odds
        ):
            continue
        if name in UNMARKED and (rng.random() < UNMARKED[name] or any(each.name == name for each in strokes)):
            name = ""
        if name == "you" and usual in ("jab", "finger", "flick"):
            name = usual
        repeats = not name and bool(strokes) and strokes[-1].name not in ("me", "deny") and rng.random() < 0.5
        name = strokes[-1].name if repeats else name or usual
        name = "offer" if name == "turn_out" and not now.standing.all() else name
        size = manner.reach * rng.uniform(0.8, 1.1) * (1.15 if word.text.endswith("!") else 1)
        both = two_handed < manner.both_hands * STROKES[name].get("both", 1)
        item = sum(each.name == "list" for each in strokes) if is_item else 0
        strokes.append(Stroke(last := tick, name, min(size, 1.6), both, repeats, item))
    return strokes


def _is_free(now: Situation, side: str, stroke: Stroke) -> bool:
    """Walking is no hindrance, but sitting down, bending and running are."""
    footwork, near = now.sheet.footwork, (now.ticks > stroke.tick - 20) & (now.ticks < stroke.tick + 20)
    ticks = now.ticks[near]
    if not near.any() or (now.arms_busy[side] | now.still)[near].any():
        return False
    if (footwork.running.at(ticks) + footwork.lying.at(ticks)).any():
        return False
    if (
        now.trunk_busy[near] & (footwork.walking.at(ticks) <= 0) & ~(now.standing & now.legs_busy)[near]
    ).any():
        return False
    rest = now.sheet.base.noted(stroke.tick - SOONEST_TICKS)["arms"]
    is_held = any(
        each.start < ticks[-1] and ticks[0] < each.end for each in (*now.sheet.captures, *now.sheet.trunk)
    )
    is_on_table = any(isinstance(aim, Touch) and not aim.bone for _, aim in now.sheet.base.arms[side])
    return not (is_held or is_on_table or rest in TIED) and _has_room(now, side, stroke)


def _has_room(now: Situation, side: str, stroke: Stroke) -> bool:
    """Whether the hand keeps clear of furniture and people, allowing for the trunk's own movement."""
    sheet, at = now.sheet, np.array([stroke.tick])
    station, body = sheet.footwork.path.at(at)[0], sheet.body
    if sheet.scenery.obstacles.clearance(station[:2]) > body.arm + 3 * ROOM_M:
        return True
    arm, poses = arm_of(body), [from_degrees(Angles(*each)) for each in _poses(now, side, stroke, True)]
    reach = arm.reach(np.array(poses), np.zeros(2))
    lean = sheet.base.seat.at(at)[0, CHEST.start] + math.radians(sheet.style["spine_curve_deg"]) / 2
    points = np.vstack([reach.wrist, arm.fingertips(reach)]) * [SIGN[side], 1, 1]
    points = (points + body.joint("spine01") - body.joint("root")) @ about_x(lean).T + body.joint("root")
    points = (points + sheet.footwork.shift.at(at)) @ about_z(station[2]).T + station * [1, 1, 0]
    return bool(sheet.scenery.obstacles.distances(points).min() > ROOM_M)


def _poses(now: Situation, side: str, stroke: Stroke, leads: bool) -> tuple[Array, Array]:
    """Ready, and at its peak. The second hand does a little less."""
    data = STROKES[stroke.name]
    ready, peak = (np.array(data[name], dtype=float) for name in ("ready", "peak"))
    # No two strokes are alike.
    ready, peak = np.array([ready, peak]) + JITTER * now.sheet.random(
        f"stroke {stroke.tick:.0f} {side}"
    ).uniform(-1, 1, len(CENTRE))
    if data.get("fixed"):
        return ready, peak
    size = stroke.size * (1 if leads else 0.8)
    ready, peak = (CENTRE + size * (each - CENTRE) for each in (ready, peak))
    if stroke.repeats:
        ready = peak + np.eye(len(peak))[ELBOW] * size * drawn(FIGURES["strokes"]["stroke_deg"], 0.35)
    offset = np.zeros(len(CENTRE))
    offset[ELBOW] = (now.manner.height - 9 * (not leads)) * (0.3 if now.perched[-1] else 1)
    offset[TWIST] = LIST_STEP_DEG * min(stroke.item, 3) + 10 * stroke.both
    if data.get("aims") and now.talk.addressee is not None:
        station = now.sheet.footwork.path.at(np.array([stroke.tick]))[0]
        x, y, _ = now.sheet.scenery.me.to_own(now.talk.addressee) - station
        bearing = (np.degrees(np.arctan2(x, -y) - station[2]) + 180) % 360 - 180
        offset[1:3] += np.clip(0.4 * SIGN[side] * bearing, (-8, -20), 25)
    return ready + offset, peak + offset


def _phrase(now: Situation, side: str, strokes: list[Stroke], leads: bool) -> None:
    sheet, fitted, tempo = now.sheet, FIGURES["strokes"], now.manner.tempo
    strike = max(drawn_ticks(fitted["stroke_s"], 0.5) / tempo, 5)
    prepare, retract = (drawn_ticks(fitted[name], 0.8) / min(tempo, 1) for name in ("prepare_s", "retract_s"))
    keys: list[tuple[float, Aim | None]] = []
    fingers: list[tuple[float, Array | None]] = []
    for stroke, later in zip(strokes, [*strokes[1:], None], strict=True):
        data, tick = STROKES[stroke.name], stroke.tick + (not leads)
        ready, peak = _poses(now, side, stroke, leads)
        if tick - strike > (keys[-1][0] + 3 if keys else 0.7 * SOONEST_TICKS):
            keys.append((tick - strike, Angles(*ready)))
        keys.append((tick, Angles(*peak)))
        # The hand does not freeze in a hold: it sinks back a little.
        until = (
            later.tick - strike - 0.6 * prepare
            if later
            else tick + data.get("holds", 1) * drawn_ticks(fitted["hold_s"], 0.9) / tempo
        )
        if until > tick + 3 or not later:
            keys.append((until, Angles(*(peak + 0.12 * (ready - peak)))))
        shape = hand_shape(data["hand"], 0.7 if data["hand"] in ("open", "flat") else 1)
        fingers += [(tick - 2, shape), (max(keys[-1][0], tick), shape)]
        if leads:
            body = attitude(side, chest=(0, -2, 0), shrugs=(1.5, 0)) + attitude(side, **data.get("body", {}))
            sheet.base.accents.accent(
                tick, 1.5 * strike, 16 / tempo, min(stroke.size, 1.2) * body, min(max(until - tick, 0), 16)
            )
    if leads:
        _lean_into(now, side, strokes, keys[-1][0])
    start, end = max(keys[0][0] - prepare, 0), keys[-1][0] + 1.3 * retract
    sheet.arms[side].append(Phrase(start, keys, end))
    sheet.fingers[side].append(Phrase(start, fingers, end))


def _lean_into(now: Situation, side: str, strokes: list[Stroke], end: float) -> None:
    """The whole body goes with a phrase, and takes a new attitude for each new stroke."""
    rng, size = now.sheet.random(f"lean {strokes[0].tick:.0f}"), min(now.manner.emphasis, 1.15)
    takes, lean = LEAN_TICKS / now.manner.tempo**0.5, attitude()
    for stroke in (each for each in strokes if not each.repeats):
        nod, turn, tilt = LEAN_DEG * size * rng.uniform((-0.3, -1, -1), 1)
        later = attitude(
            side,
            pelvis=(0.2 * nod, 0.4 * turn, 0),
            chest=(nod, turn, tilt),
            head=(rng.uniform(0, 1.3) * nod, 0.5 * turn, 1.9 * tilt),
            shrugs=size * rng.uniform(-3, (9, 5)),
            elbows=(0, size * rng.uniform(0, 22)),
        )
        now.sheet.base.accents.move(stroke.tick - 0.8 * takes, takes, later - lean)
        lean = later
    now.sheet.base.accents.move(end, 1.5 * takes, -lean)


def _mark_with_head(
    now: Situation, sentence: list[Word], called: dict[Word, str], rng: np.random.Generator
) -> None:
    base, manner, fitted = now.sheet.base, now.manner, FIGURES["talk"]["nods"]
    half = drawn_ticks(fitted["period_s"], 0.35) / 2 / manner.tempo**0.5
    for word, name in called.items():
        tick, depth = peak_of(word), manner.emphasis * drawn(fitted["depth_deg"], rng.uniform(0.3, 0.7))
        if name and STROKES[name].get("shakes_head"):
            for swing, amount in enumerate((-0.9, 1.1, -0.6)):
                base.accents.accent(
                    tick + (swing - 1) * half, half, half, attitude(manner.side, head=(0, amount * depth, 0))
                )
        elif rng.random() < 0.85:
            aside = rng.uniform(-0.5, 0.5, 2) * depth
            base.accents.accent(
                tick, half, 1.15 * half, attitude(head=(depth, *aside), chest=(0.25 * depth, 0, 0))
            )
        if rng.random() < 0.5 * (1 - now.sheet.style["brow_knit"]):
            _raise_brows(now, tick - 4, tick + 10, 0.35 * min(manner.emphasis, 1.3))
    if is_question(sentence):
        tick = sentence[-1].end_s * TICKS_PER_S
        base.accents.accent(tick, 12, 16, min(manner.emphasis, 1) * attitude(manner.side, head=(-3, 0, 5)), 8)
        _raise_brows(now, tick - 10, tick + 16, 0.45 * (1 - now.sheet.style["brow_knit"]))


def _raise_brows(now: Situation, start: float, end: float, amount: float) -> None:
    face = face_of({"brows_up": amount})
    now.sheet.faces.append(Phrase(start, [(start + 4, face), (end - 6, face)], end))
