"""The small movements of someone who stays in place, and the stillness between them."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from core.body.skeleton import Array
from core.motion.base.situation import Situation
from core.motion.tracks.base_tracks import COLUMNS, ELBOWS, HEAD, HIPS, Movements
from core.motion.tracks.figures import FIGURES, drawn, drawn_ticks

SIZES = {"listen": (1.15, 0.3), "talk": (1.0, 0.6), "sit": (0.7, 0.45)}
"""For the body and for the head, times the captured size. Nods and glances make up the rest."""
LARGEST = 0.75
"""The largest captured movements are turns to something else, which the beats and the gaze make."""
HIPS_SHARE = 0.6
"""Changes of leg make up the rest of the hips' movement."""


def sway(now: Situation) -> None:
    role = "talk" if now.speaks else "sit" if now.perched[-1] else "listen"
    units = np.radians(np.ones(COLUMNS))
    units[HIPS] = now.sheet.body.leg / 100 * HIPS_SHARE
    track = now.sheet.base.sway = Movements(np.array(now.was.sway or np.zeros(COLUMNS)))
    body, head = SIZES[role]
    _wander(now, track, FIGURES[role]["body"], body * np.diag(units), track.first, "body")
    _wander(now, track, FIGURES["listen"]["elbows"], np.diag(units)[ELBOWS], 0 * track.first, "elbows")
    _wander(now, track, FIGURES[role]["head"], head * np.diag(units)[HEAD], 0 * track.first, "head")


def _wander(
    now: Situation, track: Movements, fitted: Mapping[str, Any], units: Array, place: Array, part: str
) -> None:
    """Each movement undoes some of those before it, so that the body never strays far."""
    rng, manner = now.sheet.random(f"sway {part}"), now.manner
    size = manner.restless * (0.75 + 0.8 * now.sheet.program.clip.variation)
    tick = rng.random() * drawn_ticks(fitted["still_s"], rng.random())
    while tick < now.ticks[-1]:
        share, way = rng.random(), rng.normal(size=len(fitted["ways"]))
        fresh = (
            drawn(fitted["size_deg"], min(share, LARGEST)) * way / np.sqrt(np.mean(way**2)) @ fitted["ways"]
        )
        step = size * fresh @ units - fitted["back"] * place
        takes = drawn_ticks(fitted["move_s"], (share + rng.random()) / 2) / manner.tempo
        track.move(tick, takes, step)
        place = place + step
        tick += takes + drawn_ticks(fitted["still_s"], rng.random()) / manner.tempo
