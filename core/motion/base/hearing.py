"""How people take a `sound`: they look towards it, and start at a sudden one."""

import numpy as np

from core.body.rotations import about_z, wrap
from core.motion.base.situation import Situation
from core.motion.tracks.base_tracks import attitude
from core.motion.tracks.goal_tracks import Glance
from core.motion.tracks.key_blending import Phrase
from core.world.expressions import face_of
from core.world.performance import Goal
from grammars.vocabulary import SOUNDS

STARTS_AT = 0.5
REACTION_TICKS, START_TICKS = (3, 8), 4
LOOK_TICKS = 36
WIDEST_LOOK = np.radians(80)
OUT_OF_SIGHT = (4.0, 2.0, 1.5)
"""In the world: where a sound seems to come from if the set has nothing to make it."""
START = attitude(chest=(4, 0, 0), head=(6, 0, 0), shrugs=10, elbows=14)


def hear(now: Situation, sound: Goal) -> None:
    """`sound` counts in this person's own frames. Whoever has their hands full only shows it in the face."""
    sheet, startles = now.sheet, SOUNDS[sound.subject].startles
    if not startles or sound.first < 0:
        return
    rng = sheet.random(f"hear {sound.first}")
    starts = startles >= STARTS_AT
    tick = sheet.ticks(sound.first) + (REACTION_TICKS[0] if starts else rng.uniform(*REACTION_TICKS))
    end = tick + LOOK_TICKS * rng.uniform(0.9, 1.2)
    face = face_of({"afraid": 0.8 * startles} if starts else {"brows_up": startles})
    sheet.faces.append(Phrase(tick, [(tick + START_TICKS, face), (end - 12, face)], end))
    if starts:
        sheet.base.blinks.append(tick + 1)
    if (now.during([(tick, end)]) & now.trunk_busy).any():
        return
    if starts:
        sheet.base.accents.accent(tick + START_TICKS, START_TICKS, 18, startles * START, 3)
        tick += START_TICKS
    source = sheet.scenery.point(sound.thing) if sound.thing else sheet.scenery.me.to_own(OUT_OF_SIGHT)
    x, y, heading = sheet.footwork.path.at(np.array([tick]))[0]
    offset = source - [x, y, 0]
    off = wrap(np.arctan2(offset[0], -offset[1]) - heading)
    target = about_z(np.clip(off, -WIDEST_LOOK, WIDEST_LOOK) - off) @ offset + [x, y, 0]
    sheet.glimpses.append(Glance(tick, end, tuple(target.tolist()), 0.9))
