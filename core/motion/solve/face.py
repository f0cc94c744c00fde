"""The face pass: combines the style's resting face, expressions, blinks, and lids that follow the eyes."""

from collections.abc import Mapping

import numpy as np

from core.body.skeleton import Array
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.key_blending import layer
from core.world.curves import TICKS_PER_S, swell
from core.world.expressions import face_key, mixture

BLINK_CLOSE_TICKS, BLINK_OPEN_TICKS = 1.8, 3.2
LIDS_CLOSE, LIDS_WIDEN = 1.2, 3.0
"""How far the lids close, or widen, for each radian that the eyes look down, or up."""


def make_face(sheet: GoalTracks, style: Mapping[str, Array], ticks: Array, eyes_down: Array) -> Array:
    """[F, 52]"""
    face = np.outer(style["brow_knit"], mixture("browDown=1 eyeSquint=0.25"))
    face += np.outer(style["jaw_slack"], face_key("jaw_open"))
    face += np.outer(LIDS_WIDEN * np.maximum(-eyes_down, 0), mixture("eyeWide=1"))
    blank = np.zeros_like(face)
    shown = sheet.base.face.at(ticks).clip(0)
    for phrase in sheet.faces:
        shown = np.maximum(shown, layer([phrase], ticks, blank))
    face = np.minimum(face + shown, 1)
    lids = np.clip(style["lid_droop"] + LIDS_CLOSE * np.maximum(eyes_down, 0), 0, 0.8)
    for closing in (lids, _blinks(sheet, style, ticks)):
        face += np.outer(closing, face_key("blink")) * (1 - face)
    return face


def _blinks(sheet: GoalTracks, style: Mapping[str, Array], ticks: Array) -> Array:
    """At the style's rate, unevenly. The first comes early or late by chance, so short moves blink too."""
    rng, variation = sheet.random("blinks"), sheet.program.clip.variation
    owed = np.cumsum(style["blink_rate_pm"]) * sheet.ticks(1) / TICKS_PER_S / 60
    closed, due = np.zeros(len(ticks)), rng.uniform(0.15, 0.85)
    while due < owed[-1]:
        at = int(np.searchsorted(owed, due))
        close, reopen = style["blink_len"][at] * np.array([BLINK_CLOSE_TICKS, BLINK_OPEN_TICKS])
        closed = np.maximum(closed, swell(ticks, ticks[at] - close, close, ticks[at] + reopen, reopen))
        due += 1 + (0.2 + 0.5 * variation) * rng.uniform(-1, 1)
    for tick in sheet.base.blinks:
        closed = np.maximum(
            closed,
            swell(
                ticks, tick - BLINK_CLOSE_TICKS, BLINK_CLOSE_TICKS, tick + BLINK_OPEN_TICKS, BLINK_OPEN_TICKS
            ),
        )
    return closed
