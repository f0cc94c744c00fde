"""Where the eyes go when no beat directs them: away to think, and back at the end of a line."""

import numpy as np

from core.body.skeleton import SIGN
from core.motion.base.meanings import is_question, split
from core.motion.base.situation import Situation
from core.motion.tracks.base_tracks import attitude
from core.motion.tracks.goal_tracks import Glance
from core.world.curves import TICKS_PER_S

SACCADE_TICKS, HEAD_TICKS = 2, 9
HEAD_FOLLOWS = 0.45
AWAY_TICKS = (16, 36)
BACK_BEFORE_TICKS = 14
"""A speaker's eyes are back this long before the line ends, which hands the turn over."""
LISTENING = 0.6
"""A listener looks away less than a speaker."""
LONG_ENOUGH_TICKS = 60


def glance(now: Situation) -> None:
    speech, manner, rng = now.talk.speech, now.manner, now.sheet.random("glances")
    last = speech.end_s * TICKS_PER_S - BACK_BEFORE_TICKS if speech and speech.words else now.ticks[-1]
    if speech and now.speaks:
        # People look away as they find their words, but not while they ask something.
        sentences = split(speech.words)
        starts = [each[0].start_s * TICKS_PER_S - 3 for each in sentences if not is_question(each)]
        last = sentences[-1][0].start_s * TICKS_PER_S if is_question(sentences[-1]) else last
        odds = 3 * manner.looks_away
    else:
        starts, odds = list(np.arange(rng.uniform(6, 40), last, 48)), 2 * LISTENING * manner.looks_away
    free_at = 1.0
    for start in starts:
        start = max(start, free_at)
        end = min(
            start + rng.uniform(*AWAY_TICKS) * (0.7 + 2.2 * manner.looks_away) / manner.tempo**0.5, last
        )
        busy = now.during([(start, end)]) & now.during(now.sheet.head_is_directed())
        if rng.random() < odds and end - start > AWAY_TICKS[0] / 2 and not busy.any():
            way = (
                manner.away
                * rng.uniform(0.7, 1.2, 2)
                * [1, SIGN[manner.side] * (1 if rng.random() < 0.75 else -1)]
            )
            now.sheet.base.eyes.accent(
                start + SACCADE_TICKS, SACCADE_TICKS, SACCADE_TICKS, np.radians(way), end - start
            )
            turn = (
                HEAD_FOLLOWS
                * min(manner.restless + 0.4, 1)
                * attitude(head=(*way, 0), chest=(0, 0.15 * way[1], 0))
            )
            now.sheet.base.accents.accent(
                start + 1 + HEAD_TICKS, HEAD_TICKS, HEAD_TICKS, turn, max(end - start - HEAD_TICKS, 0)
            )
            now.sheet.base.blinks.append(end + SACCADE_TICKS)
            free_at = end + AWAY_TICKS[0]
    if speech and not now.speaks and now.talk.speaker and now.talk.addressee is not None and last > 0:
        # A bystander looks to see how it is taken, and is then ready for the answer.
        target, start = tuple(now.sheet.scenery.me.to_own(now.talk.addressee)), last + rng.uniform(0, 12)
        now.sheet.glimpses.append(Glance(start, start + LONG_ENOUGH_TICKS, target, 0.9))
