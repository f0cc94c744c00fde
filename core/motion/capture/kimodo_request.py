"""Builds and validates a request to Kimodo, and knows which requests it handles badly."""

import hashlib
import json
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

from core.base.errors import BadInput, unknown
from core.motion.capture.constraints import LIMBS, Point, constraints
from core.motion.capture.kimodo_npz import FPS
from core.motion.capture.library import MAX_DESCRIPTION
from core.motion.capture.search_words import stems

SENTENCE_S = 5.0
"""Kimodo's own default."""
SHORTEST_S, BEST_WITHIN_S, LONGEST_S = 0.5, 10, 56
FURTHEST_M, FASTEST_MS = 200, 6
MAX_SEED = 2**32 - 1
UNSEEN = {
    "swimming": "swim breaststroke backstroke",
    "riding": "ride horseback",
    "archery": "archery archer arrow",
    "singing": "sing sang",
    "forging": "forge anvil blacksmith",
}
"""Actions that are not in its recordings, and the words that give them away."""


@dataclass(frozen=True)
class Order:
    """Each sentence is one action of a chain, and has its seconds."""

    sentences: tuple[str, ...]
    seconds: tuple[float, ...]
    path: tuple[tuple[float, ...], ...] = ()
    points: tuple[Point, ...] = ()
    seed: int = 0

    @property
    def prompt(self) -> str:
        return " ".join(f"{sentence}." for sentence in self.sentences)

    @cached_property
    def constraints(self) -> list[dict[str, Any]]:
        return constraints(self.path, self.points, sum(int(each * FPS) for each in self.seconds))

    @property
    def key(self) -> str:
        """The same for orders that differ only in spacing, letter case or the order of their points."""
        points = sorted((each.second, each.limb, each.place) for each in self.points)
        asked = self.prompt.casefold(), self.seconds, self.path, points, self.seed
        return hashlib.sha256(json.dumps(asked).encode()).hexdigest()[:24]

    @property
    def warnings(self) -> list[str]:
        found, said = [], set(stems(self.prompt))
        for action, words in UNSEEN.items():
            if said.intersection(stems(words)):
                found.append(
                    f"Kimodo's recordings hold no {action}, and no wording brings it out. "
                    "Describe an everyday movement that looks like it."
                )
        for sentence in self.sentences:
            if not re.match(r"(?i)an? (\w+ ){0,3}person\b", sentence):
                found.append(f'Kimodo learnt from sentences that begin "A person", unlike {sentence[:60]!r}.')
        if re.search(
            r"(?i)\bseconds\b|\b(\d+|a|one|per) ?(s|secs?|second|minutes?|bpm)\b(?! time)", self.prompt
        ):
            found.append('Kimodo does not follow times. Say "three times" or "steadily", and set --duration.')
        if re.search(r"(?i)\b(a|one|his|her|their|the) (hand|arm|leg|foot)\b", self.prompt):
            found.append("Say which hand or foot, left or right, and how high it goes.")
        if max(self.seconds) > BEST_WITHIN_S:
            found.append(f"One sentence is best kept to {BEST_WITHIN_S} s. Chain several, with full stops.")
        metres = sum(math.dist(*leg) for leg in pairwise([(0, 0), *self.path]))
        if metres > FASTEST_MS * sum(self.seconds):
            found.append(f"The path is {metres:.0f} m, too far to run in {sum(self.seconds):g} s.")
        return found


def make_order(
    prompt: str, seconds: Sequence[float] = (), path: str = "", points: Sequence[str] = (), seed: int = 0
) -> Order:
    """One duration is shared among the sentences. `path` is "x,y x,y", and a point "left_hand@2=x,y,z"."""
    prompt = " ".join(prompt.split())
    if len(prompt) >= MAX_DESCRIPTION or not prompt.isprintable():
        raise BadInput(f"An order is under {MAX_DESCRIPTION:,} printable characters.")
    if number := re.search(r"\d*\.\d+", prompt):
        raise BadInput(
            f"Kimodo starts a new action at every full stop, even in {number[0]}. Say it in words."
        )
    sentences = tuple(each for part in prompt.split(".") if (each := part.strip(" -")))
    if not sentences:
        raise BadInput('An order describes a motion, such as "A person waves with the right hand".')
    if len(seconds) <= 1:
        seconds = [seconds[0] / len(sentences) if seconds else SENTENCE_S] * len(sentences)
    if len(seconds) != len(sentences):
        raise BadInput(f"Give one duration, or one for each of the {len(sentences)} sentences.")
    if not (all(each >= SHORTEST_S for each in seconds) and sum(seconds) <= LONGEST_S):
        raise BadInput(f"A sentence lasts {SHORTEST_S} s or more, and an order at most {LONGEST_S} s.")
    if not 0 <= seed <= MAX_SEED:
        raise BadInput(f"Kimodo's seed is 0 to {MAX_SEED}.")
    corners = re.sub(r"\s*,\s*", ",", path).replace(";", " ").split()
    return Order(
        sentences,
        tuple(round(float(each), 3) for each in seconds),
        tuple(
            _place(corner, 2, 'The path is x,y pairs in metres, such as "0,-2 1,-3"') for corner in corners
        ),
        tuple(_point(text, sum(seconds)) for text in points),
        seed,
    )


def _place(text: str, size: int, form: str) -> tuple[float, ...]:
    try:
        place = tuple(float(each) + 0.0 for each in text.split(","))
    except ValueError:
        place = ()
    if len(place) != size or not all(abs(each) <= FURTHEST_M for each in place):
        raise BadInput(f"{form}, each within {FURTHEST_M}; not {text[:60]!r}.")
    return place


def _point(text: str, seconds: float) -> Point:
    form = "A point is LIMB@SECOND=x,y,z, such as right_hand@2=-0.3,-0.5,1.2"
    if not (parts := re.fullmatch(r"(.+)@\s*(\d+\.?\d*|\.\d+)s?\s*=(.+)", text)):
        raise BadInput(f"{form}; not {text[:60]!r}.")
    if (limb := re.sub("[- ]", "_", parts[1].strip().lower())) not in LIMBS:
        raise BadInput(f"In a point: {unknown('limb', limb, LIMBS)}")
    point = Point(limb, float(parts[2]), _place(parts[3], 3, form))
    if point.second > seconds or point.place[2] < 0:
        raise BadInput(f"{text[:60]!r} is under the floor, or after the motion's {seconds:g} s.")
    return point
