"""Automatic conversational motion: a speaker's hands and head mark stressed words, and a listener reacts."""

from itertools import pairwise

import numpy as np

from core.body.skeleton import Array
from core.motion.solve.arms.fingers import hand_shape
from core.motion.tracks.arm_goals import Aim, Angles, Between
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.world.curves import TICKS_PER_S
from core.world.expressions import face_of, mixture
from core.world.speech import Speech
from grammars.vocabulary import ARKIT_SHAPES

# Each way of talking with a hand: where it waits, and where it comes down on a stress.
MANNERS = (
    (Angles(8, 13, -4, 96, 40, 4), Angles(12, 13, 4, 72, 66, -16, 6)),  # offers, palm up
    (Angles(12, 13, -18, 104, -4, -8, -8), Angles(15, 13, -10, 74, 6, -8, 16)),  # chops
    (Angles(6, 15, -22, 92, 26, 14), Angles(6, 16, 14, 80, 58, -14)),  # opens outward
)
RAISE_TICKS, LOWER_TICKS, STROKE_TICKS = 12, 15, 5
BEAT_GAP_TICKS, NEW_MANNER_CHANCE = 18, 0.45
HAND_CHANCE, BOTH_CHANCE = 0.85, 0.3
REACTION_TICKS = 9


def mark_stresses(sheet: GoalTracks, speech: Speech, last_tick: float) -> None:
    """Only an arm that no beat is using talks. The livelier the style, the wider it goes."""
    rng = sheet.random(f"talk {speech.line}")
    stresses = [(word.start_s + 0.1) * TICKS_PER_S for word in speech.words if word.stressed]
    energy = float(np.clip(0.5 + 0.45 * sheet.style["arm_swing"], 0.55, 1.1))
    for tick in stresses:
        sheet.nods.append(
            (tick, energy * np.radians([rng.uniform(2, 5), rng.uniform(-3, 3), rng.uniform(-2, 2)]))
        )
        if rng.random() < 0.6:
            _flash(sheet, tick - 4, tick + 9, face_of({"brows_up": 0.35 * energy}))
    for word in speech.words:
        if word.text.endswith("?"):
            tick = word.end_s * TICKS_PER_S
            sheet.nods.append((tick, np.radians([-3, 0, rng.choice([-5, 5])])))
            _flash(sheet, tick - 9, tick + 14, face_of({"brows_up": 0.45}))

    hands = 0 if rng.random() > HAND_CHANCE else 2 if rng.random() < BOTH_CHANCE * energy else 1
    for side in "RL" if rng.random() < 0.7 else "LR":
        runs = _free_runs(sheet, side, stresses, last_tick) if hands else []
        for run in runs:
            _beat_time(sheet, side, run, energy)
        hands, energy = (hands - 1, 0.8 * energy) if runs else (hands, energy)


def _flash(sheet: GoalTracks, start: float, end: float, face: Array) -> None:
    sheet.faces.append(Phrase(start, [(start + 4, face), (end - 6, face)], end))


def _free_runs(sheet: GoalTracks, side: str, stresses: list[float], last_tick: float) -> list[list[float]]:
    """The stresses that this arm is free for, in runs that one raising of it can serve."""
    busy = [(phrase.start, phrase.end) for phrase in sheet.arms[side]]
    busy += [(phrase.start, phrase.end) for phrase in sheet.trunk]
    busy += [(a, b) for (a, first), (b, second) in pairwise(sheet.footwork.arms[side]) if first is not second]
    busy += [(start, np.inf) for start, _, shape, _ in sheet.hands[side] if shape != "relaxed"]
    footwork, runs = sheet.footwork, list[list[float]]()
    for tick in stresses:
        start, end = tick - RAISE_TICKS - STROKE_TICKS, tick + 4 + LOWER_TICKS
        moments = np.array([start, tick, end])
        occupied = footwork.running.at(moments).any() or footwork.lying.at(moments).any()
        if start < -4 or end > last_tick + 4 or occupied or any(a < end and start < b for a, b in busy):
            continue
        if runs and start < runs[-1][-1] + 4 + LOWER_TICKS:
            runs[-1] += [tick] if tick - runs[-1][-1] >= BEAT_GAP_TICKS else []
        else:
            runs.append([tick])
    return runs


def _beat_time(sheet: GoalTracks, side: str, stresses: list[float], energy: float) -> None:
    """Both hands draw the same manners, so that when both talk they agree."""
    rng, keys = sheet.random(f"manners {stresses[0]:.0f}"), list[tuple[float, Aim | None]]()
    for number, tick in enumerate(stresses):
        if number == 0 or rng.random() < NEW_MANNER_CHANCE:
            ready, down = (Between(None, each, energy) for each in MANNERS[rng.integers(len(MANNERS))])
        keys += [(tick - STROKE_TICKS, Between(down, ready, rng.uniform(0.5, 1))), (tick, down)]
    start, held = max(stresses[0] - RAISE_TICKS - STROKE_TICKS, 0), stresses[-1] + 4
    sheet.arms[side].append(Phrase(start, [*keys, (held, down)], held + LOWER_TICKS))
    fingers = hand_shape("open", 0.65)
    sheet.fingers[side].append(Phrase(start, [(keys[0][0], fingers), (held, fingers)], held + LOWER_TICKS))


def react(sheet: GoalTracks, speech: Speech | None, speaker_face: Array) -> None:
    """Nod at the ends of sentences, and answer the speaker's strongest expression a moment later."""
    rng = sheet.random(f"listen {speech.line if speech else ''}")

    def shown(shape: str) -> Array:
        return speaker_face[:, ARKIT_SHAPES.index(shape)]

    hostile = shown("browDownRight").max() > 0.5
    for word in speech.words if speech else ():
        tick = word.end_s * TICKS_PER_S + 3
        if word.text.endswith("?"):
            sheet.nods.append((tick, np.radians([0, 0, rng.choice([-5, 5])])))
        elif word.text.endswith("!"):
            sheet.nods.append((tick, np.radians([-3, 0, 0])))
            _flash(sheet, tick - 5, tick + 12, face_of({"brows_up": 0.4}))
        elif word.text.endswith((".", ",")) and not hostile and rng.random() < 0.65:
            sheet.nods += [(tick, np.radians([5.5, 0, 0])), (tick + 11, np.radians([2.5, 0, 0]))]
    for shape, answer in (
        ("mouthSmileLeft", face_of({"smile": 0.6})),
        ("mouthFrownLeft", mixture("browInnerUp=0.7 mouthPress=0.35 mouthFrown=0.2")),
    ):
        if (frames := np.flatnonzero(shown(shape) > 0.25)).size:
            start, end = (sheet.ticks(frame) + REACTION_TICKS for frame in frames[[0, -1]])
            face = answer * shown(shape).max()
            sheet.faces.append(
                Phrase(start, [(start + 9, face), (max(end, start + 12), face)], max(end, start + 12) + 16)
            )
