"""Whether gestures land on a voice's stresses, and what voicing does to the gaps between lines.

python -m benchmarks.voices

It needs the voices (`director voices download`).
"""

import sys
from collections import defaultdict

import numpy as np

from core.body.build import build_body
from core.body.lookbook import find_look
from core.scene.staging.stage import opening_world
from tests.improvised import LINES
from tests.render.voices.landing import conversation, dubbed, from_loudest_s, gaps_s, misses

CASTS = (("sam", "maya"), ("old_man", "woman"), ("lady", "young_woman"))
MORE = (
    "Considering everything, it was a remarkable mistake.",
    "I only wanted to explain about the—",
    "Forget the apology. Tomorrow we begin again.",
    "Unbelievable! Eleven hotels, and nobody remembers him?",
)
"""Model-written, with stresses late in their words."""
MOODS = ("neutral", "happy", "angry")
WITHIN_FRAMES, GOAL = 2, 0.9


def main() -> int:
    late: dict[str, list[float]] = defaultdict(list)
    gaps, loudest_s = [], []
    for cast, mood in zip(CASTS, MOODS, strict=True):
        world = opening_world({name: build_body(find_look(name)) for name in cast})
        takes = conversation(world, *((f"{mood}\nsay", line) for line in (*MORE, *LINES)))
        voiced, recordings, _ = dubbed(takes, {})
        loudest_s += [abs(each) for recording in recordings for each in from_loudest_s(recording)]
        gaps.append([gaps_s(takes), gaps_s(voiced)])
        for take, move, recording in zip(takes, voiced, recordings, strict=True):
            for name, shown in (("as voiced", move), ("in the take's own time", take)):
                for kind, frames in misses(take, shown, recording):
                    late[f"{kind}s {name}"].append(abs(frames))
    for name, frames in sorted(late.items()):
        landed = sum(each <= WITHIN_FRAMES for each in frames)
        print(
            f"{name}: {landed} of {len(frames)} within {WITHIN_FRAMES} frames, median {np.median(frames):.1f}"
        )
    print(f"{len(loudest_s)} stresses are a median of {np.median(loudest_s):.3f} s from their loudest moment")
    silent, spoken = np.concatenate(gaps, axis=1)
    print(f"{len(silent)} gaps: a median of {np.median(silent):.2f} s, and voiced {np.median(spoken):.2f} s")
    print(f"Voicing adds at most {(spoken - silent).max():.2f} s to a gap")
    return int(np.mean(np.r_[late["nods as voiced"], late["strokes as voiced"]] <= WITHIN_FRAMES) < GOAL)


if __name__ == "__main__":
    sys.exit(main())
